/* Moving an NPC: in a straight line in open space, and by the shortest path on a map. */
#ifndef ZONEWORKER_RULES_WALK_H
#define ZONEWORKER_RULES_WALK_H

#include "zoneworker/rules/reach.h"

typedef enum { WALK_GOES_ON, WALK_ARRIVED, WALK_NO_PATH } walk_result_t;

/* One tick's walking, which may lead to several places in turn. */
typedef struct {
    uint32_t speed;
    int64_t travel; /* what is left of it */
    point_t start;
    point_t aim; /* where its present straight line ends */
} stride_t;

static inline int64_t travel_in_a_tick(const zone_t *zone, uint32_t speed)
{
    return (int64_t)(speed * (uint64_t)zone->settings->tick_us / SECOND_US);
}

static inline stride_t stride_begin(const zone_t *zone, const entity_t *npc, uint32_t speed)
{
    speed = paced(zone, npc, speed);
    return (stride_t){speed, travel_in_a_tick(zone, speed), npc->position, npc->position};
}

/* Toward a place from which it can strike the other. It may arrive at one from which it cannot, if a wall is in the
 * way. */
walk_result_t stride_at(zone_t *zone, const entity_t *npc, stride_t *stride, slot_t slot);

/* Toward a place, or the nearest ground to it, by a path of at most `limit`. */
walk_result_t stride_to(zone_t *zone, const entity_t *npc, stride_t *stride, point_t place, uint64_t limit);

/* Where such a walk ends on a map. */
approach_t walk_approach(const zone_t *zone, const ground_t *ground, const entity_t *npc, point_t place);

/* As straight away from a place as the walls allow. With no place to run from it takes `otherwise`. */
void stride_away(zone_t *zone, const entity_t *npc, stride_t *stride, point_t place, heading_t otherwise);

void stride_end(zone_t *zone, const entity_t *npc, const stride_t *stride);

/* Whether there is ground at that very place, and a path to it of at most `limit`. True in open space. */
bool walk_is_possible(const zone_t *zone, const entity_t *npc, point_t place, uint64_t limit);

/* The next turn of its path, if it is on its way to one; or else `goal`. */
point_t walk_next_turn(const zone_t *zone, const entity_t *npc, point_t goal);

/* Its next step searches afresh, even for a goal that is near the last. */
void walk_forget_turn(zone_t *zone, const entity_t *npc);

/* Puts an entity somewhere at once. */
void walk_jump(zone_t *zone, const entity_t *entity, point_t place);

#endif
