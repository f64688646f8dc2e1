/* An index of rows by layer and position. It is derived from the rows, so it needs no undo. One worker writes it; if
 * it is in shared memory, others may search it between two barriers. Its memory follows the number of its members. */
#ifndef ZONEWORKER_INDEX_TREE_H
#define ZONEWORKER_INDEX_TREE_H

#include "zoneworker/index/tree_layout.h"
#include "zoneworker/state/tables.h"

typedef struct {
    tree_table_t *table;
    const tables_t *tables;
    segment_t *segment;   /* NULL in private memory */
    VEC(uint8_t) memory;  /* otherwise */
    VEC(uint32_t) places; /* by row: its leaf and its index there, or 0 */
} tree_t;

/* Empties it too. `tree` is zeroed, or has been open. */
void tree_open(tree_t *tree, const tables_t *tables, segment_t *segment);
/* No member has a row from `rows` on. */
void tree_fit(tree_t *tree, size_t rows);

/* Adds the row, or changes it. Its id and slot stay the same until it is removed. */
void tree_put(tree_t *tree, row_t row, const member_t *member);
/* The same if that changes no node, as most moves do not. Otherwise it does nothing, and returns false. */
bool tree_put_in_place(tree_t *tree, row_t row, const member_t *member);
void tree_set_weight(tree_t *tree, row_t row, int32_t weight);
void tree_remove_member(tree_t *tree, row_t row);

static inline bool tree_has(const tree_t *tree, row_t row)
{
    return row < tree->places.count && tree->places.at[row];
}

/* What tree_has will read. */
static inline void tree_prefetch_place(const tree_t *tree, row_t row)
{
    prefetch_offset(tree->places.at, row * sizeof *tree->places.at);
}

static inline void tree_remove(tree_t *tree, row_t row)
{
    if (tree_has(tree, row))
        tree_remove_member(tree, row);
}

/* Replaces the contents of `rows`. Neighbours come together. */
void tree_list_rows(const tree_t *tree, rows_t *rows);

/* For a tree_put that will come soon. */
void tree_prefetch(const tree_t *tree, row_t row);

/* Before `walks` searches or moves from leaf to leaf, each of which would wait for one branch after another. If they
 * are many, it is cheaper to fetch all the branches first. */
void tree_prefetch_branches(const tree_table_t *table, size_t walks);

#endif
