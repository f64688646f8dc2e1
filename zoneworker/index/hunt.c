#include "zoneworker/index/hunt.h"

#include "common/base/steps.h"
#include "zoneworker/index/neighbours.h"
#include "zoneworker/index/tree_search.h"

void hunt_again(zone_t *zone, const entity_t *hunter)
{
    rowset_add(&zone->neighbours->restless, entity_row(tables_of(zone), hunter));
}

typedef struct {
    const zone_t *zone;
    const entity_t *hunter;
    sight_t sight;
    hunt_filter_t *filter;
    slots_t *all;              /* NULL if only the nearest is wanted */
    uint64_t distance_squared; /* of the nearest so far, or of the edge of sight */
    uint64_t id;               /* of the nearest so far */
    slot_t slot;
} hunt_t;

static inline bool is_in_sight(const hunt_t *hunt, uint64_t distance_squared, int32_t weight)
{
    return distance_squared <= hunt->distance_squared &&
           (!hunt->sight.per_level ||
            distance_squared <= squared(sight_radius(&hunt->sight, (unsigned)prey_weight(weight))));
}

static inline bool could_be_nearest(const hunt_t *hunt, uint64_t distance_squared, uint64_t id)
{
    return distance_squared < hunt->distance_squared || id <= hunt->id;
}

static void consider_leaf(hunt_t *hunt, const node_t *leaf, uint32_t layer)
{
    const entity_t *hunter = hunt->hunter;
    for (unsigned used = leaf->used; used; used &= used - 1) {
        const member_t *prey = &leaf->members[__builtin_ctz(used)];
        uint64_t distance = distance_squared(prey->position, hunter->position);
        COUNT_STEPS(1);
        if (!is_in_sight(hunt, distance, prey->weight) || prey->layer != layer ||
            !could_be_nearest(hunt, distance, prey->id))
            continue;
        const view_t *view = &hunt->zone->views[prey->slot];
        if (view->instance != hunter->instance ||
            !template_is_hostile(entity_template(hunt->zone, hunter), view->faction) ||
            !hunt->filter(hunt->zone, hunter, prey->slot))
            continue;
        if (hunt->all) {
            *VEC_ADD(hunt->all) = prey->slot;
        } else {
            hunt->distance_squared = distance;
            hunt->id = prey->id;
            hunt->slot = prey->slot;
        }
    }
}

typedef struct {
    const node_t *node;
    uint64_t distance_squared;
} lead_t;

static inline lead_t lead_to(const hunt_t *hunt, const tree_table_t *table, link_t link)
{
    const node_t *node = tree_node(table, link);
    return (lead_t){node, extent_distance_squared(&node->extent, hunt->hunter->position)};
}

/* No member of the branch has a lower id. */
static uint64_t least_id(const node_t *branch)
{
    return branch->word == KEY_ID ? branch->id >> branch->shift >> 1 << 1 << branch->shift : 0;
}

/* The nearer side of each branch comes first, and on one spot the lower ids. */
static void search_layer(hunt_t *hunt, const tree_table_t *table, area_t area)
{
    link_t start = tree_enclosing(table, area);
    if (!start)
        return;
    lead_t leads[TREE_DEPTH_MAX + 1];
    leads[0] = lead_to(hunt, table, start);
    for (size_t count = 1; count;) {
        lead_t lead = leads[--count];
        COUNT_STEPS(1);
        if (!is_in_sight(hunt, lead.distance_squared, lead.node->weight))
            continue;
        if (!lead.node->rank) {
            consider_leaf(hunt, lead.node, area.layer);
        } else if (could_be_nearest(hunt, lead.distance_squared, least_id(lead.node))) {
            lead_t low = lead_to(hunt, table, lead.node->children[0]);
            lead_t high = lead_to(hunt, table, lead.node->children[1]);
            bool is_high_nearer = high.distance_squared < low.distance_squared;
            leads[count + is_high_nearer] = high;
            leads[count + !is_high_nearer] = low;
            count += 2;
        }
    }
}

static void search(hunt_t *hunt)
{
    const neighbours_t *near = hunt->zone->neighbours;
    const entity_t *hunter = hunt->hunter;
    const template_t *template = entity_template(hunt->zone, hunter);
    area_t area = {.radius = sight_radius(&hunt->sight, 0), .centre = hunter->position};
    hunt->distance_squared = squared(area.radius);
    hunt->id = UINT64_MAX;
    for (unsigned word = 0; word < COUNT_OF(template->hostile_to); word++) {
        for (uint64_t bits = template->hostile_to[word]; bits; bits &= bits - 1) {
            area.layer = tree_layer(hunter->instance, word * 64 + (unsigned)__builtin_ctzll(bits));
            for (unsigned zone = 0; zone < near->tables->zones; zone++)
                search_layer(hunt, neighbours_prey_of(near, zone), area);
        }
    }
}

slot_t hunt_nearest(zone_t *zone, const entity_t *hunter, sight_t sight, hunt_filter_t *filter)
{
    hunt_t hunt = {zone, hunter, sight, filter, .all = NULL};
    search(&hunt);
    return hunt.slot;
}

static int by_id(const void *a, const void *b, void *views)
{
    RETURN_IF_DIFFERENT(((const view_t *)views)[*(const slot_t *)a].id, ((const view_t *)views)[*(const slot_t *)b].id);
    return 0;
}

/* One is found twice if two hostile factions share a layer. */
const slots_t *hunt_all(zone_t *zone, const entity_t *hunter, sight_t sight, hunt_filter_t *filter)
{
    slots_t *found = &zone->scratch;
    found->count = 0;
    search(&(hunt_t){zone, hunter, sight, filter, .all = found});
    if (found->count < 2)
        return found;
    qsort_r(found->at, found->count, sizeof(slot_t), by_id, (void *)zone->views);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++) {
        if (found->at[i] != found->at[kept - 1])
            found->at[kept++] = found->at[i];
    }
    found->count = kept;
    return found;
}
