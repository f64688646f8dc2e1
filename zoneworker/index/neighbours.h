/* Who is near whom. Three indexes follow the rows: prey (those whom some template may notice; every zone reads every
 * zone's), idle NPCs that may notice or be called, and packs.
 *
 * A hunter that has found nobody is calm, and costs nothing until it changes or some prey near it does. */
#ifndef ZONEWORKER_INDEX_NEIGHBOURS_H
#define ZONEWORKER_INDEX_NEIGHBOURS_H

#include "zoneworker/index/grid.h"
#include "zoneworker/state/tables.h"

typedef struct {
    point_t position;
    slot_t slot;
    uint64_t id;
} candidate_t;

/* Hunters that agree in this share their candidates. */
typedef struct {
    uint64_t instance;
    uint32_t cell_x, cell_y, template;
    row_t row; /* not compared */
} outlook_t;

typedef struct neighbours {
    tables_t *tables;
    bool hunting, helping; /* whether any template does */
    uint64_t hunted[FACTIONS_MAX / 64];
    uint32_t cell;       /* the side of a cell */
    uint32_t calm_sight; /* hunters that see further are never calm */
    grid_t prey, idle, packs;
    segment_t prey_of[WORKERS_MAX], moved_of[WORKERS_MAX];
    peak_t moved_peak;
    rowset_t stale_prey, restless;

    /* Scratch. */
    rows_t rows;
    slots_t found;
    entities_t called;
    VEC(outlook_t) outlooks;
    outlook_t gathered;          /* whose candidates these are */
    VEC(candidate_t) candidates; /* by position, then id */
    VEC(uint32_t) spots;         /* where each run of one position starts, and then the count */
} neighbours_t;

void neighbours_open(neighbours_t *near, tables_t *tables);
void neighbours_fit(neighbours_t *near, size_t rows);

/* Empties the indexes and takes up new settings. Every entity must then be entered again. */
void neighbours_reset(neighbours_t *near);

/* After an entity has come, or its instance has changed; and before it goes. */
void neighbours_enter(neighbours_t *near, const entity_t *entity);
void neighbours_leave(neighbours_t *near, const entity_t *entity);

/* Brings the index of idle NPCs up to date. */
void neighbours_refresh_idle(neighbours_t *near);

/* The furthest that an NPC of this template can notice. */
static inline uint32_t template_sight(const template_t *template)
{
    return template->player ? 0 : template->aggro_radius * (template->aggro_per_level ? 2 : 1);
}

/* Adds to `slots` the members of `layer` in the cells that meet `area`, which lies in one instance, and perhaps others.
 * The layer of prey is their faction; that of the idle is 0. */
void neighbours_collect(const neighbours_t *near, const grid_table_t *table, box_t area, unsigned layer,
                        slots_t *slots);
uint32_t neighbours_key(const neighbours_t *near, place_t place, unsigned layer);
uint32_t neighbours_pack_key(uint64_t instance, uint64_t pack);

static inline const grid_table_t *neighbours_prey_of(const neighbours_t *near, unsigned zone)
{
    return (const grid_table_t *)near->prey_of[zone].at;
}

outlook_t outlook_of(const neighbours_t *near, const entity_t *hunter);
int outlook_compare(const void *first, const void *second);

#endif
