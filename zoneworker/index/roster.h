/* Whom a `clear` can cover: the zone's players, and those in each instance. Outside instances it takes a bit a row. */
#ifndef ZONEWORKER_INDEX_ROSTER_H
#define ZONEWORKER_INDEX_ROSTER_H

#include "zoneworker/index/tree.h"

typedef struct {
    rowset_t players, outside; /* the second are in instance 0 */
    tree_t inside;             /* the rest, by instance, all on one spot */
} roster_t;

/* As for the tree. */
void roster_open(roster_t *roster, const tables_t *tables);
void roster_fit(roster_t *roster, size_t rows);

void roster_enter(roster_t *roster, const entity_t *entity);
void roster_leave(roster_t *roster, row_t row);

/* Both replace the contents of `rows`. The second may list some of other instances too. */
void roster_list_players(const roster_t *roster, rows_t *rows);
void roster_list_instance(const roster_t *roster, uint64_t instance, rows_t *rows);

#endif
