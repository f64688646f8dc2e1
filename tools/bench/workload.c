/* What all workloads share. */
#include "tools/bench/workload.h"

#include <math.h>

enum { SPAWNS_PER_TICK = 10000, ACT_AMOUNT_MAX = 100 };

/* The shuffle takes no random numbers from the workload, which so stays the same. */
static void shuffle_spawns(play_t *play)
{
    for (; play->tick < play->spawning; play->tick++)
        play->workload->make_tick(play);
    random_t kept = play->random;
    play_shuffle(play);
    play->random = kept;
    play->spawns = play->commands;
    play->commands = (workload_commands_t){0};
    play->tick = 0;
}

void play_open(play_t *play, const workload_t *workload, uint32_t size, unsigned rate_percent, bool tidy_ids)
{
    *play = (play_t){
        .workload = workload, .size = size, .rate_percent = rate_percent, .has_tidy_ids = tidy_ids, .random = {1}};
    workload->open(play);
    if (!tidy_ids)
        shuffle_spawns(play);
}

void play_close(play_t *play)
{
    VEC_FREE(&play->commands);
    VEC_FREE(&play->spawns);
    free(play->state);
}

static void take_spawns(play_t *play)
{
    uint32_t end = part_start(play->spawns.count, play->tick + 1, play->spawning);
    for (uint32_t i = part_start(play->spawns.count, play->tick, play->spawning); i < end; i++)
        *VEC_ADD(&play->commands) = play->spawns.at[i];
}

const workload_commands_t *play_next(play_t *play)
{
    play->commands.count = 0;
    if (!play->has_tidy_ids && play->tick < play->spawning)
        take_spawns(play);
    else
        play->workload->make_tick(play);
    play->tick++;
    return &play->commands;
}

workload_command_t *play_spawn(play_t *play, uint32_t id, role_t role, point_t at, int32_t hp, int32_t max_hp)
{
    workload_command_t *command = VEC_ADD(&play->commands);
    *command = (workload_command_t){
        .op = OP_SPAWN, .id = id, .role = (uint8_t)role, .x = at.x, .y = at.y, .amount = hp, .max_hp = max_hp};
    return command;
}

workload_command_t *play_move(play_t *play, uint32_t id, point_t to)
{
    workload_command_t *command = VEC_ADD(&play->commands);
    *command = (workload_command_t){.op = OP_MOVE, .id = id, .x = to.x, .y = to.y};
    return command;
}

int32_t play_act(play_t *play, op_t op, uint32_t source, uint32_t target)
{
    int32_t amount = 1 + (int32_t)random_below(&play->random, ACT_AMOUNT_MAX);
    *VEC_ADD(&play->commands) =
        (workload_command_t){.op = (uint8_t)op, .id = target, .source = source, .amount = amount};
    return amount;
}

void play_shuffle(play_t *play)
{
    workload_command_t *commands = play->commands.at;
    for (uint32_t left = (uint32_t)play->commands.count; left > 1; left--) {
        uint32_t pick = random_below(&play->random, left);
        workload_command_t picked = commands[pick];
        commands[pick] = commands[left - 1];
        commands[left - 1] = picked;
    }
}

void play_shuffle_numbers(play_t *play, uint32_t *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t pick = random_below(&play->random, i + 1);
        numbers[i] = numbers[pick];
        numbers[pick] = i;
    }
}

point_t play_near(play_t *play, point_t centre, int32_t spread)
{
    centre.x += (int32_t)random_below(&play->random, 2 * (uint32_t)spread + 1) - spread;
    centre.y += (int32_t)random_below(&play->random, 2 * (uint32_t)spread + 1) - spread;
    return centre;
}

unsigned spawn_ticks(uint32_t entities)
{
    return entities / SPAWNS_PER_TICK + 1;
}

int32_t grid_side(uint32_t cells)
{
    return (int32_t)ceil(sqrt(cells));
}
