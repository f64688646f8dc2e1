/* Searching a tree, which may be another zone's. */
#ifndef ZONEWORKER_INDEX_TREE_SEARCH_H
#define ZONEWORKER_INDEX_TREE_SEARCH_H

#include "zoneworker/index/tree_layout.h"

#define RADIUS_ANY UINT32_MAX

/* The layer's members within `radius` of `centre`. */
typedef struct {
    uint32_t layer, radius;
    point_t centre;
} area_t;

/* A node that has all of the area's members below it, and perhaps others; or 0 if there are none. */
link_t tree_enclosing(const tree_table_t *table, area_t area);

/* Adds to `slots` those of the area's members that are no further from `goal` than their weight. */
void tree_reaching(const tree_table_t *table, area_t area, point_t goal, slots_t *slots);

#endif
