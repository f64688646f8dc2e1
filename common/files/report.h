/* Errors and warnings about a user's file, one a line: "FILE:LINE: cause; what is allowed". */
#ifndef COMMON_FILES_REPORT_H
#define COMMON_FILES_REPORT_H

#include <stdbool.h>
#include <stdio.h>

enum { REPORT_ERRORS_SHOWN = 1000, REPORT_WARNINGS_SHOWN = 100 };

/* Start with `report_t report = {.stream = stderr}`. Problems beyond the limits above are only counted. */
typedef struct {
    FILE *stream; /* NULL: only count */
    size_t errors, warnings;
} report_t;

typedef struct {
    const char *file;
    unsigned line; /* 0: the file as a whole */
} place_t;

/* Control characters and broken UTF-8 are escaped, so a file's text cannot forge a line or steer a terminal. Quote that
 * text with a precision, such as '%.80s', since a message is cut at 1,000 bytes. */
void report_error(report_t *report, place_t place, const char *format, ...) __attribute__((format(printf, 3, 4)));
void report_warning(report_t *report, place_t place, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Says how many problems were not shown, if any. Returns whether there was no error. */
bool report_finish(const report_t *report);

/* Writes text with the same escapes. */
void report_write_text(FILE *stream, const char *text);

#endif
