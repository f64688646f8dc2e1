/* Moving many entities at once, for less than entity_set_position would take for each. */
#ifndef ZONEWORKER_STATE_MOVES_H
#define ZONEWORKER_STATE_MOVES_H

#include "zoneworker/state/tables.h"

enum { MOVES_AT_ONCE = 64 };

static inline move_t move_of(const entity_t *entity, row_t row, point_t to)
{
    return (move_t){row, entity->slot, to, entity->faction, entity->hater_count > 0};
}

/* Room for that many moves. */
move_t *moves_reserve(tables_t *tables, size_t most);

/* Makes the first `count` of those. None is of an idle NPC, or to where the entity already stands. */
void moves_make(tables_t *tables, size_t count);

#endif
