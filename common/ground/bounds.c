#include "common/ground/bounds.h"

#include "common/base/vec.h"

bounds_t bounds_joined(bounds_t a, bounds_t b)
{
    return (bounds_t){{MIN(a.min.x, b.min.x), MIN(a.min.y, b.min.y), MIN(a.min.z, b.min.z)},
                      {MAX(a.max.x, b.max.x), MAX(a.max.y, b.max.y), MAX(a.max.z, b.max.z)}};
}

bounds_t bounds_of(const point_t *points, size_t count)
{
    bounds_t bounds = {points[0], points[0]};
    for (size_t i = 1; i < count; i++)
        bounds = bounds_joined(bounds, (bounds_t){points[i], points[i]});
    return bounds;
}

/* The key holds the bits of a centre's x and y in turn, so that sorting by it keeps neighbours together. */
typedef struct {
    uint64_t key;
    int32_t item;
} keyed_item_t;

static uint64_t key_of(const bounds_t *item, const bounds_t *all)
{
    uint64_t x = (uint64_t)((int64_t)item->min.x + item->max.x - 2 * (int64_t)all->min.x);
    uint64_t y = (uint64_t)((int64_t)item->min.y + item->max.y - 2 * (int64_t)all->min.y);
    uint64_t key = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        key |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return key;
}

static int by_key(const void *first, const void *second)
{
    const keyed_item_t *a = first;
    const keyed_item_t *b = second;
    RETURN_IF_DIFFERENT(a->key, b->key);
    RETURN_IF_DIFFERENT(a->item, b->item);
    return 0;
}

/* At the highest bit in which the keys differ, or else in the middle. */
static size_t split_of(const keyed_item_t *keyed, size_t count)
{
    uint64_t differing = keyed[0].key ^ keyed[count - 1].key;
    if (!differing)
        return count / 2;
    uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(differing));
    size_t split = 1;
    while (!(keyed[split].key & bit))
        split++;
    return split;
}

/* It goes no deeper than the bits of a key and those of the count. */
static void build_node(const bounds_t *items, const keyed_item_t *keyed, size_t count, bounds_node_t *nodes, size_t at)
{
    uint32_t after = (uint32_t)(at + bounds_tree_size(count));
    if (count == 1) {
        nodes[at] = (bounds_node_t){items[keyed->item], after, keyed->item};
        return;
    }
    size_t split = split_of(keyed, count);
    size_t second = at + 1 + bounds_tree_size(split);
    build_node(items, keyed, split, nodes, at + 1);
    build_node(items, keyed + split, count - split, nodes, second);
    nodes[at] = (bounds_node_t){bounds_joined(nodes[at + 1].bounds, nodes[second].bounds), after, NOT_A_LEAF};
}

void bounds_tree_build(const bounds_t *items, size_t count, bounds_node_t *nodes)
{
    if (!count)
        return;
    bounds_t all = items[0];
    for (size_t i = 1; i < count; i++)
        all = bounds_joined(all, items[i]);
    keyed_item_t *keyed = must_calloc(count, sizeof *keyed);
    for (size_t i = 0; i < count; i++)
        keyed[i] = (keyed_item_t){key_of(&items[i], &all), (int32_t)i};
    qsort(keyed, count, sizeof *keyed, by_key);
    build_node(items, keyed, count, nodes, 0);
    free(keyed);
}
