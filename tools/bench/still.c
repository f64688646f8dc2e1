/* `still`: fights of 4 NPCs and 5 players in which nobody moves, swings or dies, so that all the work is threat. */
#include "tools/bench/workload.h"

enum {
    FIGHT_SPACING = 50 * UNIT,
    FIGHT_SPREAD = UNIT, /* keeps every pair within the default reach of 3 */
    ENGAGE_TICKS = 4 * TICKS_PER_SECOND,
    FIGHT_ACTS = FIGHT_PLAYERS + 1, /* in a round: a hit by each player, and a heal by the first */
};

typedef struct {
    uint32_t fights;
    unsigned engage_from, fight_from;
    uint64_t acts_made;
    uint32_t order[]; /* first of the NPCs as they are engaged, then of each round's acts */
} still_t;

static uint32_t npc_id(uint32_t fight, uint32_t member)
{
    return 1 + fight * FIGHT_NPCS + member;
}

static uint32_t player_id(const play_t *play, uint32_t fight, uint32_t member)
{
    return 1 + play->npcs + fight * FIGHT_PLAYERS + member;
}

static void still_open(play_t *play)
{
    uint32_t fights = play->size / FIGHT_NPCS;
    still_t *still = must_calloc(1, sizeof *still + (size_t)fights * FIGHT_ACTS * sizeof still->order[0]);
    still->fights = fights;
    play->spawning = still->engage_from = spawn_ticks(fights * FIGHT_SIZE);
    still->fight_from = still->engage_from + ENGAGE_TICKS;
    play->state = still;
    play->npcs = fights * FIGHT_NPCS;
    play->players = fights * FIGHT_PLAYERS;
    play->timed_from = still->fight_from + TICKS_PER_SECOND;
    play_shuffle_numbers(play, still->order, play->npcs);
}

/* Players start wounded, because a heal that restores nothing earns no threat. */
static void spawn_fights(play_t *play, const still_t *still)
{
    int32_t half_map = grid_side(still->fights) * FIGHT_SPACING / 2;
    uint32_t end = part_start(still->fights, play->tick + 1, still->engage_from);
    for (uint32_t fight = part_start(still->fights, play->tick, still->engage_from); fight < end; fight++) {
        point_t centre = play_near(play, (point_t){0}, half_map);
        for (uint32_t i = 0; i < FIGHT_NPCS; i++)
            play_spawn(play, npc_id(fight, i), ROLE_NPC, play_near(play, centre, FIGHT_SPREAD), ENDLESS_HP, ENDLESS_HP);
        for (uint32_t i = 0; i < FIGHT_PLAYERS; i++)
            play_spawn(play, player_id(play, fight, i), ROLE_PLAYER, play_near(play, centre, FIGHT_SPREAD),
                       ENDLESS_HP / 2, ENDLESS_HP);
    }
}

/* An NPC reviews at whole seconds from its first hit, so engaging them evenly spreads the reviews evenly. */
static void engage(play_t *play, const still_t *still)
{
    unsigned step = play->tick - still->engage_from;
    uint32_t end = part_start(play->npcs, step + 1, ENGAGE_TICKS);
    for (uint32_t i = part_start(play->npcs, step, ENGAGE_TICKS); i < end; i++) {
        uint32_t fight = still->order[i] / FIGHT_NPCS;
        for (uint32_t member = 0; member < FIGHT_PLAYERS; member++)
            play_act(play, OP_DAMAGE, player_id(play, fight, member), npc_id(fight, still->order[i] % FIGHT_NPCS));
    }
    play_shuffle(play);
}

static void act(play_t *play, uint32_t fight, uint32_t turn)
{
    if (turn < FIGHT_PLAYERS)
        play_act(play, OP_DAMAGE, player_id(play, fight, turn), npc_id(fight, random_below(&play->random, FIGHT_NPCS)));
    else
        play_act(play, OP_HEAL, player_id(play, fight, 0),
                 player_id(play, fight, random_below(&play->random, FIGHT_PLAYERS)));
}

/* At the usual rate a round takes one second. */
static void fight_on(play_t *play, still_t *still)
{
    uint32_t round_acts = still->fights * FIGHT_ACTS;
    uint64_t ticks = play->tick - still->fight_from + 1;
    uint64_t due = ticks * round_acts * play->rate_percent / (UINT64_C(100) * TICKS_PER_SECOND);
    for (; still->acts_made < due; still->acts_made++) {
        uint64_t place = still->acts_made % round_acts;
        if (place == 0)
            play_shuffle_numbers(play, still->order, round_acts);
        act(play, still->order[place] / FIGHT_ACTS, still->order[place] % FIGHT_ACTS);
    }
}

static void still_tick(play_t *play)
{
    still_t *still = play->state;
    if (play->tick < still->engage_from)
        spawn_fights(play, still);
    else if (play->tick < still->fight_from)
        engage(play, still);
    else
        fight_on(play, still);
}

static const npc_setting_t settings[] = {{NULL, NULL}};

const workload_t still_workload = {"still", NULL, 100000, settings, still_open, still_tick, NULL};
