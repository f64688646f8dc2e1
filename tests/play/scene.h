/* The whole world between two ticks, copied from a dump, and one tick as a client saw it. */
#ifndef TESTS_PLAY_SCENE_H
#define TESTS_PLAY_SCENE_H

#include "common/base/vec.h"
#include "tools/support/text/command_text.h"

#include <stdio.h>

typedef struct {
    agro_entity_t is; /* its pointers are NULL */
    const template_t *template;
    int faction; /* NAME_UNKNOWN for one that only a command has named */
    VEC(agro_entry_t) hates;
    VEC(uint64_t) hated_by;
    unsigned __int128 credit; /* over all attackers */
    uint64_t rest;            /* a digest of the faction, the cooldowns and each attacker's credit */
    /* Set by the checks: its fight began in the lull, unprovoked, and is with players only, who then stand still. */
    bool chose_its_fight;
} play_actor_t;

typedef VEC(play_actor_t) play_scene_t;

void play_scene_add(play_scene_t *scene, const agro_entity_t *entity, const settings_t *settings);

/* By id, which the next two need. */
void play_scene_sort(play_scene_t *scene);
play_actor_t *play_scene_find(const play_scene_t *scene, uint64_t id);

/* A line for each entity and each entry. */
void play_scene_print(const play_scene_t *scene, FILE *out);

void play_scene_free(play_scene_t *scene);

/* NULL if the actor, which may be NULL, does not list that id. */
const agro_entry_t *play_entry(const play_actor_t *actor, uint64_t id);

enum { PLAY_FAULT_BYTES = 1024 };

typedef struct {
    tick_t tick;
    bool in_lull;
    const settings_t *settings;
    play_scene_t before, after;
    VEC(text_command_t) commands; /* a refused one has OP_NONE */
    VEC(agro_event_t) events;     /* by id, then as they happened */
    char fault[PLAY_FAULT_BYTES]; /* the first one found, as "property: details" */
} play_turn_t;

/* Records a fault, unless the turn has one. Returns false. */
bool play_fault(play_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
