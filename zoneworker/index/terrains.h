/* What lies behind terrain.h. */
#ifndef ZONEWORKER_INDEX_TERRAINS_H
#define ZONEWORKER_INDEX_TERRAINS_H

#include "common/ground/path.h"
#include "zoneworker/state/tables.h"

typedef struct {
    const ground_t *ground; /* NULL for none */
    footing_t from, to;
    uint64_t limit;
} path_query_t;

typedef struct {
    uint32_t position, goal;
} polygon_guess_t;

typedef struct terrains {
    segment_t maps, instances;
    VEC(polygon_guess_t) guesses; /* by slot */
    path_query_t last_query;
    path_result_t last_result;
    path_t path;
} terrains_t;

void terrains_open(terrains_t *terrains, const tables_t *tables);
/* After tables_follow. */
void terrains_follow(terrains_t *terrains, tables_t *tables);

#endif
