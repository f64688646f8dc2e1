/* Workloads: seeded makers of input, a tick at a time. They never hear from the cluster, so their input is the same
 * for every worker count and can be made before the clock starts. */
#ifndef TOOLS_BENCH_WORKLOAD_H
#define TOOLS_BENCH_WORKLOAD_H

#include "common/base/random.h"
#include "common/base/units.h"
#include "common/base/vec.h"
#include "common/ground/shapes.h"
#include "common/model/vocabulary.h"

#include <stdbool.h>

enum {
    TICKS_PER_SECOND = 20,
    UNIT = 100, /* of distance, in the protocol's hundredths */
    FIGHT_NPCS = 4,
    FIGHT_PLAYERS = 5,
    FIGHT_SIZE = FIGHT_NPCS + FIGHT_PLAYERS,
    MOVE_EVERY_TICKS = 4,
    ENDLESS_HP = 2000000000, /* half of it outlasts the longest run's damage, and the other half its heals */
};

typedef enum { ROLE_NPC, ROLE_PLAYER } role_t;

/* One command. Its ids are tidy ones, from 1 in the order that the workload makes its entities: see play_id. */
typedef struct {
    uint32_t id, source;
    int32_t amount; /* for a spawn: its health */
    int32_t max_hp; /* for a spawn */
    int32_t x, y;
    uint16_t instance; /* for a spawn or a move; 0 leaves the option out */
    uint8_t op, role;
} workload_command_t;

typedef VEC(workload_command_t) workload_commands_t;

typedef struct workload workload_t;

/* One run through a workload. */
typedef struct {
    const workload_t *workload;
    uint32_t size; /* as asked for with --npcs */
    unsigned rate_percent;
    bool has_tidy_ids;
    random_t random;
    workload_commands_t spawns;   /* without tidy ids: those of the first `spawning` ticks, in random order */
    unsigned tick;                /* the next one to make */
    workload_commands_t commands; /* of the tick being made */
    /* Set by the workload's `open`. */
    uint32_t npcs, players;
    unsigned spawning;   /* the ticks before this one hold nothing but the first spawns */
    unsigned timed_from; /* the ticks before this one build the world and warm it up */
    void *state;         /* one block, for free() */
} play_t;

typedef struct {
    const char *key, *value;
} npc_setting_t;

struct workload {
    const char *name;
    const char *variant; /* NULL, or which of several workloads with this name it is */
    uint32_t default_size;
    const npc_setting_t *settings; /* of the template `npc`; ends with a NULL key */
    void (*open)(play_t *play);
    void (*make_tick)(play_t *play);
    void (*make_map)(const play_t *play, shapes_t *shapes); /* of instance 0, after `open`; NULL for none */
};

extern const workload_t still_workload, battle_workload, town_workload, wander_workload, corner_workload,
    instances_workload, idle_workload, empty_workload, boss_workload, hated_workload, pile_workload, hidden_workload;

/* As a game's would be: 64 bits with no pattern, unless they are to stay tidy. No two are alike, and only 0 gives 0. */
static inline uint64_t play_id(bool is_tidy, uint32_t id)
{
    return is_tidy ? id : random_mix(id);
}

void play_open(play_t *play, const workload_t *workload, uint32_t size, unsigned rate_percent, bool tidy_ids);
void play_close(play_t *play);

/* The next tick's input, valid until the next call. */
const workload_commands_t *play_next(play_t *play);

/* ---- For workloads ---- */

/* The command stays where it is until the next one is added. */
workload_command_t *play_spawn(play_t *play, uint32_t id, role_t role, point_t at, int32_t hp, int32_t max_hp);
workload_command_t *play_move(play_t *play, uint32_t id, point_t to);

/* Damage or a heal of a random amount from 1 to 100, which is returned. */
int32_t play_act(play_t *play, op_t op, uint32_t source, uint32_t target);

/* Puts this tick's commands in random order. */
void play_shuffle(play_t *play);

/* Fills the array with 0 to count - 1 in random order. */
void play_shuffle_numbers(play_t *play, uint32_t *numbers, uint32_t count);

/* A random point no further than `spread` from the centre on either axis. */
point_t play_near(play_t *play, point_t centre, int32_t spread);

/* The ticks over which to spawn this many entities: as in a game, they do not all come at once. */
unsigned spawn_ticks(uint32_t entities);

/* The side of the smallest square grid that has this many cells. */
int32_t grid_side(uint32_t cells);

/* Where part `part` begins when `total` things are cut into `parts` even parts. */
static inline uint32_t part_start(uint64_t total, unsigned part, unsigned parts)
{
    return (uint32_t)(total * part / parts);
}

#endif
