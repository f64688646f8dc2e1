#include "common/files/diagnostics.h"

#include "common/base/utf8.h"

#include <stdarg.h>

enum { MESSAGE_BYTES = 1001 };

__attribute__((format(printf, 4, 0))) static void write_line(FILE *stream, file_line_t where, const char *label,
                                                             const char *format, va_list arguments)
{
    char message[MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    utf8_print_escaped(stream, where.file);
    if (where.line != 0)
        fprintf(stream, ":%u", where.line);
    fprintf(stream, ": %s", label);
    utf8_print_escaped(stream, message);
    fputc('\n', stream);
}

void diagnostics_error(diagnostics_t *diagnostics, file_line_t where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (++diagnostics->errors <= DIAGNOSTICS_ERRORS_SHOWN && diagnostics->stream)
        write_line(diagnostics->stream, where, "", format, arguments);
    va_end(arguments);
}

void diagnostics_warning(diagnostics_t *diagnostics, file_line_t where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (++diagnostics->warnings <= DIAGNOSTICS_WARNINGS_SHOWN && diagnostics->stream)
        write_line(diagnostics->stream, where, "warning: ", format, arguments);
    va_end(arguments);
}

bool diagnostics_finish(const diagnostics_t *diagnostics)
{
    if (diagnostics->stream && diagnostics->warnings > DIAGNOSTICS_WARNINGS_SHOWN)
        fprintf(diagnostics->stream, "%zu more warnings are not shown\n",
                diagnostics->warnings - DIAGNOSTICS_WARNINGS_SHOWN);
    if (diagnostics->stream && diagnostics->errors > DIAGNOSTICS_ERRORS_SHOWN)
        fprintf(diagnostics->stream, "%zu more errors are not shown\n", diagnostics->errors - DIAGNOSTICS_ERRORS_SHOWN);
    return diagnostics->errors == 0;
}
