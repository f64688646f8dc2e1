/* `hidden`: many NPCs fight one player each, and in the first timed tick every player steps behind a wall. */
#include "tools/bench/walls.h"
#include "tools/bench/workload.h"

enum { PLOT = 25 * UNIT, WALL_LENGTH = 10 * UNIT, OFF_WALL = 2 * UNIT };

static point_t plot_of(const play_t *play, uint32_t fight, int32_t east, int32_t north)
{
    uint32_t side = (uint32_t)grid_side(play->npcs);
    return (point_t){(int32_t)(fight % side) * PLOT + east, (int32_t)(fight / side) * PLOT + north, 0};
}

static void hidden_open(play_t *play)
{
    play->npcs = play->players = play->size;
    play->spawning = 1;
    play->timed_from = play->spawning + TICKS_PER_SECOND + TICKS_PER_SECOND / 2;
}

static void hidden_map(const play_t *play, shapes_t *shapes)
{
    for (uint32_t fight = 0; fight < play->npcs; fight++)
        walls_add_plot(shapes, plot_of(play, fight, 0, 0), PLOT, WALL_LENGTH);
}

static void hidden_tick(play_t *play)
{
    for (uint32_t fight = 0; fight < play->npcs; fight++) {
        uint32_t npc = 1 + fight;
        uint32_t player = npc + play->npcs;
        if (play->tick == 0) {
            play_spawn(play, npc, ROLE_NPC, plot_of(play, fight, -OFF_WALL, OFF_WALL), ENDLESS_HP, ENDLESS_HP);
            play_spawn(play, player, ROLE_PLAYER, plot_of(play, fight, -2 * OFF_WALL, OFF_WALL), ENDLESS_HP,
                       ENDLESS_HP);
        } else if (play->tick == play->spawning) {
            play_act(play, OP_DAMAGE, player, npc);
        } else if (play->tick == play->timed_from) {
            play_move(play, player, play_near(play, plot_of(play, fight, OFF_WALL, OFF_WALL), UNIT));
        }
    }
}

static const npc_setting_t settings[] = {{"swing_damage", "10"}, {NULL, NULL}};
const workload_t hidden_workload = {"hidden", NULL, 10000, settings, hidden_open, hidden_tick, hidden_map};
