/* Describing entities as the protocol's Entities. */
#ifndef ZONEWORKER_DUMP_H
#define ZONEWORKER_DUMP_H

#include "zoneworker/state/zone.h"

/* A zeroed one is empty. */
typedef struct {
    VEC(uint8_t) packed; /* one Entities message */

    /* Scratch. */
    slots_t order;
    VEC(Agro__Entry) entries;
    VEC(Agro__Credit) credits;
    VEC(Agro__Entry *) entry_pointers;
    VEC(Agro__Credit *) credit_pointers;
    VEC(uint64_t) haters;
} dump_t;

void dump_add(dump_t *dump, const zone_t *zone, const entity_t *entity);
void dump_free(dump_t *dump);

/* Where a moving NPC is bound, and how fast; 0 if it stands. One that flees has no goal. */
uint32_t dump_speed_and_goal(const zone_t *zone, const entity_t *npc, point_t *goal);

/* As players see it: a player is in the state `combat` by its flag. */
static inline state_t dump_state(const entity_t *entity)
{
    bool is_player_in_combat = (entity->flags & (IS_PLAYER | IS_IN_COMBAT)) == (IS_PLAYER | IS_IN_COMBAT);
    return is_player_in_combat ? STATE_COMBAT : entity->state;
}

#endif
