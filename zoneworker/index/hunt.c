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
} pursuit_t;

static inline bool is_in_sight(const pursuit_t *pursuit, uint64_t distance_squared, int32_t weight)
{
    return distance_squared <= pursuit->distance_squared &&
           (!pursuit->sight.per_level ||
            distance_squared <= squared(sight_radius(&pursuit->sight, (unsigned)prey_weight(weight))));
}

static inline bool could_be_nearest(const pursuit_t *pursuit, uint64_t distance_squared, uint64_t id)
{
    return distance_squared < pursuit->distance_squared || id <= pursuit->id;
}

static void consider_leaf(pursuit_t *pursuit, const node_t *leaf, uint32_t layer)
{
    const entity_t *hunter = pursuit->hunter;
    for (unsigned used = leaf->used; used; used &= used - 1) {
        const member_t *prey = &leaf->members[__builtin_ctz(used)];
        uint64_t distance = distance_squared(prey->position, hunter->position);
        COUNT_STEPS(1);
        if (!is_in_sight(pursuit, distance, prey->weight) || prey->layer != layer ||
            !could_be_nearest(pursuit, distance, prey->id))
            continue;
        const view_t *view = &pursuit->zone->views[prey->slot];
        if (view->instance != hunter->instance ||
            !template_is_hostile(entity_template(pursuit->zone, hunter), view->faction) ||
            !pursuit->filter(pursuit->zone, hunter, prey->slot))
            continue;
        if (pursuit->all) {
            *VEC_ADD(pursuit->all) = prey->slot;
        } else {
            pursuit->distance_squared = distance;
            pursuit->id = prey->id;
            pursuit->slot = prey->slot;
        }
    }
}

typedef struct {
    const node_t *node;
    uint64_t distance_squared;
} lead_t;

static inline lead_t lead_to(const pursuit_t *pursuit, const tree_table_t *table, link_t link)
{
    const node_t *node = tree_node(table, link);
    return (lead_t){node, extent_distance_squared(&node->extent, pursuit->hunter->position)};
}

/* No member of the branch has a lower id. */
static uint64_t least_id(const node_t *branch)
{
    return branch->word == KEY_ID ? branch->id >> branch->shift >> 1 << 1 << branch->shift : 0;
}

/* The nearer side of each branch comes first, and on one spot the lower ids. */
static void search_layer(pursuit_t *pursuit, const tree_table_t *table, area_t area)
{
    link_t start = tree_enclosing(table, area);
    if (!start)
        return;
    lead_t leads[TREE_DEPTH_MAX + 1];
    leads[0] = lead_to(pursuit, table, start);
    for (size_t count = 1; count;) {
        lead_t lead = leads[--count];
        COUNT_STEPS(1);
        if (!is_in_sight(pursuit, lead.distance_squared, lead.node->weight))
            continue;
        if (!lead.node->rank) {
            consider_leaf(pursuit, lead.node, area.layer);
        } else if (could_be_nearest(pursuit, lead.distance_squared, least_id(lead.node))) {
            lead_t low = lead_to(pursuit, table, lead.node->children[0]);
            lead_t high = lead_to(pursuit, table, lead.node->children[1]);
            bool is_high_nearer = high.distance_squared < low.distance_squared;
            leads[count + is_high_nearer] = high;
            leads[count + !is_high_nearer] = low;
            count += 2;
        }
    }
}

static void search(pursuit_t *pursuit)
{
    const neighbours_t *near = pursuit->zone->neighbours;
    const entity_t *hunter = pursuit->hunter;
    const template_t *template = entity_template(pursuit->zone, hunter);
    area_t area = {.radius = sight_radius(&pursuit->sight, 0), .centre = hunter->position};
    pursuit->distance_squared = squared(area.radius);
    pursuit->id = UINT64_MAX;
    for (unsigned word = 0; word < COUNT_OF(template->hostile_to); word++) {
        for (uint64_t bits = template->hostile_to[word]; bits; bits &= bits - 1) {
            area.layer = tree_layer(hunter->instance, word * 64 + (unsigned)__builtin_ctzll(bits));
            for (unsigned zone = 0; zone < near->tables->zones; zone++)
                search_layer(pursuit, neighbours_prey_of(near, zone), area);
        }
    }
}

slot_t hunt_nearest(zone_t *zone, const entity_t *hunter, sight_t sight, hunt_filter_t *filter)
{
    pursuit_t pursuit = {zone, hunter, sight, filter, .all = NULL};
    search(&pursuit);
    return pursuit.slot;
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
    search(&(pursuit_t){zone, hunter, sight, filter, .all = found});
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
