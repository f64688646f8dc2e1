/* Finds the template that a spawn table means by a name. */
#ifndef COMMON_FILES_LOOKUP_H
#define COMMON_FILES_LOOKUP_H

#include "common/files/diagnostics.h"
#include "common/model/settings.h"

typedef struct {
    diagnostics_t *report;
    int fallback; /* or NAME_UNKNOWN */
    size_t fallback_count;
    name_index_t exact, squashed;
    VEC(int) template_of_squashed; /* NAME_UNKNOWN where several share it */
    name_index_t mentioned;        /* unknown names that have had their message */
} lookup_t;

void lookup_init(lookup_t *lookup, const settings_t *settings, int fallback, diagnostics_t *report);
void lookup_free(lookup_t *lookup);

/* The template's number, or NAME_UNKNOWN after an error. Each wrong name is reported only where it first stands. */
int lookup_template(lookup_t *lookup, file_line_t place, const char *cell);

#endif
