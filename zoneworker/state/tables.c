#include "zoneworker/tables/world.h"

#include "zoneworker/tables/lists.h"

#include <string.h>

#define ROWSETS_OF(world)                                                                                              \
    {                                                                                                                  \
        &(world)->touched, &(world)->unpublished, &(world)->strayed, &(world)->emptied, &(world)->awake,               \
            &(world)->alarmed, &(world)->watching, &(world)->near.stale_prey, &(world)->near.stale_idle,               \
            &(world)->near.restless                                                                                    \
    }

/* Beyond its room it may move, and so lose its huge pages. */
#define VEC_FIT_ZEROED(vec, wanted)                                                                                    \
    do {                                                                                                               \
        if ((vec)->count >= (wanted))                                                                                  \
            break;                                                                                                     \
        size_t in_place = (wanted) > (vec)->room ? 0 : (vec)->count;                                                   \
        VEC_RESERVE(vec, wanted);                                                                                      \
        memset((vec)->at + (vec)->count, 0, ((wanted) - (vec)->count) * VEC_ITEM_BYTES(vec));                          \
        (vec)->count = (wanted);                                                                                       \
        prefer_huge_pages((vec)->at, VEC_ITEM_BYTES(vec) * in_place, VEC_ITEM_BYTES(vec) * (wanted));                  \
    } while (0)

static void fit_rows(world_t *world)
{
    size_t rows = world->arena.regions[REGION_ROWS].bytes / sizeof(entity_t);
    rowset_t *sets[] = ROWSETS_OF(world);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        rowset_fit(sets[i], rows);
    wheel_fit(&world->thoughts, rows);
    wheel_fit(&world->alarms, rows);
    VEC_FIT_ZEROED(&world->watched, rows);
    VEC_FIT_ZEROED(&world->cleared, rows);
}

/* Whatever it was waiting for, it will work out again. */
static void rouse(world_t *world, const entity_t *entity)
{
    row_t row = entity_row(world, entity);
    rowset_add(&world->awake, row);
    rowset_add(&world->alarmed, row);
    neighbours_enter(world, entity);
}

static void count(world_t *world, const entity_t *entity, int change)
{
    world->entity_count += (uint64_t)change;
    world->in_combat_count += entity->flags & IS_IN_COMBAT ? (uint64_t)change : 0;
    world->fighting_count += entity->state == STATE_COMBAT ? (uint64_t)change : 0;
}

static void take_up_settings(world_t *world)
{
    neighbours_reset(world);
    for (row_t row = 0; row < world->row_count; row++) {
        if (world_entity(world, row)->id)
            rouse(world, world_entity(world, row));
        supply_progress(&world->arena.supply);
    }
}

static void map_shared(world_t *world)
{
    const control_block_t *control = world->arena.supply.control;
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++) {
        segment_t *segment = i == SEGMENT_VIEWS ? &world->arena.regions[REGION_VIEWS] : &world->shared[i];
        supply_follow(&world->arena.supply, segment);
        segment_drop_retired(segment);
    }
    world->settings = (const settings_t *)world->shared[SEGMENT_SETTINGS].at;
    world->views = (const view_t *)world->arena.regions[REGION_VIEWS].at;
    world->input = (const input_t *)world->shared[SEGMENT_INPUT].at;
    world->zone_of = world->shared[SEGMENT_ZONE_OF].at;
    world->directory = (directory_t){(directory_entry_t *)world->shared[SEGMENT_DIRECTORY].at, control->directory_size};
    VEC_FIT_ZEROED(&world->row_of, control->slot_count);
}

static void index_rows(world_t *world)
{
    segment_t *rows = &world->arena.regions[REGION_ROWS];
    world->row_count = (row_t)(rows->bytes / sizeof(entity_t));
    while (world->row_count && !world_entity(world, world->row_count - 1)->id)
        world->row_count--;
    segment_shrink(rows, world->row_count * sizeof(entity_t));
    fit_rows(world);
    for (row_t row = world->row_count; row-- > 0;) {
        const entity_t *entity = world_entity(world, row);
        supply_progress(&world->arena.supply);
        if (!entity->id) {
            *VEC_ADD(&world->free_rows) = row;
            continue;
        }
        world->row_of.at[entity->slot] = row;
        count(world, entity, 1);
    }
}

void world_open(world_t *world, control_block_t *control, unsigned zone)
{
    memset(world, 0, sizeof *world);
    world->zone = zone;
    world->zones = control->workers;
    world->post.round = 1;
    arena_open(&world->arena, (supply_t){control, &control->zones[zone]});
    pool_open(&world->arena);
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        segment_attach(&world->shared[i], &control->segments[i], i == SEGMENT_ROUTES);
    map_shared(world);
    neighbours_open(world);
    index_rows(world);
    take_up_settings(world);
}

void world_close(world_t *world)
{
    rowset_t *sets[] = ROWSETS_OF(world);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        rowset_free(sets[i]);
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        segment_detach(&world->shared[i]);
    for (unsigned zone = 0; zone < WORKERS_MAX; zone++) {
        VEC_FREE(&world->post.bags[zone].messages);
        VEC_FREE(&world->post.bags[zone].audiences);
    }
    neighbours_close(world);
    arena_close(&world->arena);
    wheel_free(&world->thoughts);
    wheel_free(&world->alarms);
    events_free(&world->events);
    events_free(&world->requested);
    void *arrays[] = {world->free_rows.at,    world->row_of.at,   world->watched.at, world->cleared.at,
                      world->cleared_rows.at, world->refusals.at, world->found.at,   world->called.at};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

void world_follow(world_t *world)
{
    map_shared(world);
    world->now = world->arena.supply.control->order.tick;
    world->on_request = world->arena.supply.control->order.on_request;
}

void world_begin(world_t *world)
{
    arena_begin(&world->arena);
    world_follow(world);
    const cuts_t *cuts = &world->arena.supply.control->cuts;
    world->bounds = box_widened(cuts_box(cuts, world->zone), cuts->margin[world->zone]);
    if (world->arena.supply.control->order.new_settings)
        take_up_settings(world);
}

static row_t take_row(world_t *world)
{
    if (world->free_rows.count)
        return world->free_rows.at[--world->free_rows.count];
    size_t bytes = ((size_t)world->row_count + 1) * sizeof(entity_t);
    if (bytes > world->arena.regions[REGION_ROWS].bytes) {
        arena_grow(&world->arena, REGION_ROWS, bytes);
        fit_rows(world);
    }
    return world->row_count++;
}

const entity_t *world_add(world_t *world, const entity_t *entity)
{
    row_t row = take_row(world);
    entity_t *added = entity_edit_quietly(world, world_entity(world, row));
    *added = *entity;
    world->row_of.at[entity->slot] = row;
    count(world, added, 1);
    rouse(world, added);
    return added;
}

void world_remove(world_t *world, const entity_t *entity)
{
    row_t row = entity_row(world, entity);
    entity_t *removed = entity_edit_quietly(world, entity);
    const rare_t *rare = entity_rare(world, entity);
    hates_t hates = hates_of(world, entity);
    for (uint32_t i = 0; i < hates.count; i++)
        pool_give(&world->arena, hates.entries[i].marks);
    const block_t blocks[] = {entity->hates, entity->haters, rare->ledger, rare->cooldowns, entity->rare};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        pool_give(&world->arena, blocks[i]);
    neighbours_leave(world, entity);
    rowset_t *sets[] = ROWSETS_OF(world);
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        rowset_remove(sets[i], row);
    world->watched.at[row] = 0;
    world->thoughts.due.at[row] = world->alarms.due.at[row] = TICK_NEVER;
    count(world, entity, -1);
    *removed = (entity_t){0};
    *VEC_ADD(&world->free_rows) = row;
}
