/* The names of templates, factions, keys and columns: which spellings are the same name, and an index of them. */
#ifndef COMMON_MODEL_NAMES_H
#define COMMON_MODEL_NAMES_H

#include "common/base/nearest.h"
#include "common/base/number.h"
#include "common/base/vec.h"

enum { NAME_BYTES = 64 /* with the terminator */, NAME_UNKNOWN = -1 };

#define NAME_RULE "a name has 1 to 63 bytes and no control character"
#define FACTION_RULE NAME_RULE ", comma, semicolon or #"

/* The form that is kept: lower case (common Latin, Greek and Cyrillic letters only), trimmed, each run of spaces an
 * underscore, and zeros to the end. False if the text breaks NAME_RULE. */
bool name_fold(const char *text, char name[NAME_BYTES]);
bool name_fold_faction(const char *text, char name[NAME_BYTES]);

/* Folded, and without underscores and hyphens, so that "Max HP" and "MaxHP" both meet "max_hp". */
bool name_squash(const char *text, char name[NAME_BYTES]);

enum { SUGGESTION_BYTES = NAME_BYTES + 24 };

/* " (did you mean 'NAME'?)", or "" if no name was near. Returns `text`. */
const char *name_suggest(char text[SUGGESTION_BYTES], const nearest_t *nearest);

typedef struct {
    char text[NAME_BYTES];
} name_t;

/* Distinct names, numbered from 0 as they were added, and compared byte for byte. A zeroed one is empty. */
typedef struct {
    VEC(name_t) names;
    int *slots;
    size_t slot_count;
    size_t comparisons; /* spent by name_index_nearest */
} name_index_t;

/* The name's number, or NAME_UNKNOWN. */
int name_index_find(const name_index_t *index, const char *name);

/* The name's number, whether it is new or not. It must fit in NAME_BYTES. */
int name_index_add(name_index_t *index, const char *name);

/* Finds nothing once the index has spent about a second on this, so that many wrong names cannot stall a load. */
nearest_t name_index_nearest(name_index_t *index, const char *word);

void name_index_free(name_index_t *index);

#endif
