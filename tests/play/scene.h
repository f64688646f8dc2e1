/* The whole world between two ticks, copied from a dump, and one tick as a client saw it. */
#ifndef TESTS_PLAY_SCENE_H
#define TESTS_PLAY_SCENE_H

#include "common/base/vec.h"
#include "common/model/entity_fields.h"
#include "tests/play/script.h"
#include "tools/support/text/command_text.h"

#include <stdio.h>

/* Where a game that follows `leg` events has an NPC, in hundredths. */
typedef struct {
    double at[3], to[3], speed;
    bool has_begun;
} play_drawing_t;

typedef struct {
    uint64_t ability, ready_at; /* UINT64_MAX once it is spent */
} play_timer_t;

/* All that `lasts=fight` puts back. */
typedef struct {
    const template_t *template; /* NULL if it is not known */
    uint64_t max_hp, level, speed, threat_mult;
    int faction;
    bool hidden;
} play_form_t;

typedef struct {
    agro_entity_t is; /* its pointers are NULL */
    const template_t *template;
    int faction; /* NAME_UNKNOWN for one that only a command has named */
    bool is_on_map;
    const play_grid_t *grid; /* NULL in open space and on the 3D map */
    VEC(agro_entry_t) hates;
    VEC(uint64_t) hated_by;
    const ability_t *casting; /* or NULL */
    play_timer_t timers[TEMPLATE_ABILITIES_MAX];
    agro_redirect_t redirects[REDIRECTS_MAX];
    unsigned __int128 credit; /* over all attackers */
    uint64_t rest;            /* a digest of the names, and of the lists but for the two above */
    /* Set by the checks: its fight began in the lull, unprovoked, and is with players only, who then stand still. */
    bool chose_its_fight;
    VEC(uint64_t) owners; /* those of its entries that were listed as a pet's owner */
    play_form_t lasting_form;
    tick_t worn_for; /* 1 + the ticks that count since its first unanswered blow, or 0 */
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

/* What the properties are about. They count each, so that a test can tell that they had something to judge. */
/* clang-format off */
#define PLAY_CASES(X) \
    X(corners) X(steps_to_ground) X(hill_steps) X(detours_home) X(swings) X(notices) X(calls) X(no_paths) X(wanders) \
    X(flights) X(arrivals) X(legs) X(opens) \
    X(impatient) X(kited) X(worn_out) X(casting) X(cast) X(ally_healed) X(became) X(put_back) X(pulses) X(shares) \
    X(pick_target) X(pick_second) X(pick_random) X(pick_random_other) X(pick_nearest) X(pick_farthest) X(pick_self) \
    X(pick_weakest_ally) \
    X(cut_ordered) X(cut_controlled) X(cut_fleeing) X(cut_lost) X(cut_out_of_range) X(cut_out_of_sight) X(cut_dead) \
    X(cut_homing) X(cut_vanished) X(cut_sanctuary) X(cut_despawned)
/* clang-format on */
#define AS_PLAY_CASE(name) PLAY_CASE_##name,
enum { PLAY_CASES(AS_PLAY_CASE) PLAY_CASE_COUNT };

typedef struct {
    tick_t tick;
    bool in_lull;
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

/* Whether it died, turned home or was replaced in this tick. With homing=none, no event says that outright. */
bool play_was_reset(const play_turn_t *turn, uint64_t id);

/* Whether an ability gave it a template in this tick. */
bool play_has_become(const play_turn_t *turn, uint64_t id);

/* How often `update`, an ability or a fight's end may have given it a template in this tick. */
unsigned play_template_changes(const play_turn_t *turn, uint64_t id);

/* The ability of a `casting`, `cast` or `interrupted`; NULL for any other event. */
const ability_t *play_ability(const play_turn_t *turn, const agro_event_t *event);

/* How far that speed takes an actor of the last dump in this tick, under the slow that it had. */
double play_travel(const play_turn_t *turn, const play_actor_t *was, uint32_t speed);

/* Records a fault, unless the turn has one. Returns false. */
bool play_fault(play_turn_t *turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
