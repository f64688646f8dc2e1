#include "zoneworker/step/step.h"

#include "zoneworker/rules/rules.h"
#include "zoneworker/state/blocks.h"
#include "zoneworker/state/lists.h"
#include "zoneworker/state/rare.h"

/* Entering more entities than this again could make a tick late. */
enum { REINDEXED_MAX = 8192 };

static void fit_indexes(step_t *step)
{
    size_t rows = step->tables.row_room;
    rowset_fit(&step->strayed, rows);
    rowset_fit(&step->timers_due, rows);
    wheel_fit(&step->thoughts, rows);
    wheel_fit(&step->timers, rows);
    wakeups_fit(&step->wakeups, rows);
    neighbours_fit(&step->near, rows);
}

void step_file_sleeper(step_t *step, const entity_t *entity)
{
    if (rules_waits_for_player(step_zone(step), entity))
        neighbours_add_sleeper(&step->near, entity);
    else
        tree_remove(&step->near.sleepers, entity_row(&step->tables, entity));
}

/* Whatever it was waiting for, it will work out again. */
static void rouse(step_t *step, const entity_t *entity)
{
    row_t row = entity_row(&step->tables, entity);
    rowset_add(&step->tables.changes.awake, row);
    rowset_add(&step->timers_due, row);
    neighbours_enter(&step->near, entity);
}

static void index_afresh(step_t *step)
{
    neighbours_reset(&step->near);
    for (row_t row = 0; row < step->tables.row_count; row++) {
        if (tables_row(&step->tables, row)->id) {
            rouse(step, tables_row(&step->tables, row));
            step_file_sleeper(step, tables_row(&step->tables, row));
        }
        zone_shm_heartbeat(step_shm(step));
    }
}

void step_open(step_t *step, zone_shm_t shm, unsigned zone)
{
    tables_open(&step->tables, shm, zone);
    blocks_find(&step->tables);
    step_zone(step)->neighbours = &step->near;
    step_zone(step)->post = &step->post;
    step->post.round = 1;
    segment_attach(&step->input_segment, &shm.control->segments[SEGMENT_INPUT], false);
    segment_attach(&step->routes_segment, &shm.control->segments[SEGMENT_ROUTES], true);
    neighbours_open(&step->near, &step->tables, rules_idle_range);
    wakeups_open(&step->wakeups, &step->tables);
    terrains_open(&step->terrains, &step->tables);
    fit_indexes(step);
    index_afresh(step);
}

void step_follow(step_t *step)
{
    tables_follow(&step->tables);
    neighbours_follow(&step->near);
    wakeups_follow(&step->wakeups, &step->tables);
    terrains_follow(&step->terrains, &step->tables);
    segment_t *segments[] = {&step->input_segment, &step->routes_segment};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        zone_shm_follow(step_shm(step), segments[i]);
        segment_drop_retired(segments[i]);
    }
    step->input = (const input_t *)step->input_segment.at;
    step_zone(step)->now = step_shm(step)->control->order.tick;
    step->post.on_request = step_shm(step)->control->order.on_request;
}

void step_begin(step_t *step)
{
    const control_block_t *control = step_shm(step)->control;
    arena_begin(&step->tables.arena);
    step_follow(step);
    unsigned zone = step->tables.number;
    step->bounds = box_widened(cuts_box(&control->cuts, zone), control->cuts.margin[zone]);
    if (control->order.new_settings)
        index_afresh(step);
}

const entity_t *step_add(step_t *step, const entity_t *entity)
{
    size_t had_room = step->tables.row_room;
    const entity_t *added = tables_add(&step->tables, entity);
    if (step->tables.row_room != had_room)
        fit_indexes(step);
    rouse(step, added);
    return added;
}

static void leave_indexes(step_t *step, const entity_t *entity)
{
    row_t row = entity_row(&step->tables, entity);
    neighbours_leave(&step->near, entity);
    wakeups_watch(&step->wakeups, row, 0);
    wakeups_end_pursuit(&step->wakeups, row);
    rowset_remove(&step->strayed, row);
    rowset_remove(&step->timers_due, row);
    wheel_cancel(&step->thoughts, row);
    wheel_cancel(&step->timers, row);
}

void step_remove(step_t *step, const entity_t *entity, unsigned to)
{
    *VEC_ADD(&step->departures) = (departure_t){entity->slot, to};
    leave_indexes(step, entity);
    tables_preserve(&step->tables, entity);
    lists_give_back(step_zone(step), entity);
    rare_give_back(step_zone(step), entity);
    tables_remove(&step->tables, entity);
}

void step_move(step_t *step, const entity_t *entity)
{
    leave_indexes(step, entity);
    const entity_t *moved = tables_move(&step->tables, entity);
    rouse(step, moved);
    step_file_sleeper(step, moved);
}

void step_shrink_indexes(step_t *step)
{
    size_t rows = step->tables.row_room;
    VEC_SHRINK(&step->tables.changes.left_lists, rows);
    VEC_SHRINK(&step->wakeups.watched, rows);
    wheel_shrink(&step->thoughts, rows);
    wheel_shrink(&step->timers, rows);
    neighbours_fit(&step->near, rows);
    if (step->tables.row_count <= REINDEXED_MAX)
        index_afresh(step);
}
