#include "zoneworker/index/hunt.h"

#include "common/base/geometry.h"
#include "zoneworker/index/neighbours.h"

void hunt_again(zone_t *zone, const entity_t *hunter)
{
    rowset_add(&zone->neighbours->restless, entity_row(tables_of(zone), hunter));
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

static void collect_prey(neighbours_t *near, const outlook_t *outlook, const template_t *template)
{
    place_t corner = {
        {(uint64_t)outlook->cell_x * near->cell, (uint64_t)outlook->cell_y * near->cell, outlook->instance}};
    box_t cell = {corner,
                  {{corner.on[AXIS_X] + near->cell - 1, corner.on[AXIS_Y] + near->cell - 1, outlook->instance}}};
    box_t area = box_widened(cell, template_sight(template));
    near->found.count = 0;
    for (unsigned word = 0; word < COUNT_OF(template->hostile_to); word++) {
        for (uint64_t bits = template->hostile_to[word]; bits; bits &= bits - 1) {
            for (unsigned zone = 0; zone < near->tables->zones; zone++)
                neighbours_collect(near, neighbours_prey_of(near, zone), area,
                                   word * 64 + (unsigned)__builtin_ctzll(bits), &near->found);
        }
    }
}

/* Finds all that a hunter of this template could see from anywhere in this one's cell. */
static void gather(neighbours_t *near, const entity_t *hunter)
{
    const template_t *template = entity_template(&near->tables->zone, hunter);
    outlook_t outlook = outlook_of(near, hunter);
    if (outlook_compare(&outlook, &near->gathered) == 0)
        return;
    near->gathered = outlook;
    near->candidates.count = near->spots.count = 0;
    collect_prey(near, &outlook, template);
    for (size_t i = 0; i < near->found.count; i++) {
        const view_t *view = &near->tables->zone.views[near->found.at[i]];
        if (view->instance == hunter->instance && template_is_hostile(template, view->faction))
            *VEC_ADD(&near->candidates) = (candidate_t){view->position, near->found.at[i], view->id};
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
static bool consider_spot(const neighbours_t *near, pursuit_t *pursuit, size_t spot)
{
    const candidate_t *candidate = &near->candidates.at[near->spots.at[spot]];
    const candidate_t *end = near->candidates.at + near->spots.at[spot + 1];
    if (squared((int64_t)candidate->position.x - pursuit->hunter->position.x) > pursuit->distance_squared)
        return false;
    uint64_t distance = distance_squared(candidate->position, pursuit->hunter->position);
    if (distance > pursuit->distance_squared)
        return true;
    while (candidate < end && !pursuit->filter(&near->tables->zone, pursuit->hunter, candidate->slot))
        candidate++;
    if (candidate < end &&
        (!pursuit->best || distance < pursuit->distance_squared || candidate->id < pursuit->best->id)) {
        pursuit->best = candidate;
        pursuit->distance_squared = distance;
    }
    return true;
}

slot_t hunt_nearest(zone_t *zone, const entity_t *hunter, hunt_filter_t *filter)
{
    neighbours_t *near = zone->neighbours;
    gather(near, hunter);
    size_t count = near->spots.count - 1;
    size_t right = 0;
    for (size_t high = count; right < high;) {
        size_t middle = (right + high) / 2;
        if (near->candidates.at[near->spots.at[middle]].position.x < hunter->position.x)
            right = middle + 1;
        else
            high = middle;
    }
    pursuit_t pursuit = {hunter, filter, squared(template_sight(entity_template(zone, hunter))), NULL};
    for (size_t left = right; left > 0 || right < count;) {
        if (right < count)
            right = consider_spot(near, &pursuit, right) ? right + 1 : count;
        if (left > 0)
            left = consider_spot(near, &pursuit, left - 1) ? left - 1 : 0;
    }
    return pursuit.best ? pursuit.best->slot : 0;
}

static int by_id(const void *a, const void *b, void *views)
{
    RETURN_IF_DIFFERENT(((const view_t *)views)[*(const slot_t *)a].id, ((const view_t *)views)[*(const slot_t *)b].id);
    return 0;
}

const slots_t *hunt_all(zone_t *zone, const entity_t *hunter, hunt_filter_t *filter)
{
    neighbours_t *near = zone->neighbours;
    gather(near, hunter);
    const candidate_t *candidates = near->candidates.at;
    slots_t *found = &zone->scratch;
    found->count = 0;
    for (size_t i = 0; i < near->candidates.count; i++) {
        if ((i == 0 || candidates[i].slot != candidates[i - 1].slot) && filter(zone, hunter, candidates[i].slot))
            *VEC_ADD(found) = candidates[i].slot;
    }
    if (found->count > 1)
        qsort_r(found->at, found->count, sizeof(slot_t), by_id, (void *)zone->views);
    return found;
}
