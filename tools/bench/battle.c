/* `battle`: parties of 5 players walk, pull a camp of 4 NPCs, kill it, rest until it has respawned, and pull again.
 * Only these commands take health from an NPC, so the workload knows when each dies and returns without being told.
 * `corner` and `instances` are battles in which half the parties then move elsewhere, and `town` is one among walls. */
#include "tools/bench/walls.h"
#include "tools/bench/workload.h"

enum {
    TOWNS = 32,
    MAP_SPACING = 100 * UNIT,   /* between camps, if they were spread evenly */
    TOWN_SPACING = 50 * UNIT,   /* between the camps of a town, on average */
    GATHER_SPACING = 30 * UNIT, /* in the corner and in the dungeon */
    CAMP_SPREAD = 5 * UNIT,
    REST_DISTANCE = 20 * UNIT,
    STRIDE = 80,                                   /* on each axis, per move */
    RESPAWN_TICKS = 4 * TICKS_PER_SECOND,          /* as in the settings below */
    WARM_TICKS = RESPAWN_TICKS + TICKS_PER_SECOND, /* so that the timed seconds have respawns too */
    SETTLE_TICKS = 10 * TICKS_PER_SECOND,
    DUNGEON_INSTANCES = 500,
    CAMPS_PER_RAID = 10,
    MEAN_HIT = 50,
    PLOT = 25 * UNIT,
    WALL_LENGTH = 1360, /* so that a wall is in the way in a third of the steps of chases */
};

typedef struct {
    uint32_t acts_per_100_seconds; /* by one player in a fight */
    uint32_t heal_percent;
    uint32_t seconds; /* that the median fight lasts */
} shape_t;

/* As counted in combat logs of a dungeon and of a raid boss. */
static const shape_t dungeon_shape = {335, 19, 7};
static const shape_t raid_shape = {150, 34, 330};

typedef struct {
    int32_t x, y, goal_x, goal_y;
} walker_t;

typedef struct {
    point_t centre;
    uint16_t instance;
    unsigned pull_at; /* the party rests until this tick */
    int32_t max_hp, hp[FIGHT_NPCS];
    walker_t players[FIGHT_PLAYERS];
} camp_t;

typedef struct {
    point_t centre;
    int32_t radius;
} town_t;

typedef struct {
    uint32_t camp_count;
    unsigned fight_from;
    int32_t half_map;
    town_t towns[TOWNS];
    camp_t camps[];
} battle_t;

static uint32_t npc_id(uint32_t camp, uint32_t member)
{
    return 1 + camp * FIGHT_NPCS + member;
}

static uint32_t player_id(const play_t *play, uint32_t camp, uint32_t member)
{
    return 1 + play->npcs + camp * FIGHT_PLAYERS + member;
}

static const shape_t *shape_of(uint32_t camp)
{
    return camp % CAMPS_PER_RAID == CAMPS_PER_RAID - 1 ? &raid_shape : &dungeon_shape;
}

/* Town N gets (2N + 1) / TOWNS^2 of the camps, so the largest has 63 times as many as the smallest. */
static const town_t *random_town(play_t *play, const battle_t *battle)
{
    return &battle->towns[grid_side(1 + random_below(&play->random, TOWNS * TOWNS)) - 1];
}

static void battle_open(play_t *play)
{
    uint32_t camps = play->size / FIGHT_NPCS;
    battle_t *battle = must_calloc(1, sizeof *battle + camps * sizeof battle->camps[0]);
    battle->camp_count = camps;
    play->spawning = battle->fight_from = spawn_ticks(camps * FIGHT_SIZE);
    battle->half_map = grid_side(camps) * MAP_SPACING / 2;
    for (uint32_t i = 0; i < TOWNS; i++) {
        battle->towns[i].centre = play_near(play, (point_t){0}, battle->half_map);
        battle->towns[i].radius = grid_side(1 + camps * (2 * i + 1) / (TOWNS * TOWNS)) * TOWN_SPACING / 2;
    }
    play->state = battle;
    play->npcs = camps * FIGHT_NPCS;
    play->players = camps * FIGHT_PLAYERS;
    play->timed_from = battle->fight_from + WARM_TICKS;
}

/* Each camp starts at a random point of its cycle, so that the load is steady after a short warm-up. */
static void spawn_npcs(play_t *play, camp_t *camp, uint32_t index, unsigned now)
{
    const shape_t *shape = shape_of(index);
    uint32_t hits = shape->seconds * FIGHT_PLAYERS * shape->acts_per_100_seconds * (100 - shape->heal_percent) / 10000;
    uint32_t median_hp = hits * MEAN_HIT / FIGHT_NPCS;
    camp->max_hp = (int32_t)(median_hp / 2 + random_below(&play->random, median_hp));

    uint32_t fight_ticks = shape->seconds * TICKS_PER_SECOND;
    uint32_t ticks_left = 1 + random_below(&play->random, fight_ticks + RESPAWN_TICKS);
    int32_t hp = (int32_t)((int64_t)camp->max_hp * MIN(ticks_left, fight_ticks) / fight_ticks);
    camp->pull_at = now + ticks_left - MIN(ticks_left, fight_ticks);
    for (uint32_t i = 0; i < FIGHT_NPCS; i++) {
        camp->hp[i] = hp;
        point_t at = play_near(play, camp->centre, CAMP_SPREAD);
        play_spawn(play, npc_id(index, i), ROLE_NPC, at, hp, camp->max_hp)->instance = camp->instance;
    }
}

static point_t place_player(play_t *play, camp_t *camp, uint32_t member)
{
    point_t at = play_near(play, camp->centre, CAMP_SPREAD);
    camp->players[member] = (walker_t){at.x, at.y, at.x, at.y};
    return at;
}

/* The centre of the plot that the place is in. */
static point_t plot_of(point_t place)
{
    return (point_t){(place.x + POSITION_MAX) / PLOT * PLOT - POSITION_MAX + PLOT / 2,
                     (place.y + POSITION_MAX) / PLOT * PLOT - POSITION_MAX + PLOT / 2, 0};
}

static void spawn_camps(play_t *play, battle_t *battle)
{
    uint32_t end = part_start(battle->camp_count, play->tick + 1, battle->fight_from);
    for (uint32_t index = part_start(battle->camp_count, play->tick, battle->fight_from); index < end; index++) {
        camp_t *camp = &battle->camps[index];
        const town_t *town = random_town(play, battle);
        camp->centre = play_near(play, town->centre, town->radius);
        if (play->workload->make_map)
            camp->centre = plot_of(camp->centre);
        spawn_npcs(play, camp, index, battle->fight_from);
        for (uint32_t i = 0; i < FIGHT_PLAYERS; i++)
            play_spawn(play, player_id(play, index, i), ROLE_PLAYER, place_player(play, camp, i), ENDLESS_HP,
                       ENDLESS_HP);
    }
}

static int32_t stride_toward(int32_t from, int32_t to)
{
    return from + MAX(MIN(to - from, STRIDE), -STRIDE);
}

static void walk(play_t *play, camp_t *camp, uint32_t index, uint32_t member)
{
    walker_t *walker = &camp->players[member];
    if (walker->x == walker->goal_x && walker->y == walker->goal_y) {
        point_t goal = play_near(play, camp->centre, CAMP_SPREAD);
        walker->goal_x = goal.x + (play->tick < camp->pull_at ? REST_DISTANCE : 0);
        walker->goal_y = goal.y;
    }
    walker->x = stride_toward(walker->x, walker->goal_x);
    walker->y = stride_toward(walker->y, walker->goal_y);
    play_move(play, player_id(play, index, member), (point_t){walker->x, walker->y, 0});
}

static bool is_wiped_out(const camp_t *camp)
{
    for (uint32_t i = 0; i < FIGHT_NPCS; i++)
        if (camp->hp[i] > 0)
            return false;
    return true;
}

static void hit(play_t *play, camp_t *camp, uint32_t index, uint32_t member)
{
    uint32_t npc = random_below(&play->random, FIGHT_NPCS);
    while (camp->hp[npc] <= 0)
        npc = (npc + 1) % FIGHT_NPCS;
    camp->hp[npc] -= play_act(play, OP_DAMAGE, player_id(play, index, member), npc_id(index, npc));
    if (!is_wiped_out(camp))
        return;
    camp->pull_at = play->tick + RESPAWN_TICKS + 1;
    for (uint32_t i = 0; i < FIGHT_NPCS; i++)
        camp->hp[i] = camp->max_hp;
}

/* A party acts at most once a tick, so that shuffling the tick cannot put a hit after the killing blow. */
static void play_camp(play_t *play, camp_t *camp, uint32_t index)
{
    for (uint32_t i = (play->tick + index) % MOVE_EVERY_TICKS; i < FIGHT_PLAYERS; i += MOVE_EVERY_TICKS)
        walk(play, camp, index, i);
    const shape_t *shape = shape_of(index);
    if (play->tick < camp->pull_at ||
        random_below(&play->random, 100 * TICKS_PER_SECOND) >= shape->acts_per_100_seconds * FIGHT_PLAYERS)
        return;
    uint32_t member = random_below(&play->random, FIGHT_PLAYERS);
    if (random_below(&play->random, 100) < shape->heal_percent)
        play_act(play, OP_HEAL, player_id(play, index, 0), player_id(play, index, member));
    else
        hit(play, camp, index, member);
}

static void battle_tick(play_t *play)
{
    battle_t *battle = play->state;
    if (play->tick < battle->fight_from) {
        spawn_camps(play, battle);
        return;
    }
    for (uint32_t index = 0; index < battle->camp_count; index++)
        play_camp(play, &battle->camps[index], index);
    play_shuffle(play);
}

static bool is_in_town(const town_t *town, point_t plot)
{
    return abs(plot.x - town->centre.x) <= town->radius + 3 * PLOT &&
           abs(plot.y - town->centre.y) <= town->radius + 3 * PLOT;
}

/* Plots cover the towns, so each camp has walls through it. Players walk through walls, as the game may let them. */
static void town_map(const play_t *play, shapes_t *shapes)
{
    const battle_t *battle = play->state;
    for (const town_t *town = battle->towns; town < battle->towns + TOWNS; town++) {
        int32_t reach = town->radius + 3 * PLOT - PLOT / 2;
        point_t first = plot_of((point_t){town->centre.x - reach, town->centre.y - reach, 0});
        for (point_t plot = first; is_in_town(town, plot); plot = (point_t){first.x, plot.y + PLOT, 0}) {
            for (; is_in_town(town, plot); plot.x += PLOT) {
                const town_t *owner = battle->towns;
                while (!is_in_town(owner, plot))
                    owner++;
                if (owner == town)
                    walls_add_plot(shapes, plot, PLOT, WALL_LENGTH);
            }
        }
    }
}

static void gathering_open(play_t *play)
{
    battle_open(play);
    play->timed_from += SETTLE_TICKS;
}

static point_t grid_place(point_t origin, uint32_t place, uint32_t places)
{
    uint32_t side = (uint32_t)grid_side(places);
    return (point_t){origin.x + (int32_t)(place % side) * GATHER_SPACING,
                     origin.y + (int32_t)(place / side) * GATHER_SPACING, 0};
}

/* The party travels, and its NPCs are replaced by new ones where it arrives. */
static void relocate(play_t *play, camp_t *camp, uint32_t index)
{
    for (uint32_t i = 0; i < FIGHT_NPCS; i++)
        *VEC_ADD(&play->commands) = (workload_command_t){.op = OP_DESPAWN, .id = npc_id(index, i)};
    spawn_npcs(play, camp, index, play->tick);
    for (uint32_t i = 0; i < FIGHT_PLAYERS; i++)
        play_move(play, player_id(play, index, i), place_player(play, camp, i))->instance = camp->instance;
}

/* `instances` is 0 to gather in the open world. */
static void gathering_tick(play_t *play, uint32_t instances)
{
    battle_t *battle = play->state;
    if (play->tick != play->timed_from - SETTLE_TICKS) {
        battle_tick(play);
        return;
    }
    uint32_t movers = battle->camp_count / 2;
    point_t corner = {-battle->half_map, -battle->half_map, 0};
    for (uint32_t index = 0; index < movers; index++) {
        camp_t *camp = &battle->camps[index];
        camp->instance = (uint16_t)(instances ? 1 + index % instances : 0);
        camp->centre = instances ? grid_place((point_t){0}, index / instances, movers / instances + 1)
                                 : grid_place(corner, index, movers);
        relocate(play, camp, index);
    }
}

static void corner_tick(play_t *play)
{
    gathering_tick(play, 0);
}

static void instances_tick(play_t *play)
{
    gathering_tick(play, DUNGEON_INSTANCES);
}

/* Swings deal about half of what the heals could restore, so the other half of the healing restores nothing. */
static const npc_setting_t settings[] = {
    {"aggro_radius", "6"}, {"speed", "7"}, {"swing_damage", "45"}, {"respawn_after", "4"}, {NULL, NULL}};

const workload_t battle_workload = {"battle", NULL, 100000, settings, battle_open, battle_tick, NULL};
const workload_t town_workload = {"town", NULL, 100000, settings, battle_open, battle_tick, town_map};
const workload_t corner_workload = {"corner", NULL, 100000, settings, gathering_open, corner_tick, NULL};
const workload_t instances_workload = {"instances", NULL, 100000, settings, gathering_open, instances_tick, NULL};
