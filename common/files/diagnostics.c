#include "common/files/diagnostics.h"

#include "common/base/utf8.h"

#include <stdarg.h>

enum { MESSAGE_BYTES = 1001 };

static void write_line(FILE *stream, file_line_t place, const char *label, const char *message)
{
    utf8_print_escaped(stream, place.file);
    if (place.line != 0)
        fprintf(stream, ":%u", place.line);
    fprintf(stream, ": %s", label);
    utf8_print_escaped(stream, message);
    fputc('\n', stream);
}

void diagnostics_error(diagnostics_t *report, file_line_t place, const char *format, ...)
{
    if (++report->errors > DIAGNOSTICS_ERRORS_SHOWN || !report->stream)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_line(report->stream, place, "", message);
}

void diagnostics_warning(diagnostics_t *report, file_line_t place, const char *format, ...)
{
    if (++report->warnings > DIAGNOSTICS_WARNINGS_SHOWN || !report->stream)
        return;
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_line(report->stream, place, "warning: ", message);
}

bool diagnostics_finish(const diagnostics_t *report)
{
    if (report->stream && report->warnings > DIAGNOSTICS_WARNINGS_SHOWN)
        fprintf(report->stream, "%zu more warnings are not shown\n", report->warnings - DIAGNOSTICS_WARNINGS_SHOWN);
    if (report->stream && report->errors > DIAGNOSTICS_ERRORS_SHOWN)
        fprintf(report->stream, "%zu more errors are not shown\n", report->errors - DIAGNOSTICS_ERRORS_SHOWN);
    return report->errors == 0;
}
