/* All that a worker holds of its zone: the tables, the indexes derived from them, and the tick's input and output. */
#ifndef ZONEWORKER_STEP_STEP_H
#define ZONEWORKER_STEP_STEP_H

#include "common/shm/input.h"
#include "zoneworker/index/neighbours.h"
#include "zoneworker/index/origins.h"
#include "zoneworker/index/terrains.h"
#include "zoneworker/index/wakeups.h"
#include "zoneworker/index/wheel.h"
#include "zoneworker/mail/post.h"
#include "zoneworker/step/new_factions.h"

typedef struct {
    tables_t tables;
    const input_t *input;
    segment_t input_segment, routes_segment;

    box_t bounds;     /* the zone's, with its margin */
    rowset_t strayed; /* it has been outside `bounds` in this tick */
    rowset_t timers_due;
    VEC(refusal_t) refusals;
    VEC(departure_t) departures;
    VEC(census_change_t) census;
    rows_t rows; /* scratch */

    wakeups_t wakeups;
    neighbours_t near;
    terrains_t terrains;
    wheel_t thoughts, timers;
    origins_t origins;
    post_t post;
    new_factions_t new_factions;
} step_t;

/* Rolls back what is not committed, and rebuilds everything that is derived. `step` is zeroed, and must not move. */
void step_open(step_t *step, zone_shm_t shm, unsigned zone);

/* Catches up with what the coordinator has changed. Begin also starts a transaction. */
void step_follow(step_t *step);
void step_begin(step_t *step);

/* Brings the index of waiting wanderers up to date for an entity that may have changed. */
void step_file_sleeper(step_t *step, const entity_t *entity);

/* Gives the entity a row, and wakes it. Pointers to other rows do not last through this. */
const entity_t *step_add(step_t *step, const entity_t *entity);
/* Frees its row and all its blocks, and tells the coordinator where it has gone: to a zone, or ZONE_NONE. */
void step_remove(step_t *step, const entity_t *entity, unsigned to);
/* After a tick's last stage: moves it to the first free row, and wakes it. */
void step_move(step_t *step, const entity_t *entity);

/* Gives back what the indexes hold for rows that there is no longer room for. */
void step_shrink_indexes(step_t *step);

static inline zone_t *step_zone(step_t *step)
{
    return &step->tables.zone;
}

static inline const zone_shm_t *step_shm(const step_t *step)
{
    return &step->tables.arena.shm;
}

#endif
