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

/* The last footing that was worked out for a slot. */
typedef struct {
    const ground_t *ground; /* NULL for none */
    point_t position;
    int32_t height;
    uint32_t polygon;
    uint32_t first_corner; /* of that polygon, so that both can be fetched at once */
} standing_t;

typedef struct terrains {
    segment_t maps, instances;
    uint64_t layout;             /* a hash of which map is at which address */
    VEC(standing_t) standings;   /* by slot */
    VEC(uint32_t) goal_polygons; /* by slot: a guess */
    uint64_t last_instance;
    const ground_t *last_ground; /* of that instance; NULL in open space */
    const map_t *last_map;
    path_query_t last_query;
    path_result_t last_result;
    path_t path;
} terrains_t;

/* Makes it the last instance. */
void terrains_find(terrains_t *terrains, const settings_t *settings, uint64_t instance);

void terrains_open(terrains_t *terrains, const tables_t *tables);
/* After tables_follow. */
void terrains_follow(terrains_t *terrains, tables_t *tables);

#endif
