/* Errors and warnings about a user's file, one a line: "FILE:LINE: cause; what is allowed". */
#ifndef COMMON_FILES_DIAGNOSTICS_H
#define COMMON_FILES_DIAGNOSTICS_H

#include <stdbool.h>
#include <stdio.h>

enum { DIAGNOSTICS_ERRORS_SHOWN = 1000, DIAGNOSTICS_WARNINGS_SHOWN = 100 };

/* Start with `{.stream = stderr}`. Problems beyond the limits above are only counted. */
typedef struct {
    FILE *stream; /* NULL: only count */
    size_t errors, warnings;
} diagnostics_t;

typedef struct {
    const char *file;
    unsigned line; /* 0: the file as a whole */
} file_line_t;

/* Control characters and broken UTF-8 are escaped, so a file's text cannot forge a line or steer a terminal. Quote that
 * text with a precision, such as '%.80s', since a message is cut at 1,000 bytes. */
void diagnostics_error(diagnostics_t *diagnostics, file_line_t where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diagnostics_warning(diagnostics_t *diagnostics, file_line_t where, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Says how many problems were not shown, if any. Returns whether there was no error. */
bool diagnostics_finish(const diagnostics_t *diagnostics);

#endif
