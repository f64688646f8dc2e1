/* Finds the template or the route that a spawn table means by a name. */
#ifndef COMMON_FILES_NAME_LOOKUP_H
#define COMMON_FILES_NAME_LOOKUP_H

#include "common/files/diagnostics.h"
#include "common/model/settings.h"

typedef struct {
    diagnostics_t *diagnostics;
    const char *what;   /* "template" or "route" */
    const char *remedy; /* for an unknown name, besides defining it */
    int fallback;       /* or NAME_UNKNOWN */
    size_t fallback_count;
    name_index_t exact, squashed;
    VEC(int) number_of_squashed; /* NAME_UNKNOWN where several share it */
    name_index_t mentioned;      /* unknown names that have had their message */
} name_lookup_t;

name_lookup_t name_lookup_of_templates(const settings_t *settings, int fallback, diagnostics_t *diagnostics);

/* They are numbered as in a template. */
name_lookup_t name_lookup_of_routes(const settings_t *settings, diagnostics_t *diagnostics);

void name_lookup_free(name_lookup_t *lookup);

/* Its number, or NAME_UNKNOWN after an error. Each wrong name is reported only where it first stands. */
int name_lookup_find(name_lookup_t *lookup, file_line_t where, const char *cell);

#endif
