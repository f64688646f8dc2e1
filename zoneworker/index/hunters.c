#include "zoneworker/index/hunters.h"

#include "common/base/steps.h"
#include "zoneworker/index/tree_search.h"

enum { AHEAD_VIEW = 24, AHEAD_PLACE = 16, AHEAD_MEMBER = 8, AHEAD_FAR = 4, CROWD_LEAST = 8 };

/* Where prey has changed. */
typedef struct {
    point_t position;
    uint64_t instance;
} trace_t;

bool hunters_are_pending(const neighbours_t *near)
{
    const changes_t *changes = &near->tables->changes;
    return (near->hunting && rowset_any(&near->stale_prey)) ||
           (changes->notes_npcs && (rowset_any(&changes->npcs) || rowset_any(&near->restless)));
}

static bool is_prey(const neighbours_t *near, const view_t *view)
{
    return (view->flags & (IS_PRESENT | IS_HIDDEN | IS_IN_SANCTUARY)) == IS_PRESENT && view->state != STATE_DEAD &&
           view->state != STATE_HOMING && neighbours_are_hunting(near, view->faction);
}

static inline member_t member_of(const view_t *view, slot_t slot, uint32_t layer)
{
    return (member_t){view->id, view->position, layer, prey_weight(view->level), slot};
}

/* Leaves in `slots` those for whom a node must change, and a trace of each that is prey. Returns how many traces. */
static uint32_t refile_in_place(neighbours_t *near, rows_t *slots, trace_t *traces)
{
    const view_t *views = near->tables->zone.views;
    const row_t *row_of = near->tables->row_of.at;
    const view_t *last = &views[0];
    uint32_t layer = tree_layer(last->instance, last->faction);
    uint32_t count = 0;
    size_t left = 0;
    for (size_t i = 0, stale = slots->count; i < stale; i++) {
        if (i + AHEAD_VIEW < stale) {
            prefetch(&views[slots->at[i + AHEAD_VIEW]]);
            prefetch(&row_of[slots->at[i + AHEAD_VIEW]]);
            tree_prefetch_place(&near->prey, row_of[slots->at[i + AHEAD_PLACE]]);
            tree_prefetch(&near->prey, row_of[slots->at[i + AHEAD_MEMBER]]);
        }
        slot_t slot = slots->at[i];
        const view_t *view = &views[slot];
        if (is_prey(near, view)) {
            if (view->instance != last->instance || view->faction != last->faction) {
                last = view;
                layer = tree_layer(view->instance, view->faction);
            }
            traces[count].position = view->position;
            traces[count++].instance = view->instance;
            member_t member = member_of(view, slot, layer);
            if (tree_put_in_place(&near->prey, row_of[slot], &member))
                continue;
        }
        slots->at[left++] = slot;
    }
    COUNT_STEPS(slots->count);
    slots->count = left;
    return count;
}

static void refile_the_rest(neighbours_t *near, const rows_t *slots)
{
    const view_t *views = near->tables->zone.views;
    const row_t *row_of = near->tables->row_of.at;
    tree_prefetch_branches(near->prey.table, slots->count);
    for (size_t i = 0; i < slots->count; i++) {
        slot_t slot = slots->at[i], later = slots->at[MIN(i + AHEAD_FAR, slots->count - 1)];
        prefetch(&views[later]);
        prefetch(&row_of[slots->at[MIN(i + AHEAD_PLACE, slots->count - 1)]]);
        tree_prefetch_place(&near->prey, row_of[slots->at[MIN(i + AHEAD_MEMBER, slots->count - 1)]]);
        tree_prefetch(&near->prey, row_of[later]);
        member_t member = member_of(&views[slot], slot, tree_layer(views[slot].instance, views[slot].faction));
        if (is_prey(near, &views[slot]))
            tree_put(&near->prey, row_of[slot], &member);
        else
            tree_remove(&near->prey, row_of[slot]);
        zone_shm_heartbeat(&near->tables->arena.shm);
    }
}

static void refile_prey(neighbours_t *near)
{
    const zone_shm_t *shm = &near->tables->arena.shm;
    segment_t *traces = &near->moved_of[near->tables->number];
    rowset_drain(&near->stale_prey, &near->rows);
    size_t bytes = near->rows.count * sizeof(trace_t);
    zone_shm_grow(shm, traces, bytes);
    shm->own->prey_moved_count = refile_in_place(near, &near->rows, (trace_t *)traces->at);
    refile_the_rest(near, &near->rows);
    segment_shrink(traces, peak_note(&near->moved_peak, bytes, traces->bytes));
}

bool hunters_prepare(neighbours_t *near)
{
    neighbours_learn_needs(near);
    if (near->tables->changes.notes_npcs)
        neighbours_refresh(near);
    if (near->hunting)
        refile_prey(near);
    else if (near->tables->changes.notes_npcs)
        rowset_clear(&near->restless);
    return near->hunting;
}

static bool are_within(int32_t min, int32_t max, int32_t other_min, int32_t other_max, int64_t distance)
{
    return min - distance <= other_max && max + distance >= other_min;
}

/* How many of a zone's prey have changed, if any can be in sight of this zone's hunters. */
static uint32_t traces_in_sight(const neighbours_t *near, unsigned zone)
{
    const node_t *hunters = tree_node(near->hunters.table, near->hunters.table->root);
    const tree_table_t *table = neighbours_prey_of(near, zone);
    const extent_t *ours = &hunters->extent;
    const extent_t *prey = &tree_node(table, table->root)->extent;
    return are_within(ours->min.x, ours->max.x, prey->min.x, prey->max.x, hunters->weight) &&
                   are_within(ours->min.y, ours->max.y, prey->min.y, prey->max.y, hunters->weight)
               ? near->tables->arena.shm.control->zones[zone].prey_moved_count
               : 0;
}

/* A crowd of hunters is put out of the way of the traces that follow, and added to `muted`. */
static void rouse_around(neighbours_t *near, const trace_t *trace, rows_t *muted)
{
    near->found.count = 0;
    tree_reaching(near->hunters.table, (area_t){tree_layer(trace->instance, 0), RADIUS_ANY, trace->position},
                  trace->position, &near->found);
    for (size_t i = 0; i < near->found.count; i++) {
        row_t row = near->tables->row_of.at[near->found.at[i]];
        rowset_add(&near->restless, row);
        if (near->found.count >= CROWD_LEAST) {
            tree_set_weight(&near->hunters, row, -1);
            *VEC_ADD(muted) = row;
        }
    }
    zone_shm_heartbeat(&near->tables->arena.shm);
}

static void rouse_around_traces(neighbours_t *near, const uint32_t *counts)
{
    rows_t *muted = &near->rows;
    muted->count = 0;
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        for (uint32_t i = 0; i < counts[zone]; i++)
            rouse_around(near, (const trace_t *)near->moved_of[zone].at + i, muted);
    }
    neighbours_refile(near, muted);
}

/* Where the traces outnumber the hunters, it is cheaper to let them all look: then it returns false. */
static bool rouse_hunters(neighbours_t *near)
{
    uint32_t counts[WORKERS_MAX] = {0};
    uint64_t traces = 0;
    for (unsigned zone = 0; zone < near->tables->zones; zone++)
        traces += counts[zone] = traces_in_sight(near, zone);
    if (traces > near->hunters.table->members)
        return false;
    rouse_around_traces(near, counts);
    return true;
}

void hunters_restless(neighbours_t *near, rows_t *rows)
{
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        zone_shm_follow(&near->tables->arena.shm, &near->prey_of[zone]);
        zone_shm_follow(&near->tables->arena.shm, &near->moved_of[zone]);
        segment_drop_retired(&near->prey_of[zone]);
        segment_drop_retired(&near->moved_of[zone]);
    }
    if (near->hunters.table->members && !rouse_hunters(near)) {
        rowset_clear(&near->restless);
        tree_list_rows(&near->hunters, rows);
        return;
    }
    rowset_drain(&near->restless, rows);
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (tree_has(&near->hunters, rows->at[i]))
            rows->at[kept++] = rows->at[i];
    }
    rows->count = kept;
}
