#include "common/files/report.h"

#include "common/files/utf8.h"

#include <stdarg.h>

enum { MESSAGE_BYTES = 1001 };

void report_write_text(FILE *stream, const char *text)
{
    const char *plain = text;
    while (*text) {
        uint32_t character = 0;
        size_t bytes = utf8_read(text, &character);
        if (bytes != 0 && !utf8_is_control(character)) {
            text += bytes;
            continue;
        }
        fprintf(stream, "%.*s\\x%02x", (int)(text - plain), plain, (unsigned char)*text);
        plain = ++text;
    }
    fputs(plain, stream);
}

static void write_line(FILE *stream, place_t place, const char *label, const char *message)
{
    report_write_text(stream, place.file);
    if (place.line != 0)
        fprintf(stream, ":%u", place.line);
    fprintf(stream, ": %s", label);
    report_write_text(stream, message);
    fputc('\n', stream);
}

void report_error(report_t *report, place_t place, const char *format, ...)
{
    if (++report->errors > REPORT_ERRORS_SHOWN || !report->stream)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_line(report->stream, place, "", message);
}

void report_warning(report_t *report, place_t place, const char *format, ...)
{
    if (++report->warnings > REPORT_WARNINGS_SHOWN || !report->stream)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_line(report->stream, place, "warning: ", message);
}

bool report_finish(const report_t *report)
{
    if (report->stream && report->warnings > REPORT_WARNINGS_SHOWN)
        fprintf(report->stream, "%zu more warnings are not shown\n", report->warnings - REPORT_WARNINGS_SHOWN);
    if (report->stream && report->errors > REPORT_ERRORS_SHOWN)
        fprintf(report->stream, "%zu more errors are not shown\n", report->errors - REPORT_ERRORS_SHOWN);
    return report->errors == 0;
}
