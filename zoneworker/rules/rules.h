/* The game's rules, as the worker calls them. Each call changes one entity, and may send messages to others. */
#ifndef ZONEWORKER_RULES_RULES_H
#define ZONEWORKER_RULES_RULES_H

#include "zoneworker/tables/world.h"

/* Arrive, in a tick with new settings: takes up the changes to the entity's template. */
void rules_retune(world_t *world, const entity_t *entity, const inherited_t *was);

/* Arrive: runs out the entity's timers. Call it at most once a tick; it does nothing if none is due. */
void rules_timers(world_t *world, const entity_t *entity);
tick_t rules_next_timer(const world_t *world, const entity_t *entity);

/* Applies a command, or reports why it is refused. */
void rules_command(world_t *world, const command_t *command);

/* Applies a message to one receiver; or, if its kind names none, to all that this zone holds. */
void rules_receive(world_t *world, const entity_t *entity, const message_t *message);
void rules_hear(world_t *world, const message_t *message);

/* Think. Noticing happens only in some ticks, and comes first. */
bool rules_is_notice_tick(const world_t *world);
tick_t rules_next_notice_tick(const world_t *world);
void rules_notice(world_t *world, const entity_t *npc);

/* Returns the tick by which it must think again, even if neither it nor its target changes. Thinking more often than
 * that changes nothing. */
tick_t rules_think(world_t *world, const entity_t *entity);

/* A guess, for prefetching. Most thoughts are one step of a chase, which needs only the target's view. */
bool rules_thought_needs_list(const world_t *world, const entity_t *entity);

/* Leave, in this order. */
void rules_clear(world_t *world, const entity_t *entity);
void rules_give_up_if_alone(world_t *world, const entity_t *entity);
void rules_update_combat_flag(world_t *world, const entity_t *entity);

#endif
