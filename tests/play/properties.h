/* What must hold in any play. Each check leaves the first breach in turn->fault. */
#ifndef TESTS_PLAY_PROPERTIES_H
#define TESTS_PLAY_PROPERTIES_H

#include "tests/play/scene.h"
#include "tests/play/script.h"

#include <inttypes.h>

/* The world after the tick, taken alone. The other checks rely on it having passed. */
void play_check_world(play_turn_t *turn);

/* What changed in the tick, against its commands and events. */
void play_check_changes(play_turn_t *turn);

/* What should have happened in the tick. */
void play_check_liveness(play_turn_t *turn);

/* Walking, sight and legs. */
void play_check_ground(play_turn_t *turn);

/* Casts, their picks and their timers. */
void play_check_abilities(play_turn_t *turn);

/* Patience, and what must end with a fight. */
void play_check_fairness(play_turn_t *turn);

/* Adds commands at script->closing_at after which nobody can be noticed, and no fight is endless by the game's own
 * choice. */
void play_add_closing(play_script_t *script, const play_scene_t *scene);

/* After the closing, the world is at rest within this many ticks of the last blow. */
tick_t play_rest_bound(const settings_t *settings);

/* The first entity that is in combat or not yet home, or NULL. */
const play_actor_t *play_restless(const play_scene_t *scene);

/* Whether two entities' positions, or the first one's home and the second's position, are within a radius. */
bool play_within(const agro_entity_t *a, const agro_entity_t *b, uint64_t radius);
bool play_near_home(const agro_entity_t *a, const agro_entity_t *b, uint64_t radius);

/* For the checks' own use, with `turn` in scope. */
#define MEETS(name) (turn->cases[PLAY_CASE_##name]++)
#define REQUIRE(condition, property, id, other)                                                                        \
    ((condition) ? true                                                                                                \
                 : play_fault(turn, "%s: id=%" PRIu64 " other=%" PRIu64, property, (uint64_t)(id), (uint64_t)(other)))

#endif
