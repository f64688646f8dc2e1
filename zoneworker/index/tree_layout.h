/* How a tree of points lies in memory, which may be shared: it holds no pointers.
 *
 * It is a radix tree. A member's key is its layer, then the bits of x, y and z in turn, then its id. A branch parts
 * its members at the first bit in which they differ, so the tree is as fine as its members are dense, and has no cell
 * size to choose. Each node bounds the positions and the weights below it, by which a search passes over it. */
#ifndef ZONEWORKER_INDEX_TREE_LAYOUT_H
#define ZONEWORKER_INDEX_TREE_LAYOUT_H

#include "common/base/geometry.h"
#include "common/base/random.h"
#include "common/shm/view.h"

enum { KEY_ID, KEY_Z, KEY_Y, KEY_X, KEY_LAYER, KEY_WORDS };
enum { TREE_DEPTH_MAX = 64 + 3 * 32 + 32, LEAF_MEMBERS = 14 };

typedef struct {
    uint64_t id;
    point_t position;
    uint32_t layer; /* a search looks in one */
    int32_t weight; /* what it means is up to the tree's user */
    slot_t slot;
} member_t;

/* Both ends are included. */
typedef struct {
    point_t min, max;
} extent_t;

/* A node's place, in lines of 64 bytes from the start of the tree; 0 is none. */
typedef uint32_t link_t;

typedef struct {
    _Alignas(64) extent_t extent; /* it may be larger than it need be */
    int32_t weight;               /* the greatest, or -1 */
    link_t parent, children[2];
    uint64_t id;         /* of a branch: that of some member, past or present */
    uint32_t layer;      /* likewise */
    uint8_t rank;        /* of a branch's bit, from 1 for an id's lowest; 0 for a leaf */
    uint8_t word, shift; /* where that bit is in a key */
    uint16_t used;       /* a bit for each of a leaf's members */
    member_t members[];
} node_t;

/* Nodes follow in pairs of a branch and a leaf, which come and go together. */
typedef struct {
    _Alignas(64) link_t root;
    link_t free_leaf; /* its children are the next free leaf and a free branch */
    uint32_t members, pairs, free_pairs;
} tree_table_t;

_Static_assert(sizeof(node_t) == 64 && sizeof(tree_table_t) == 64 && LEAF_MEMBERS * sizeof(member_t) % 64 == 0,
               "links count lines");

static inline const node_t *tree_node(const tree_table_t *table, link_t link)
{
    return (const node_t *)(table + link);
}

/* Two layers may get one number, so whoever searches must check what it finds. */
static inline uint32_t tree_layer(uint64_t instance, uint64_t group)
{
    return (uint32_t)(random_mix(instance * UINT64_C(0x9e3779b97f4a7c15) + group) >> 32);
}

static inline uint64_t gap_squared(int32_t min, int32_t max, int32_t at)
{
    return squared(at - MAX(min, MIN(at, max)));
}

static inline uint64_t extent_distance_squared(const extent_t *extent, point_t point)
{
    return gap_squared(extent->min.x, extent->max.x, point.x) + gap_squared(extent->min.y, extent->max.y, point.y) +
           gap_squared(extent->min.z, extent->max.z, point.z);
}

#endif
