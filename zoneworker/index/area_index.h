/* Which of the watched areas hold a place. It takes three binary searches, however the areas overlap. */
#ifndef ZONEWORKER_INDEX_AREA_INDEX_H
#define ZONEWORKER_INDEX_AREA_INDEX_H

#include "common/base/units.h"
#include "common/base/vec.h"
#include "common/model/vocabulary.h"
#include "common/shm/areas.h"

/* A set of areas has a bit for each, by its place in the list. */
enum { AREA_WORDS_MAX = AREAS_MAX / 64 };

/* A coordinate or an instance, and some areas in one word of a set. */
typedef struct {
    uint64_t key, bits;
    size_t word;
} area_mark_t;

typedef VEC(area_mark_t) area_marks_t;

typedef struct {
    area_marks_t edges; /* where an area starts or has ended, in order */
    uint64_t *sets;     /* the set that holds before each edge, and after the last */
} area_axis_t;

/* A zeroed one is empty. */
typedef struct {
    uint64_t version;
    size_t words; /* in a set */
    area_axis_t x, y;
    area_marks_t instances; /* in order */
    uint64_t in_any_instance[AREA_WORDS_MAX];
} area_index_t;

/* Does nothing if it is of that list already. */
void area_index_build(area_index_t *index, const area_list_t *list);
void area_index_free(area_index_t *index);

/* Adds them to `set`. */
void area_index_find(const area_index_t *index, uint64_t instance, point_t position, uint64_t *set);

#endif
