/* An index of rows by a hashed key, such as a cell of the map. It is derived from the rows, so it needs no undo.
 * One worker writes it; if it is in shared memory, others may read it between two barriers. */
#ifndef ZONEWORKER_INDEX_GRID_H
#define ZONEWORKER_INDEX_GRID_H

#include "zoneworker/state/rowset.h"
#include "zoneworker/state/zone_shm.h"

/* Links are 1 + a row, or 0. */
typedef struct {
    uint32_t next, previous;
    uint32_t key;
    slot_t slot; /* 0: not a member */
} grid_node_t;

/* The nodes, by row, are followed by as many chain heads. */
typedef struct {
    uint32_t room, members;
    uint64_t changes; /* since the box was last made tight */
    box_t box;        /* holds every member */
    grid_node_t nodes[];
} grid_table_t;

typedef struct {
    grid_table_t *table;
    segment_t *segment; /* NULL in private memory */
    zone_shm_t shm;
} grid_t;

void grid_open(grid_t *grid, segment_t *segment, zone_shm_t shm);
void grid_close(grid_t *grid);

/* Adds the row, or moves it. */
void grid_put(grid_t *grid, row_t row, slot_t slot, uint32_t key, place_t place);
void grid_remove(grid_t *grid, row_t row);

/* For a grid_put that will come soon. */
void grid_prefetch(const grid_t *grid, row_t row, uint32_t key);

/* Shrinks the box, if enough has changed to pay for it. */
void grid_tighten(grid_t *grid, const view_t *views);

enum { GRID_KEYS_MAX = 16 };

/* Adds to `slots` the members with any of these keys. Keys can collide. */
void grid_collect(const grid_table_t *table, const uint32_t *keys, size_t count, slots_t *slots);

#endif
