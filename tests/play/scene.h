/* The whole world between two ticks, copied from a dump, and one tick as a client saw it. */
#ifndef TESTS_PLAY_SCENE_H
#define TESTS_PLAY_SCENE_H

#include "common/base/vec.h"
#include "tests/play/script.h"
#include "tools/support/text/command_text.h"

#include <stdio.h>

/* Where a game that follows `leg` events has an NPC, in hundredths. */
typedef struct {
    double at[3], to[3], speed;
    bool has_begun;
} play_drawing_t;

typedef struct {
    agro_entity_t is; /* its pointers are NULL */
    const template_t *template;
    int faction; /* NAME_UNKNOWN for one that only a command has named */
    bool is_on_map;
    const play_grid_t *grid; /* NULL in open space and on the 3D map */
    VEC(agro_entry_t) hates;
    VEC(uint64_t) hated_by;
    unsigned __int128 credit; /* over all attackers */
    uint64_t rest;            /* a digest of the names, the cooldowns and each attacker's credit */
    /* Set by the checks: its fight began in the lull, unprovoked, and is with players only, who then stand still. */
    bool chose_its_fight;
    VEC(uint64_t) owners; /* those of its entries that were listed as a pet's owner */
    play_drawing_t drawing;
} play_actor_t;

static inline point_t play_place(const play_actor_t *actor)
{
    return (point_t){actor->is.x, actor->is.y, actor->is.z};
}

typedef VEC(play_actor_t) play_scene_t;

void play_scene_add(play_scene_t *scene, const agro_entity_t *entity, const settings_t *settings,
                    const play_grid_t *grids);

/* By id, which the next two need. */
void play_scene_sort(play_scene_t *scene);
play_actor_t *play_scene_find(const play_scene_t *scene, uint64_t id);

/* A line for each entity and each entry. */
void play_scene_print(const play_scene_t *scene, FILE *out);

void play_scene_free(play_scene_t *scene);

/* NULL if the actor, which may be NULL, does not list that id. */
const agro_entry_t *play_entry(const play_actor_t *actor, uint64_t id);

enum { PLAY_FAULT_BYTES = 1024 };

/* What the ground's properties are about. They count each, so that a test can tell that they had something to judge. */
/* clang-format off */
#define PLAY_CASES(X) \
    X(corners) X(steps_to_ground) X(hill_steps) X(detours_home) X(swings) X(notices) X(calls) X(no_paths) X(wanders) \
    X(flights) X(arrivals) X(legs) X(opens)
/* clang-format on */
#define AS_PLAY_CASE(name) PLAY_CASE_##name,
enum { PLAY_CASES(AS_PLAY_CASE) PLAY_CASE_COUNT };

typedef struct {
    tick_t tick;
    bool in_lull, has_legs;
    uint64_t *cases; /* PLAY_CASE_COUNT of them */
    const settings_t *settings;
    play_scene_t before, after;
    VEC(text_command_t) commands; /* a refused one has OP_NONE */
    VEC(agro_event_t) events;     /* by id, then as they happened */
    char fault[PLAY_FAULT_BYTES]; /* the first one found, as "property: details" */
} play_turn_t;

#define ANYONE UINT64_C(0)

/* A command of this tick that was not refused. */
const text_command_t *play_find_command(const play_turn_t *turn, op_t op, uint64_t id, uint64_t other);

bool play_has_event(const play_turn_t *turn, agro_event_kind_t kind, uint64_t id);

/* How far that speed takes an actor of the last dump in this tick, under the slow that it had. */
double play_travel(const play_turn_t *turn, const play_actor_t *was, uint32_t speed);

/* Records a fault, unless the turn has one. Returns false. */
bool play_fault(play_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
