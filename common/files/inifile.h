/* Splits an INI file into sections and keys with their line numbers. It knows nothing of what they mean. */
#ifndef COMMON_FILES_INIFILE_H
#define COMMON_FILES_INIFILE_H

#include "common/files/textfile.h"

/* The strings lie in the file's text, or last only for the call. */
typedef struct {
    void (*on_section)(void *context, file_line_t where, const char *name); /* NULL for a heading reported as bad */
    void (*on_key)(void *context, file_line_t where, const char *key, const char *value);
    /* Offered each line but a heading, first. True if it took the line as more of the last key's value. */
    bool (*on_more)(void *context, file_line_t where, char *line);
    void *context;
} inifile_visitor_t;

/* Reports each line that is neither a heading, a key nor a comment, and goes on. Lines may have any length. */
void inifile_visit(textfile_t *file, const char *path, diagnostics_t *diagnostics, const inifile_visitor_t *visitor);

#endif
