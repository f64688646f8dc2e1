/* Who is near whom. Three indexes follow the rows: prey (those whom some template may notice; every zone reads every
 * zone's), idle NPCs that may notice or be called, and packs.
 *
 * A hunter that has found nobody is calm, and costs nothing until it changes or some prey near it does. */
#ifndef ZONEWORKER_TABLES_NEIGHBOURS_H
#define ZONEWORKER_TABLES_NEIGHBOURS_H

#include "common/model/settings.h"
#include "zoneworker/tables/entity.h"
#include "zoneworker/tables/grid.h"
#include "zoneworker/tables/post.h"

typedef struct world world_t;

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

typedef struct {
    bool hunting, helping; /* whether any template does */
    uint64_t hunted[FACTIONS_MAX / 64];
    uint32_t cell;       /* the side of a cell */
    uint32_t calm_sight; /* hunters that see further are never calm */
    grid_t prey, idle, packs;
    segment_t prey_of[WORKERS_MAX], moved_of[WORKERS_MAX];
    peak_t moved_peak;
    rowset_t stale_prey, stale_idle, restless;
    rows_t rows;
    VEC(outlook_t) outlooks;
    outlook_t gathered;          /* whose candidates these are */
    VEC(candidate_t) candidates; /* by position, then id */
    VEC(uint32_t) spots;         /* where each run of one position starts, and then the count */
} neighbours_t;

void neighbours_open(world_t *world);
void neighbours_close(world_t *world);

/* Empties the indexes and takes up new settings. Every entity must then be entered again. */
void neighbours_reset(world_t *world);

/* After an entity has come, or its instance has changed; and before it goes. */
void neighbours_enter(world_t *world, const entity_t *entity);
void neighbours_leave(world_t *world, const entity_t *entity);

/* Brings the index of idle NPCs up to date. */
void neighbours_refresh_idle(world_t *world);

/* These replace the contents of `rows`, in no order and perhaps with repeats. */
void neighbours_idle_near(world_t *world, const view_t *centre, uint32_t radius, rows_t *rows);
void neighbours_pack(world_t *world, uint64_t instance, uint64_t pack, rows_t *rows);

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

#endif
