/* Wanderers that wait for a player to come near, by where they stood at the last tick's end. They cost nothing until
 * one does. */
#ifndef ZONEWORKER_INDEX_SLEEPERS_H
#define ZONEWORKER_INDEX_SLEEPERS_H

#include "zoneworker/index/grid.h"
#include "zoneworker/state/tables.h"

typedef struct {
    point_t position;
    uint64_t instance;
} bed_t;

typedef struct sleepers {
    tables_t *tables;
    grid_t grid;
    VEC(bed_t) beds; /* by row */
    /* Scratch. */
    slots_t found;
    entities_t near;
} sleepers_t;

/* Empties it, and takes up new settings. */
void sleepers_reset(sleepers_t *sleepers, tables_t *tables);

void sleepers_put(sleepers_t *sleepers, const entity_t *entity);

static inline void sleepers_remove(sleepers_t *sleepers, row_t row)
{
    if (row < sleepers->beds.count)
        grid_remove(&sleepers->grid, row);
}

/* Those within wake_radius, in no order and perhaps with repeats. */
const entities_t *sleepers_near(sleepers_t *sleepers, const view_t *player);

#endif
