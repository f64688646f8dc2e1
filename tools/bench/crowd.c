/* `crowd`: three ways to put too many entities in one fight. The counts in the comments are for the default size. */
#include "tools/bench/workload.h"

enum {
    DEFAULT_SIZE = 10000,
    WARM_TICKS = 2 * TICKS_PER_SECOND,
    RAID_SPREAD = 20 * UNIT,
    RAID_ACT_EVERY = TICKS_PER_SECOND / 2,
    RAID_PLAYERS_PER_HEALER = 9,
    HATED_HEALERS = 50,
    HATED_HIT_EVERY = 10 * TICKS_PER_SECOND, /* well within forget_after */
    PILE_DOORSTEP = 200 * UNIT,
    PILE_PLAYERS_PER_HEALER = 5,
};

static uint32_t player_id(const play_t *play, uint32_t player)
{
    return 1 + play->npcs + player;
}

static void open_crowd(play_t *play, uint32_t npcs, uint32_t players)
{
    play->npcs = npcs;
    play->players = players;
    play->spawning = 1;
    play->timed_from = play->spawning + WARM_TICKS;
}

/* Players start wounded, so that every heal earns threat. */
static void spawn_crowd(play_t *play, int32_t npc_spread, point_t players_at, int32_t player_spread)
{
    for (uint32_t i = 0; i < play->npcs; i++)
        play_spawn(play, 1 + i, ROLE_NPC, play_near(play, (point_t){0}, npc_spread), ENDLESS_HP, ENDLESS_HP);
    for (uint32_t i = 0; i < play->players; i++)
        play_spawn(play, player_id(play, i), ROLE_PLAYER, play_near(play, players_at, player_spread), ENDLESS_HP / 2,
                   ENDLESS_HP);
}

/* One boss, 4,000 attackers and 500 healers: more than the longest list holds, so entries are evicted all the time. */
static void boss_open(play_t *play)
{
    open_crowd(play, 1, MAX(play->size / 20, 1) * RAID_PLAYERS_PER_HEALER);
}

static void boss_tick(play_t *play)
{
    if (play->tick == 0) {
        spawn_crowd(play, 0, (point_t){0}, RAID_SPREAD);
        return;
    }
    uint32_t attackers = play->players - play->players / RAID_PLAYERS_PER_HEALER;
    for (uint32_t i = play->tick % RAID_ACT_EVERY; i < play->players; i += RAID_ACT_EVERY) {
        if (i < attackers)
            play_act(play, OP_DAMAGE, player_id(play, i), 1);
        else
            play_act(play, OP_HEAL, player_id(play, i), player_id(play, random_below(&play->random, attackers)));
    }
    play_shuffle(play);
}

/* One player hated by 10,000 NPCs, and healed by each of 50 others in every tick. */
static void hated_open(play_t *play)
{
    open_crowd(play, play->size, 1 + HATED_HEALERS);
}

static void hated_tick(play_t *play)
{
    if (play->tick == 0) {
        spawn_crowd(play, RAID_SPREAD, (point_t){0}, RAID_SPREAD / 4);
        return;
    }
    unsigned hit_every = play->tick == 1 ? 1 : HATED_HIT_EVERY;
    for (uint32_t i = play->tick % hit_every; i < play->npcs; i += hit_every)
        play_act(play, OP_DAMAGE, player_id(play, 0), 1 + i);
    for (uint32_t i = 1; i <= HATED_HEALERS; i++)
        play_act(play, OP_HEAL, player_id(play, i), player_id(play, 0));
}

/* 5,000 aggressive NPCs and 5,000 players on one spot. The players step onto it in the first timed tick, so that the
 * tick in which every NPC looks for the nearest of them counts. They fight from half a second later. */
static void pile_open(play_t *play)
{
    open_crowd(play, play->size / 2, play->size / 2);
}

static void pile_tick(play_t *play)
{
    if (play->tick == 0)
        spawn_crowd(play, 0, (point_t){PILE_DOORSTEP, 0, 0}, 0);
    if (play->tick == play->timed_from)
        for (uint32_t i = 0; i < play->players; i++)
            play_move(play, player_id(play, i), (point_t){0});
    if (play->tick < play->timed_from + TICKS_PER_SECOND / 2)
        return;
    for (uint32_t i = play->tick % TICKS_PER_SECOND; i < play->players; i += TICKS_PER_SECOND) {
        play_act(play, OP_DAMAGE, player_id(play, i), 1 + random_below(&play->random, play->npcs));
        if (i / TICKS_PER_SECOND % PILE_PLAYERS_PER_HEALER == 0)
            play_act(play, OP_HEAL, player_id(play, i), player_id(play, random_below(&play->random, play->players)));
    }
    play_shuffle(play);
}

static const npc_setting_t boss_settings[] = {{"list_limit", "4096"}, {"swing_damage", "10"}, {NULL, NULL}};
static const npc_setting_t hated_settings[] = {{"swing_damage", "1"}, {NULL, NULL}};
static const npc_setting_t pile_settings[] = {{"aggro_radius", "10"}, {"swing_damage", "1"}, {NULL, NULL}};

const workload_t boss_workload = {"crowd", "boss", DEFAULT_SIZE, boss_settings, boss_open, boss_tick, NULL};
const workload_t hated_workload = {"crowd", "hated", DEFAULT_SIZE, hated_settings, hated_open, hated_tick, NULL};
const workload_t pile_workload = {"crowd", "pile", DEFAULT_SIZE, pile_settings, pile_open, pile_tick, NULL};
