#include "zoneworker/tables/hunt.h"

#include "zoneworker/tables/geometry.h"

enum { REFILE_RUN = 64 };

bool hunt_is_pending(const world_t *world)
{
    const neighbours_t *near = &world->near;
    return near->hunting &&
           (rowset_any(&near->stale_prey) || rowset_any(&near->stale_idle) || rowset_any(&near->restless));
}

static bool is_prey(const neighbours_t *near, const entity_t *entity)
{
    return (entity->flags & (IS_PRESENT | IS_HIDDEN)) == IS_PRESENT && entity->state != STATE_DEAD &&
           near->hunted[entity->faction / 64] >> entity->faction % 64 & 1;
}

/* In two passes, so that the grid's cache misses overlap. Returns how many places it has added. */
static uint32_t refile_prey(world_t *world, size_t first, place_t *places)
{
    neighbours_t *near = &world->near;
    row_t rows[REFILE_RUN];
    uint32_t keys[REFILE_RUN];
    uint32_t count = 0;
    for (size_t i = first; i < MIN(first + REFILE_RUN, near->rows.count); i++) {
        world_prefetch_row(world, &near->rows, i);
        const entity_t *entity = world_entity(world, near->rows.at[i]);
        if (!is_prey(near, entity)) {
            grid_remove(&near->prey, near->rows.at[i]);
            continue;
        }
        rows[count] = near->rows.at[i];
        keys[count] = neighbours_key(near, entity_place(entity), entity->faction);
        grid_prefetch(&near->prey, rows[count], keys[count]);
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const entity_t *entity = world_entity(world, rows[i]);
        places[i] = entity_place(entity);
        grid_put(&near->prey, rows[i], entity->slot, keys[i], entity_place(entity));
    }
    return count;
}

void hunt_prepare(world_t *world)
{
    neighbours_t *near = &world->near;
    segment_t *moved = &near->moved_of[world->zone];
    uint32_t count = 0;
    neighbours_refresh_idle(world);
    rowset_drain(&near->stale_prey, &near->rows);
    for (size_t first = 0; first < near->rows.count; first += REFILE_RUN) {
        supply_grow(&world->arena.supply, moved, (count + REFILE_RUN) * sizeof(place_t));
        count += refile_prey(world, first, (place_t *)moved->at + count);
    }
    segment_shrink(moved, peak_note(&near->moved_peak, count * sizeof(place_t), moved->bytes));
    world->arena.supply.own->prey_moved_count = count;
    grid_tighten(&near->prey, world->views);
    grid_tighten(&near->idle, world->views);
}

static const grid_table_t *prey_of(const world_t *world, unsigned zone)
{
    return (const grid_table_t *)world->near.prey_of[zone].at;
}

/* How many of a zone's prey have changed, if any can be in sight of this zone's hunters. */
static uint32_t moved_in_sight(const world_t *world, unsigned zone)
{
    box_t sight = box_widened(world->near.idle.table->box, world->near.calm_sight);
    return box_meets(&sight, &prey_of(world, zone)->box) ? world->arena.supply.control->zones[zone].prey_moved_count
                                                         : 0;
}

/* Returns false, part of the way through, if that has taken more steps than `budget`. */
static bool rouse_around_moved_prey(world_t *world, uint64_t budget)
{
    neighbours_t *near = &world->near;
    uint64_t steps = 0;
    for (unsigned zone = 0; zone < world->zones; zone++)
        steps += moved_in_sight(world, zone);
    for (unsigned zone = 0; zone < world->zones; zone++) {
        const place_t *moved = (const place_t *)near->moved_of[zone].at;
        for (uint32_t i = moved_in_sight(world, zone); i-- > 0 && steps <= budget;) {
            box_t sight = box_widened((box_t){moved[i], moved[i]}, near->calm_sight);
            world->found.count = 0;
            neighbours_collect(near, near->idle.table, sight, 0, &world->found);
            for (size_t k = 0; k < world->found.count; k++)
                rowset_add(&near->restless, world->row_of.at[world->found.at[k]]);
            steps += world->found.count / 4;
            supply_progress(&world->arena.supply);
        }
    }
    return steps <= budget;
}

/* Where the prey outnumber the hunters, or crowd among them, it is cheaper to rouse them all. */
static void rouse_hunters(world_t *world)
{
    const grid_table_t *idle = world->near.idle.table;
    if (rouse_around_moved_prey(world, idle->members + idle->room / 64))
        return;
    for (row_t row = 0; row < idle->room; row++) {
        if (idle->nodes[row].slot)
            rowset_add(&world->near.restless, row);
    }
}

static outlook_t outlook_of(const world_t *world, const entity_t *hunter)
{
    place_t place = entity_place(hunter);
    return (outlook_t){hunter->instance, (uint32_t)place.on[AXIS_X] / world->near.cell,
                       (uint32_t)place.on[AXIS_Y] / world->near.cell, hunter->template, entity_row(world, hunter)};
}

static int by_outlook(const void *first, const void *second)
{
    const outlook_t *a = first;
    const outlook_t *b = second;
    RETURN_IF_DIFFERENT(a->instance, b->instance);
    RETURN_IF_DIFFERENT(a->cell_x, b->cell_x);
    RETURN_IF_DIFFERENT(a->cell_y, b->cell_y);
    RETURN_IF_DIFFERENT(a->template, b->template);
    return 0;
}

void hunt_restless(world_t *world, rows_t *rows)
{
    neighbours_t *near = &world->near;
    for (unsigned zone = 0; zone < world->zones; zone++) {
        supply_follow(&world->arena.supply, &near->prey_of[zone]);
        supply_follow(&world->arena.supply, &near->moved_of[zone]);
        segment_drop_retired(&near->prey_of[zone]);
        segment_drop_retired(&near->moved_of[zone]);
    }
    if (near->idle.table->members)
        rouse_hunters(world);
    rowset_drain(&near->restless, rows);
    near->gathered.template = UINT32_MAX;
    for (size_t i = 0; i < rows->count; i++) {
        world_prefetch_row(world, rows, i);
        const entity_t *hunter = world_entity(world, rows->at[i]);
        uint32_t sight = template_sight(entity_template(world, hunter));
        if (!entity_is_idle_npc(hunter) || !sight)
            continue;
        *VEC_ADD(&near->outlooks) = outlook_of(world, hunter);
        if (sight > near->calm_sight)
            hunt_again(world, hunter);
    }
    rows->count = near->outlooks.count;
    if (rows->count)
        qsort(near->outlooks.at, rows->count, sizeof(outlook_t), by_outlook);
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i] = near->outlooks.at[i].row;
    VEC_FREE(&near->outlooks);
}

void hunt_again(world_t *world, const entity_t *hunter)
{
    rowset_add(&world->near.restless, entity_row(world, hunter));
}

static int by_position(const void *first, const void *second)
{
    const candidate_t *a = first;
    const candidate_t *b = second;
    RETURN_IF_DIFFERENT(a->position.x, b->position.x);
    RETURN_IF_DIFFERENT(a->position.y, b->position.y);
    RETURN_IF_DIFFERENT(a->position.z, b->position.z);
    RETURN_IF_DIFFERENT(a->id, b->id);
    return 0;
}

static void collect_prey(world_t *world, const outlook_t *outlook, const template_t *template)
{
    const neighbours_t *near = &world->near;
    place_t corner = {
        {(uint64_t)outlook->cell_x * near->cell, (uint64_t)outlook->cell_y * near->cell, outlook->instance}};
    box_t cell = {corner,
                  {{corner.on[AXIS_X] + near->cell - 1, corner.on[AXIS_Y] + near->cell - 1, outlook->instance}}};
    box_t area = box_widened(cell, template_sight(template));
    world->found.count = 0;
    for (unsigned word = 0; word < COUNT_OF(template->hostile_to); word++) {
        for (uint64_t bits = template->hostile_to[word]; bits; bits &= bits - 1) {
            for (unsigned zone = 0; zone < world->zones; zone++)
                neighbours_collect(near, prey_of(world, zone), area, word * 64 + (unsigned)__builtin_ctzll(bits),
                                   &world->found);
        }
    }
}

/* Finds all that a hunter of this template could see from anywhere in this one's cell. */
static void gather(world_t *world, const entity_t *hunter)
{
    neighbours_t *near = &world->near;
    const template_t *template = entity_template(world, hunter);
    outlook_t outlook = outlook_of(world, hunter);
    if (by_outlook(&outlook, &near->gathered) == 0)
        return;
    near->gathered = outlook;
    near->candidates.count = near->spots.count = 0;
    collect_prey(world, &outlook, template);
    for (size_t i = 0; i < world->found.count; i++) {
        const view_t *view = &world->views[world->found.at[i]];
        if (view->instance == hunter->instance && template_is_hostile(template, view->faction))
            *VEC_ADD(&near->candidates) = (candidate_t){view->position, world->found.at[i], view->id};
    }
    const candidate_t *candidates = near->candidates.at;
    if (near->candidates.count > 1)
        qsort(near->candidates.at, near->candidates.count, sizeof *candidates, by_position);
    for (uint32_t i = 0; i < near->candidates.count; i++) {
        if (i == 0 || !same_point(candidates[i].position, candidates[i - 1].position))
            *VEC_ADD(&near->spots) = i;
    }
    *VEC_ADD(&near->spots) = (uint32_t)near->candidates.count;
}

typedef struct {
    const entity_t *hunter;
    hunt_filter_t *filter;
    uint64_t distance_squared; /* of the best so far, or of the edge of sight */
    const candidate_t *best;
} pursuit_t;

/* Returns false if this spot, and so any beyond it, is too far along x alone. */
static bool consider_spot(const world_t *world, pursuit_t *pursuit, size_t spot)
{
    const neighbours_t *near = &world->near;
    const candidate_t *candidate = &near->candidates.at[near->spots.at[spot]];
    const candidate_t *end = near->candidates.at + near->spots.at[spot + 1];
    if (squared((int64_t)candidate->position.x - pursuit->hunter->position.x) > pursuit->distance_squared)
        return false;
    uint64_t distance = distance_squared(candidate->position, pursuit->hunter->position);
    if (distance > pursuit->distance_squared)
        return true;
    while (candidate < end && !pursuit->filter(world, pursuit->hunter, candidate->slot))
        candidate++;
    if (candidate < end &&
        (!pursuit->best || distance < pursuit->distance_squared || candidate->id < pursuit->best->id)) {
        pursuit->best = candidate;
        pursuit->distance_squared = distance;
    }
    return true;
}

slot_t hunt_nearest(world_t *world, const entity_t *hunter, hunt_filter_t *filter)
{
    const neighbours_t *near = &world->near;
    gather(world, hunter);
    size_t count = near->spots.count - 1;
    size_t right = 0;
    for (size_t high = count; right < high;) {
        size_t middle = (right + high) / 2;
        if (near->candidates.at[near->spots.at[middle]].position.x < hunter->position.x)
            right = middle + 1;
        else
            high = middle;
    }
    pursuit_t pursuit = {hunter, filter, squared(template_sight(entity_template(world, hunter))), NULL};
    for (size_t left = right; left > 0 || right < count;) {
        if (right < count)
            right = consider_spot(world, &pursuit, right) ? right + 1 : count;
        if (left > 0)
            left = consider_spot(world, &pursuit, left - 1) ? left - 1 : 0;
    }
    return pursuit.best ? pursuit.best->slot : 0;
}

static int by_id(const void *a, const void *b, void *views)
{
    RETURN_IF_DIFFERENT(((const view_t *)views)[*(const slot_t *)a].id, ((const view_t *)views)[*(const slot_t *)b].id);
    return 0;
}

const slots_t *hunt_all(world_t *world, const entity_t *hunter, hunt_filter_t *filter)
{
    gather(world, hunter);
    const candidate_t *candidates = world->near.candidates.at;
    slots_t *found = &world->found;
    found->count = 0;
    for (size_t i = 0; i < world->near.candidates.count; i++) {
        if ((i == 0 || candidates[i].slot != candidates[i - 1].slot) && filter(world, hunter, candidates[i].slot))
            *VEC_ADD(found) = candidates[i].slot;
    }
    if (found->count > 1)
        qsort_r(found->at, found->count, sizeof(slot_t), by_id, (void *)world->views);
    return found;
}
