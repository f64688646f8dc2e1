#include "zoneworker/index/tree_search.h"

#include "common/base/steps.h"

static uint32_t clamped(int64_t at, int32_t min, int32_t max)
{
    return (uint32_t)MAX(min, MIN(at, max));
}

/* Goes down for as long as the whole area is on one side of a branch. */
link_t tree_enclosing(const tree_table_t *table, area_t area)
{
    link_t link = table->root;
    const node_t *node = tree_node(table, link);
    if (!table->members || extent_distance_squared(&node->extent, area.centre) > squared(area.radius))
        return 0;
    point_t at = area.centre;
    point_t min = node->extent.min;
    point_t max = node->extent.max;
    int64_t radius = area.radius;
    const uint64_t low[KEY_WORDS] = {0, clamped(at.z - radius, min.z, max.z), clamped(at.y - radius, min.y, max.y),
                                     clamped(at.x - radius, min.x, max.x), area.layer};
    const uint64_t high[KEY_WORDS] = {UINT64_MAX, clamped(at.z + radius, min.z, max.z),
                                      clamped(at.y + radius, min.y, max.y), clamped(at.x + radius, min.x, max.x),
                                      area.layer};
    while (node->rank && low[node->word] >> node->shift == high[node->word] >> node->shift) {
        link = node->children[low[node->word] >> node->shift & 1];
        node = tree_node(table, link);
        COUNT_STEPS(1);
    }
    return !node->rank || node->layer == area.layer ? link : 0;
}

static void add_reaching(const node_t *leaf, const area_t *area, point_t goal, slots_t *slots)
{
    for (unsigned used = leaf->used; used; used &= used - 1) {
        const member_t *member = &leaf->members[__builtin_ctz(used)];
        if (member->layer == area->layer && member->weight >= 0 &&
            within(member->position, goal, (uint32_t)member->weight) &&
            within(member->position, area->centre, area->radius))
            *VEC_ADD(slots) = member->slot;
        COUNT_STEPS(1);
    }
}

void tree_reaching(const tree_table_t *table, area_t area, point_t goal, slots_t *slots)
{
    int32_t most = tree_node(table, table->root)->weight;
    if (most < 0)
        return;
    link_t waiting[TREE_DEPTH_MAX + 1];
    waiting[0] =
        tree_enclosing(table, area.radius < (uint32_t)most ? area : (area_t){area.layer, (uint32_t)most, goal});
    for (size_t count = waiting[0] != 0; count;) {
        const node_t *node = tree_node(table, waiting[--count]);
        COUNT_STEPS(1);
        if (node->weight < 0 || extent_distance_squared(&node->extent, goal) > squared(node->weight) ||
            (area.radius != RADIUS_ANY && extent_distance_squared(&node->extent, area.centre) > squared(area.radius)))
            continue;
        if (node->rank) {
            waiting[count++] = node->children[1];
            waiting[count++] = node->children[0];
        } else {
            add_reaching(node, &area, goal, slots);
        }
    }
}
