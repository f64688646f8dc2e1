/* One zone's tables, as the rules see them: its own entities, everyone's views, the settings and the present tick.
 * An entity is read through a const pointer, and changed through the pointer that an entity_edit function returns. */
#ifndef ZONEWORKER_TABLES_WORLD_H
#define ZONEWORKER_TABLES_WORLD_H

#include "common/base/prefetch.h"
#include "common/shm/input.h"
#include "zoneworker/tables/events.h"
#include "zoneworker/tables/geometry.h"
#include "zoneworker/tables/neighbours.h"
#include "zoneworker/tables/wheel.h"

struct world {
    tick_t now;
    uint32_t cause; /* of the command or message that is being applied */
    const settings_t *settings;
    const view_t *views;
    const input_t *input;
    const uint8_t *zone_of; /* by slot */
    directory_t directory;
    unsigned zone, zones;
    box_t bounds; /* the zone's, with its margin */
    arena_t arena;

    /* Called before an entity changes, while some question needs the world as it was. */
    void (*preserve)(void *context, row_t row);
    void (*foresee)(void *context, row_t row); /* set with it: only fetches what that call would read */
    void *preserve_context;

    /* The rest is derived from the rows, or is empty between ticks. */
    row_t row_count;
    rows_t free_rows;
    VEC(row_t) row_of;    /* by slot, for this zone's entities */
    VEC(slot_t) watched;  /* by row: whose changes wake it */
    VEC(uint8_t) cleared; /* by row: the reason why it has left every list in this stage, if it has */
    rows_t cleared_rows;
    rowset_t touched;     /* changed in this tick, other than in health, threat or position */
    rowset_t unpublished; /* its view may be out of date */
    rowset_t strayed;     /* it has been outside `bounds` in this tick */
    rowset_t emptied;     /* its threat list has, in this tick */
    rowset_t awake;       /* it will think */
    rowset_t alarmed;     /* its timers will be looked at */
    rowset_t watching;
    wheel_t thoughts, alarms;
    neighbours_t near;
    uint64_t entity_count, in_combat_count, fighting_count;

    uint64_t on_request; /* the kinds of event that are worth making */
    events_t events, requested;
    VEC(refusal_t) refusals;
    post_t post;
    slots_t found; /* scratch, as is the next */
    rows_t called;
    rare_t no_rare;

    segment_t shared[WORLD_SEGMENTS];
};

/* Rolls back what is not committed, and rebuilds everything that is derived. */
void world_open(world_t *world, control_block_t *control, unsigned zone);
void world_close(world_t *world);

/* Catches up with what the coordinator has changed. Begin also starts a transaction. */
void world_follow(world_t *world);
void world_begin(world_t *world);

/* Gives the entity a row, and wakes it. Pointers to other rows do not last through this. */
const entity_t *world_add(world_t *world, const entity_t *entity);

/* Frees its row and all its blocks, and leaves its view alone. */
void world_remove(world_t *world, const entity_t *entity);

static inline const entity_t *world_entity(const world_t *world, row_t row)
{
    return arena_read(&world->arena, REGION_ROWS, (size_t)row * sizeof(entity_t));
}

/* The slot must be in this zone. */
static inline const entity_t *world_entity_in(const world_t *world, slot_t slot)
{
    DEBUG_ASSERT(slot < world->row_of.count && world_entity(world, world->row_of.at[slot])->slot == slot);
    return world_entity(world, world->row_of.at[slot]);
}

/* For a loop that is at rows->at[i]: fetches a later row. */
static inline void world_prefetch_row(const world_t *world, const rows_t *rows, size_t i)
{
    if (i + 24 < rows->count) {
        const entity_t *entity = world_entity(world, rows->at[i + 24]);
        prefetch(entity);
        prefetch(&entity->max_hp);
    }
}

static inline row_t entity_row(const world_t *world, const entity_t *entity)
{
    return (row_t)(entity - (const entity_t *)world->arena.regions[REGION_ROWS].at);
}

static inline const template_t *entity_template(const world_t *world, const entity_t *entity)
{
    return &world->settings->templates[entity->template];
}

/* All zeros for an entity that has none. */
static inline const rare_t *entity_rare(const world_t *world, const entity_t *entity)
{
    return entity->rare ? pool_read(&world->arena, entity->rare) : &world->no_rare;
}

static inline place_t entity_place(const entity_t *entity)
{
    return place_of(entity->position, entity->instance);
}

static inline bool entity_is_idle_npc(const entity_t *entity)
{
    return (entity->flags & (IS_PRESENT | IS_PLAYER)) == IS_PRESENT && entity->state == STATE_IDLE;
}

static inline void entity_preserve(world_t *world, const entity_t *entity)
{
    if (world->preserve)
        world->preserve(world->preserve_context, entity_row(world, entity));
}

/* For any change. The entity's view is published again, it thinks at its next chance, and its timers are reset. */
entity_t *entity_edit(world_t *world, const entity_t *entity);

/* For a change that none of that depends on. */
static inline entity_t *entity_edit_quietly(world_t *world, const entity_t *entity)
{
    entity_preserve(world, entity);
    return arena_write(&world->arena, REGION_ROWS, entity_row(world, entity) * sizeof *entity, sizeof *entity);
}

static inline entity_t *entity_edit_first_line(world_t *world, const entity_t *entity)
{
    entity_preserve(world, entity);
    return arena_write(&world->arena, REGION_ROWS, entity_row(world, entity) * sizeof *entity, LINE_BYTES);
}

/* Enough for any change of health in combat, and any gain outside it. */
static inline void entity_set_hp(world_t *world, const entity_t *entity, int64_t hp)
{
    entity_edit_first_line(world, entity)->hp = hp;
}

/* For entity_set_position. */
entity_t *entity_edit_position(world_t *world, const entity_t *entity);

/* Inline, because GCC passes a point through memory in a way that stalls the processor. */
static inline void entity_set_position(world_t *world, const entity_t *entity, point_t position)
{
    if (!same_point(entity->position, position))
        entity_edit_position(world, entity)->position = position;
}

void entity_set_state(world_t *world, const entity_t *entity, state_t state);
void entity_set_flags(world_t *world, const entity_t *entity, unsigned flags, bool on);

/* Makes the block if there is none; entity_tidy_rare frees it again once it is all zeros. */
rare_t *entity_edit_rare(world_t *world, const entity_t *entity);
void entity_tidy_rare(world_t *world, const entity_t *entity);

/* Wakes the entity whenever the view in `slot` changes; 0 for none. */
void entity_watch(world_t *world, const entity_t *entity, slot_t slot);

/* Brings its view up to date, at a time when nobody reads views. Returns whether that changed it. */
bool entity_publish(world_t *world, const entity_t *entity);
bool entity_publish_position(world_t *world, const entity_t *entity); /* if it is not among the touched */

static inline void world_emit(world_t *world, event_t event)
{
    if (!(EVENT_BIT(event.kind) & EVENTS_ON_REQUEST))
        events_add(&world->events, event);
    else if (EVENT_BIT(event.kind) & world->on_request)
        events_add(&world->requested, event);
}

#endif
