/* The game's rules, as a tick calls them. Each call changes one entity, and may send messages to others. */
#ifndef ZONEWORKER_RULES_RULES_H
#define ZONEWORKER_RULES_RULES_H

#include "zoneworker/rules/command.h"

/* Each command has a rule named for it, such as command_damage, which gets the entity that its `id` names. It returns
 * why the command is refused, having changed nothing, or else REASON_NONE. That of a spawn gets a row with only an id
 * and a slot, and that of a clear gets each entity that it covers. */
typedef reason_t command_rule_t(zone_t *zone, const entity_t *entity, const command_t *command);
#define AS_COMMAND_RULE(NAME, name, ...) command_rule_t command_##name;
COMMANDS(AS_COMMAND_RULE)

/* So has each message, such as message_swing. */
typedef void message_rule_t(zone_t *zone, const entity_t *receiver, const message_t *message);
typedef void broadcast_rule_t(zone_t *zone, const message_t *message);
#define AS_MESSAGE_RULE(NAME, name) message_rule_t message_##name;
#define AS_BROADCAST_RULE(NAME, name) broadcast_rule_t message_##name;
MESSAGES(AS_MESSAGE_RULE)
BROADCASTS(AS_BROADCAST_RULE)

/* Arrive, in a tick with new settings: takes up the changes to the entity's template. */
void rules_retune(zone_t *zone, const entity_t *entity, const inherited_t *was);

/* Arrive: runs out the entity's timers. Call it at most once a tick; it does nothing if none is due. */
void rules_timers(zone_t *zone, const entity_t *entity);
tick_t rules_next_timer(const zone_t *zone, const entity_t *entity);

/* Arrive: a spawn is about to take this entity's id. */
void rules_replace(zone_t *zone, const entity_t *entity);

/* Think. Noticing happens only in some ticks, and comes first. */
bool rules_is_notice_tick(const zone_t *zone);
tick_t rules_next_notice_tick(const zone_t *zone);
void rules_notice(zone_t *zone, const entity_t *npc);

/* How far away an enemy can be, for an idle NPC to fight it unprovoked; -1 if it can fight nobody. The indexes pass
 * over those beyond it, so it must never be too small. */
int32_t rules_idle_range(const zone_t *zone, const entity_t *npc);

/* Whether all that an NPC has to do, until it changes or its next thought is due, is to follow its target. */
typedef enum { PURSUIT_NONE, PURSUIT_STANDS, PURSUIT_WALKS } pursuit_t;

typedef struct {
    tick_t next; /* by when it must think again, even if neither it nor its target changes */
    pursuit_t pursuit;
} thought_t;

/* Thinking more often than it asks changes nothing. One that walks must think or pursue in the next tick. */
thought_t rules_think(zone_t *zone, const entity_t *entity);

/* In this tick; if not, those in pursuit must think. */
bool rules_allow_pursuit(const zone_t *zone);

/* What pursuit needs of a template, worked out once for a run of NPCs that share it. A zeroed one is ready, and is good
 * for one tick. */
typedef struct {
    uint32_t known; /* 1 + the template */
    uint32_t reach;
    int64_t travel;
    uint64_t reach_squared, leash_squared;
    tick_t never_swings; /* TICK_NEVER or 0 */
} pace_t;

typedef struct {
    point_t to;
    bool is_there;   /* otherwise it walks on in the next tick */
    tick_t swing_at; /* when it must think, beside what its last thought asked for */
} chase_step_t;

/* For one in pursuit, this finds the step that rules_think would take, at a small part of the cost. It changes nothing.
 * Returns false if the NPC must think instead. */
bool rules_pursue(const zone_t *zone, const entity_t *npc, pace_t *pace, chase_step_t *step);

/* After a change: whether it has nothing to think about, and whether it is a wanderer that a player must wake. */
bool rules_may_rest(const zone_t *zone, const entity_t *entity);
bool rules_waits_for_player(const zone_t *zone, const entity_t *entity);

/* Leave, in this order. */
void rules_give_up_if_alone(zone_t *zone, const entity_t *entity);
void rules_update_combat_flag(zone_t *zone, const entity_t *entity);

#endif
