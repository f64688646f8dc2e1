#include "zoneworker/index/tree.h"

#include "common/base/inline.h"
#include "common/base/steps.h"

enum {
    PAIR_LINES = 2 + LEAF_MEMBERS * sizeof(member_t) / LINE_BYTES,
    INDEX_BITS = 4, /* of a place */
    FULL_LEAF = (1 << LEAF_MEMBERS) - 1,
    SPARE_PAIRS = 256, /* fewer are not worth giving back */
    ID_RANKS = 64,
    POSITION_RANKS = 3 * 32,
};

static node_t *node_at(const tree_t *tree, link_t link)
{
    return (node_t *)(tree->table + link);
}

/* A free one has no members. */
static link_t leaf_of_pair(uint32_t pair)
{
    return 2 + pair * PAIR_LINES;
}

/* A place is the number of a leaf's pair, and then 1 + an index in that leaf. There are no more pairs than members. */
_Static_assert(CAPACITY_MAX < 1 << (31 - INDEX_BITS) && LEAF_MEMBERS < 1 << INDEX_BITS, "a place fits in 32 bits");

static link_t leaf_at(uint32_t place)
{
    return leaf_of_pair(place >> INDEX_BITS);
}

static unsigned index_at(uint32_t place)
{
    return place % (1 << INDEX_BITS) - 1;
}

/* ---- Keys ---- */

typedef struct {
    uint64_t words[KEY_WORDS];
} tree_key_t;

static tree_key_t key_of(const member_t *member)
{
    point_t at = member->position;
    return (tree_key_t){{member->id, (uint32_t)at.z, (uint32_t)at.y, (uint32_t)at.x, member->layer}};
}

static unsigned side_of(const node_t *branch, const tree_key_t *key)
{
    return key->words[branch->word] >> branch->shift & 1;
}

/* The rank of the first bit in which two keys differ, or 0. */
static unsigned difference(const member_t *a, const member_t *b)
{
    if (a->layer != b->layer)
        return ID_RANKS + POSITION_RANKS + 32 - (unsigned)__builtin_clz(a->layer ^ b->layer);
    uint32_t x = (uint32_t)(a->position.x ^ b->position.x);
    uint32_t y = (uint32_t)(a->position.y ^ b->position.y);
    uint32_t any = x | y | (uint32_t)(a->position.z ^ b->position.z);
    if (!any)
        return a->id == b->id ? 0 : ID_RANKS - (unsigned)__builtin_clzll(a->id ^ b->id);
    unsigned shift = 31 - (unsigned)__builtin_clz(any);
    unsigned word = x >> shift ? KEY_X : KEY_Z + (y >> shift);
    return ID_RANKS + 3 * shift + word;
}

static void set_rank(node_t *branch, unsigned rank)
{
    branch->rank = (uint8_t)rank;
    if (rank <= ID_RANKS) {
        branch->word = KEY_ID;
        branch->shift = (uint8_t)(rank - 1);
    } else if (rank <= ID_RANKS + POSITION_RANKS) {
        branch->word = (uint8_t)(KEY_Z + (rank - ID_RANKS - 1) % 3);
        branch->shift = (uint8_t)((rank - ID_RANKS - 1) / 3);
    } else {
        branch->word = KEY_LAYER;
        branch->shift = (uint8_t)(rank - ID_RANKS - POSITION_RANKS - 1);
    }
}

/* ---- Memory ---- */

static size_t table_bytes(uint32_t pairs)
{
    return (1 + (size_t)pairs * PAIR_LINES) * LINE_BYTES;
}

/* realloc can move a large table without a copy, but knows nothing of cache lines. */
static void resize_private(tree_t *tree, size_t kept_bytes, size_t bytes)
{
    size_t had_lead = tree->table ? (size_t)((uint8_t *)tree->table - tree->memory.at) : 0;
    tree->memory.at = must_realloc(tree->memory.at, bytes + LINE_BYTES, 1);
    tree->memory.room = bytes;
    size_t lead = -(uintptr_t)tree->memory.at % LINE_BYTES;
    if (lead != had_lead)
        memmove(tree->memory.at + lead, tree->memory.at + had_lead, kept_bytes);
    tree->table = (tree_table_t *)(tree->memory.at + lead);
    prefer_huge_pages(tree->table, 0, kept_bytes);
}

/* Pointers to nodes do not last through this. */
static void make_room(tree_t *tree, size_t kept_bytes, size_t bytes)
{
    if (tree->segment) {
        zone_shm_grow(&tree->tables->arena.shm, tree->segment, bytes);
        segment_drop_retired(tree->segment);
        tree->table = (tree_table_t *)tree->segment->at;
    } else if (bytes > tree->memory.room) {
        resize_private(tree, kept_bytes, bytes + bytes / 2);
    }
}

static void give_back_room(tree_t *tree)
{
    size_t bytes = table_bytes(tree->table->pairs);
    if (tree->segment)
        segment_shrink(tree->segment, bytes);
    else
        resize_private(tree, bytes, bytes);
}

static void give_pair(tree_t *tree, link_t branch, link_t leaf)
{
    *node_at(tree, leaf) = (node_t){.children = {tree->table->free_leaf, branch}};
    tree->table->free_leaf = leaf;
    tree->table->free_pairs++;
}

/* Returns an empty leaf. Pointers to nodes do not last through this. */
static link_t take_pair(tree_t *tree, link_t *branch)
{
    if (!tree->table->free_leaf) {
        uint32_t pair = tree->table->pairs++;
        make_room(tree, table_bytes(pair), table_bytes(pair + 1));
        give_pair(tree, leaf_of_pair(pair) - 1, leaf_of_pair(pair));
    }
    link_t leaf = tree->table->free_leaf;
    *branch = node_at(tree, leaf)->children[1];
    tree->table->free_leaf = node_at(tree, leaf)->children[0];
    tree->table->free_pairs--;
    *node_at(tree, leaf) = (node_t){.weight = -1};
    return leaf;
}

static void make_empty(tree_t *tree)
{
    link_t unused = 0;
    *tree->table = (tree_table_t){0};
    link_t root = take_pair(tree, &unused);
    tree->table->root = root;
}

void tree_open(tree_t *tree, const tables_t *tables, segment_t *segment)
{
    tree->tables = tables;
    tree->segment = segment;
    VEC_FREE(&tree->places);
    make_room(tree, 0, table_bytes(1));
    make_empty(tree);
    give_back_room(tree);
}

void tree_fit(tree_t *tree, size_t rows)
{
    if (rows >= tree->places.count)
        return;
    tree->places.at = must_realloc(tree->places.at, rows + 1, sizeof *tree->places.at);
    tree->places.count = tree->places.room = rows;
}

/* ---- Bounds ---- */

static inline bool extent_holds(const extent_t *extent, point_t at)
{
    return at.x >= extent->min.x && at.x <= extent->max.x && at.y >= extent->min.y && at.y <= extent->max.y &&
           at.z >= extent->min.z && at.z <= extent->max.z;
}

static inline void extent_include(extent_t *extent, point_t min, point_t max)
{
    extent->min = (point_t){MIN(extent->min.x, min.x), MIN(extent->min.y, min.y), MIN(extent->min.z, min.z)};
    extent->max = (point_t){MAX(extent->max.x, max.x), MAX(extent->max.y, max.y), MAX(extent->max.z, max.z)};
}

/* Makes the node, and those above it, bound the member too. */
static inline void widen(tree_t *tree, link_t link, const member_t *member)
{
    while (link) {
        node_t *node = node_at(tree, link);
        if (node->weight >= member->weight && extent_holds(&node->extent, member->position))
            return;
        node->weight = MAX(node->weight, member->weight);
        extent_include(&node->extent, member->position, member->position);
        link = node->parent;
    }
}

/* Makes the branch, and those above it, bound no more than their children do. */
static void tighten(tree_t *tree, link_t link)
{
    while (link) {
        node_t *branch = node_at(tree, link);
        const node_t *low = node_at(tree, branch->children[0]);
        const node_t *high = node_at(tree, branch->children[1]);
        extent_t extent = low->extent;
        extent_include(&extent, high->extent.min, high->extent.max);
        int32_t weight = MAX(low->weight, high->weight);
        if (weight == branch->weight && memcmp(&extent, &branch->extent, sizeof extent) == 0)
            return;
        branch->extent = extent;
        branch->weight = weight;
        link = branch->parent;
    }
}

/* After a member has gone from the leaf, or lost weight. */
static void weigh_again(tree_t *tree, node_t *leaf)
{
    int32_t weight = -1;
    for (unsigned used = leaf->used; used && weight < leaf->weight; used &= used - 1)
        weight = MAX(weight, leaf->members[__builtin_ctz(used)].weight);
    if (weight >= leaf->weight)
        return;
    leaf->weight = weight;
    tighten(tree, leaf->parent);
}

/* ---- Members ---- */

/* The leaf has room. It is bounded anew, but not those above it. */
static void add_to_leaf(tree_t *tree, link_t link, row_t row, const member_t *member)
{
    node_t *leaf = node_at(tree, link);
    unsigned index = (unsigned)__builtin_ctz(~(unsigned)leaf->used);
    if (!leaf->used)
        leaf->extent = (extent_t){member->position, member->position};
    extent_include(&leaf->extent, member->position, member->position);
    leaf->weight = MAX(leaf->weight, member->weight);
    leaf->used |= (uint16_t)(1U << index);
    leaf->members[index] = *member;
    tree->places.at[row] = link / PAIR_LINES << INDEX_BITS | (index + 1);
}

static row_t row_of_member(const tree_t *tree, const member_t *member)
{
    return tree->tables->row_of.at[member->slot];
}

/* `heir` takes the place of `link` below its parent. */
static void succeed(tree_t *tree, link_t link, link_t heir)
{
    link_t parent = node_at(tree, heir)->parent = node_at(tree, link)->parent;
    link_t *children = node_at(tree, parent)->children;
    *(parent ? &children[children[1] == link] : &tree->table->root) = heir;
}

/* Puts a branch above the node, with a new leaf for the member on its other side. Returns that leaf. */
static link_t fork_above(tree_t *tree, link_t link, unsigned rank, row_t row, const member_t *member)
{
    link_t above = 0;
    link_t leaf = take_pair(tree, &above);
    node_t *branch = node_at(tree, above);
    *branch = (node_t){.weight = INT32_MIN, .id = member->id, .layer = member->layer};
    set_rank(branch, rank);
    succeed(tree, link, above);
    tree_key_t key = key_of(member);
    branch->children[side_of(branch, &key)] = leaf;
    branch->children[!side_of(branch, &key)] = link;
    node_at(tree, leaf)->parent = node_at(tree, link)->parent = above;
    add_to_leaf(tree, leaf, row, member);
    return leaf;
}

static void split(tree_t *tree, link_t link, row_t row, const member_t *member)
{
    member_t members[LEAF_MEMBERS];
    memcpy(members, node_at(tree, link)->members, sizeof members);
    unsigned rank = 0;
    for (unsigned i = 0; i < LEAF_MEMBERS; i++) {
        unsigned own = difference(member, &members[i]);
        rank = MAX(rank, own);
    }
    assert(rank); /* at most two members have one id: an entity, and the one that replaces it */
    link_t fresh = fork_above(tree, link, rank, row, member);
    node_at(tree, link)->used = 0;
    node_at(tree, link)->weight = -1;
    for (unsigned i = 0; i < LEAF_MEMBERS; i++)
        add_to_leaf(tree, difference(member, &members[i]) == rank ? link : fresh, row_of_member(tree, &members[i]),
                    &members[i]);
    tighten(tree, node_at(tree, link)->parent);
}

/* The way from the root to the member's place leads through `link`. */
static void insert(tree_t *tree, link_t link, row_t row, const member_t *member)
{
    tree_key_t key = key_of(member);
    const node_t *node = node_at(tree, link);
    for (; node->rank; node = node_at(tree, link)) {
        link = node->children[side_of(node, &key)];
        COUNT_STEPS(1);
    }
    unsigned rank = node->used ? difference(member, &node->members[__builtin_ctz(node->used)]) : 0;
    for (; node->parent && node_at(tree, node->parent)->rank < rank; node = node_at(tree, link))
        link = node->parent;
    tree->table->members++;
    if (node->rank) {
        link_t leaf = fork_above(tree, link, rank, row, member);
        tighten(tree, node_at(tree, leaf)->parent);
    } else if (node->used == FULL_LEAF) {
        split(tree, link, row, member);
    } else {
        add_to_leaf(tree, link, row, member);
        widen(tree, node->parent, member);
    }
}

/* A leaf goes when it is empty, or when it and its sibling would fill no more than half of one. */
static void merge_if_sparse(tree_t *tree, link_t link)
{
    const node_t *leaf = node_at(tree, link);
    link_t parent = leaf->parent;
    const link_t *children = node_at(tree, parent)->children;
    link_t heir = children[children[0] == link];
    const node_t *sibling = node_at(tree, heir);
    if (leaf->used &&
        (sibling->rank || __builtin_popcount((unsigned)leaf->used << 16 | sibling->used) > LEAF_MEMBERS / 2))
        return;
    for (unsigned used = leaf->used; used; used &= used - 1) {
        const member_t *member = &leaf->members[__builtin_ctz(used)];
        add_to_leaf(tree, heir, row_of_member(tree, member), member);
    }
    succeed(tree, parent, heir);
    give_pair(tree, parent, link);
    tighten(tree, sibling->parent);
}

static void take_out(tree_t *tree, row_t row)
{
    link_t link = leaf_at(tree->places.at[row]);
    node_t *leaf = node_at(tree, link);
    leaf->used &= (uint16_t) ~(1U << index_at(tree->places.at[row]));
    tree->places.at[row] = 0;
    tree->table->members--;
    weigh_again(tree, leaf);
    if (leaf->parent)
        merge_if_sparse(tree, link);
}

void tree_list_rows(const tree_t *tree, rows_t *rows)
{
    rows->count = 0;
    for (uint32_t pair = 0; pair < tree->table->pairs; pair++) {
        const node_t *leaf = node_at(tree, leaf_of_pair(pair));
        for (unsigned used = leaf->used; used; used &= used - 1)
            *VEC_ADD(rows) = row_of_member(tree, &leaf->members[__builtin_ctz(used)]);
    }
    COUNT_STEPS(tree->table->members);
}

/* Builds it again in the first of its memory, and gives back the rest. */
static void compact(tree_t *tree)
{
    VEC(member_t) members = {0};
    for (uint32_t pair = 0; pair < tree->table->pairs; pair++) {
        const node_t *leaf = node_at(tree, leaf_of_pair(pair));
        for (unsigned used = leaf->used; used; used &= used - 1)
            *VEC_ADD(&members) = leaf->members[__builtin_ctz(used)];
    }
    make_empty(tree);
    for (size_t i = 0; i < members.count; i++) {
        insert(tree, tree->table->root, row_of_member(tree, &members.at[i]), &members.at[i]);
        zone_shm_heartbeat(&tree->tables->arena.shm);
    }
    VEC_FREE(&members);
    give_back_room(tree);
}

void tree_remove_member(tree_t *tree, row_t row)
{
    take_out(tree, row);
    if (tree->table->free_pairs > MAX(tree->table->pairs / 8 * 7, SPARE_PAIRS))
        compact(tree);
}

static inline member_t *member_at(const tree_t *tree, uint32_t place)
{
    return &node_at(tree, leaf_at(place))->members[index_at(place)];
}

void tree_set_weight(tree_t *tree, row_t row, int32_t weight)
{
    link_t link = leaf_at(tree->places.at[row]);
    member_t *member = member_at(tree, tree->places.at[row]);
    member->weight = weight;
    widen(tree, link, member);
    weigh_again(tree, node_at(tree, link));
}

/* One that leaves its leaf seldom goes far, so its way down starts at the lowest branch that holds both places. That
 * must be above its parent, which may go with the leaf. */
static void put_far(tree_t *tree, row_t row, const member_t *member)
{
    link_t start = 0;
    VEC_FIT_ZEROED(&tree->places, MAX(tree->tables->row_room, row + 1U));
    if (tree->places.at[row]) {
        member_t *was = member_at(tree, tree->places.at[row]);
        link_t parent = node_at(tree, leaf_at(tree->places.at[row]))->parent;
        unsigned rank = difference(member, was);
        if (!parent || rank < node_at(tree, parent)->rank) {
            *was = *member;
            tree_set_weight(tree, row, member->weight);
            return;
        }
        start = node_at(tree, parent)->parent;
        while (start && node_at(tree, start)->rank < rank)
            start = node_at(tree, start)->parent;
        take_out(tree, row);
    }
    insert(tree, start ? start : tree->table->root, row, member);
}

ALWAYS_INLINE bool tree_put_in_place(tree_t *tree, row_t row, const member_t *member)
{
    if (!tree_has(tree, row))
        return false;
    member_t *was = member_at(tree, tree->places.at[row]);
    if (was->layer != member->layer || was->weight != member->weight ||
        !extent_holds(&node_at(tree, leaf_at(tree->places.at[row]))->extent, member->position))
        return false;
    was->position = member->position;
    return true;
}

ALWAYS_INLINE void tree_put(tree_t *tree, row_t row, const member_t *member)
{
    if (!tree_put_in_place(tree, row, member))
        put_far(tree, row, member);
}

ALWAYS_INLINE void tree_prefetch(const tree_t *tree, row_t row)
{
    if (!tree_has(tree, row))
        return;
    prefetch(node_at(tree, leaf_at(tree->places.at[row])));
    prefetch(member_at(tree, tree->places.at[row]));
}

void tree_prefetch_branches(const tree_table_t *table, size_t walks)
{
    for (uint32_t pair = 0; walks >= table->pairs / 8 && pair < table->pairs; pair++)
        prefetch(tree_node(table, leaf_of_pair(pair) - 1));
}
