/* Shortest paths at any angle. Lengths are measured on the level. */
#ifndef COMMON_GROUND_PATH_H
#define COMMON_GROUND_PATH_H

#include "common/ground/footing.h"

/* A search gives up after looking into this many polygons, which takes some milliseconds. */
enum { PATH_STEPS_MAX = 100000 };

typedef enum {
    PATH_FOUND,
    PATH_NONE,     /* they are not on one island */
    PATH_TOO_LONG, /* every path is longer than the limit */
    PATH_TOO_HARD, /* see PATH_STEPS_MAX */
} path_result_t;

typedef struct {
    footing_t start;      /* on a fork, in the polygon by which it leaves */
    VEC(footing_t) turns; /* after the start; the last is the goal. The first is no further than the first fork. */
    uint64_t length;      /* in hundredths, rounded */
    struct path_scratch *scratch;
} path_t;

/* `path` is zeroed at first, and may then be used for any number of searches on any maps. The result depends on
 * nothing but the map, the two ends and the limit. */
path_result_t path_find(const ground_t *ground, footing_t from, footing_t to, uint64_t length_limit, path_t *path);
void path_free(path_t *path);

#endif
