/* `idle`: a grid of aggressive NPCs, and players who walk between its rows just out of their notice.
 * `wander`: the same NPCs, which wander instead of noticing.
 * `empty`: nobody at all. */
#include "tools/bench/workload.h"

enum {
    NPCS_PER_PLAYER = 1000,
    NPC_SPACING = 20 * UNIT, /* a lane is half of this from two rows, and so beyond aggro_radius */
    STRIDE = 140,            /* 7 units a second */
};

typedef struct {
    int32_t side; /* of the grid, in NPCs */
    unsigned walk_from;
    point_t players[];
} idle_t;

static void idle_open(play_t *play)
{
    play->npcs = play->size;
    play->players = (play->size + NPCS_PER_PLAYER - 1) / NPCS_PER_PLAYER;
    idle_t *idle = must_calloc(1, sizeof *idle + play->players * sizeof idle->players[0]);
    idle->side = grid_side(play->npcs);
    play->spawning = idle->walk_from = spawn_ticks(play->npcs);
    play->state = idle;
    play->timed_from = idle->walk_from + 2 * TICKS_PER_SECOND;
}

/* Each tick's spawns are spread over the whole map. */
static void spawn_some(play_t *play, idle_t *idle)
{
    uint32_t side = (uint32_t)idle->side;
    for (uint32_t i = play->tick; i < play->npcs; i += idle->walk_from) {
        point_t at = {(int32_t)(i % side) * NPC_SPACING, (int32_t)(i / side) * NPC_SPACING, 0};
        play_spawn(play, 1 + i, ROLE_NPC, at, ENDLESS_HP, ENDLESS_HP);
    }
    for (uint32_t i = play->tick; i < play->players; i += idle->walk_from) {
        idle->players[i].x = (int32_t)random_below(&play->random, side * NPC_SPACING);
        idle->players[i].y = (int32_t)random_below(&play->random, side) * NPC_SPACING + NPC_SPACING / 2;
        play_spawn(play, 1 + play->npcs + i, ROLE_PLAYER, idle->players[i], ENDLESS_HP, ENDLESS_HP);
    }
}

static void idle_tick(play_t *play)
{
    idle_t *idle = play->state;
    if (play->tick < idle->walk_from) {
        spawn_some(play, idle);
        return;
    }
    for (uint32_t i = play->tick % MOVE_EVERY_TICKS; i < play->players; i += MOVE_EVERY_TICKS) {
        idle->players[i].x = (idle->players[i].x + STRIDE) % (idle->side * NPC_SPACING);
        play_move(play, 1 + play->npcs + i, idle->players[i]);
    }
}

/* Wanderers start at chance times, up to a pause apart. */
static void wander_open(play_t *play)
{
    idle_open(play);
    play->timed_from += 12 * TICKS_PER_SECOND;
}

static void empty_open(play_t *play)
{
    play->timed_from = TICKS_PER_SECOND / 2;
}

static void empty_tick(play_t *play)
{
    (void)play;
}

static const npc_setting_t settings[] = {{"aggro_radius", "9"}, {"swing_damage", "10"}, {NULL, NULL}};

const workload_t idle_workload = {"idle", NULL, 1000000, settings, idle_open, idle_tick, NULL};
static const npc_setting_t wanderers[] = {{"wander_radius", "5"}, {NULL, NULL}};
const workload_t wander_workload = {"wander", NULL, 1000000, wanderers, wander_open, idle_tick, NULL};
const workload_t empty_workload = {"empty", NULL, 0, settings, empty_open, empty_tick, NULL};
