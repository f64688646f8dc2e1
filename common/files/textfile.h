/* Reads a text file, however an editor or a spreadsheet saved it, as UTF-8 with plain line ends. */
#ifndef COMMON_FILES_TEXTFILE_H
#define COMMON_FILES_TEXTFILE_H

#include "common/files/diagnostics.h"

#include <stdbool.h>
#include <stddef.h>

/* Valid UTF-8 with no byte-order mark, NUL or carriage return. No-break spaces have become spaces, and typographic
 * minus signs hyphens. */
typedef struct {
    char *text; /* terminated; the caller may change it */
    size_t bytes;
    size_t next;   /* where textfile_next_line goes on */
    unsigned line; /* the number of the line that it gave last, from 1 */
} textfile_t;

/* Takes UTF-8 and UTF-16, with or without a byte-order mark, and Windows-1252; lines may end in LF, CRLF or CR. A pipe
 * will do. Reports why and returns false, with nothing to free, for a file that cannot be read, is larger than
 * `max_bytes` or is not text. */
bool textfile_read(const char *path, size_t max_bytes, diagnostics_t *diagnostics, textfile_t *file);

/* The same for bytes in memory, which are copied. `name` is for messages. */
bool textfile_decode(const char *name, const void *raw, size_t raw_bytes, diagnostics_t *diagnostics, textfile_t *file);

/* Only reads and terminates the bytes, for a file that may not be text. */
bool textfile_read_raw(const char *path, size_t max_bytes, diagnostics_t *diagnostics, textfile_t *file);

/* The next line, terminated in place of its line end, or NULL after the last. */
char *textfile_next_line(textfile_t *file);

void textfile_free(textfile_t *file);

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

#endif
