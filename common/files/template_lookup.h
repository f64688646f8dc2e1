/* Finds the template that a spawn table means by a name. */
#ifndef COMMON_FILES_TEMPLATE_LOOKUP_H
#define COMMON_FILES_TEMPLATE_LOOKUP_H

#include "common/files/diagnostics.h"
#include "common/model/settings.h"

typedef struct {
    diagnostics_t *diagnostics;
    int fallback; /* or NAME_UNKNOWN */
    size_t fallback_count;
    name_index_t exact, squashed;
    VEC(int) template_of_squashed; /* NAME_UNKNOWN where several share it */
    name_index_t mentioned;        /* unknown names that have had their message */
} template_lookup_t;

void template_lookup_init(template_lookup_t *lookup, const settings_t *settings, int fallback,
                          diagnostics_t *diagnostics);
void template_lookup_free(template_lookup_t *lookup);

/* The template's number, or NAME_UNKNOWN after an error. Each wrong name is reported only where it first stands. */
int template_lookup_find(template_lookup_t *lookup, file_line_t where, const char *cell);

#endif
