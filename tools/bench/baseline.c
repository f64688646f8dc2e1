/* The usual design: a heap object per unit and per hating pair, chained hash maps in both directions, a threat list
 * in a balanced tree, and a timer that is polled in every NPC on every tick. It has no health, events or undo log. */
#include "tools/bench/baseline.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "tools/bench/workload.h"

#include <search.h>

#define DROP_DISTANCE 100.0F
#define SWITCH_MARGIN 1.1
#define HEAL_THREAT 2.0

enum { FIRST_BUCKETS = 13 };

typedef struct link {
    struct link *next;
    uint64_t key;
    void *value;
} link_t;

typedef struct {
    link_t **buckets;
    size_t bucket_count, count;
} map_t;

typedef struct pair pair_t;

typedef struct {
    float x, y;
    unsigned review_in; /* ticks */
    pair_t *target;
    void *sorted;          /* a tsearch tree that owns the pairs in `hates` */
    map_t hates, hated_by; /* from the other's id to the pair */
} unit_t;

struct pair {
    unit_t *npc, *enemy;
    uint64_t enemy_id;
    double threat;
};

typedef struct {
    map_t units;
    VEC(unit_t *) npcs;
    uint64_t switches;
    bool has_tidy_ids;
} world_t;

static void *map_find(const map_t *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    for (const link_t *link = map->buckets[key % map->bucket_count]; link; link = link->next)
        if (link->key == key)
            return link->value;
    return NULL;
}

static void map_chain(map_t *map, link_t *link)
{
    link_t **bucket = &map->buckets[link->key % map->bucket_count];
    link->next = *bucket;
    *bucket = link;
}

static void map_grow(map_t *map)
{
    map_t old = *map;
    map->bucket_count = MAX(2 * old.bucket_count + 1, FIRST_BUCKETS);
    map->buckets = (link_t **)must_calloc(map->bucket_count, sizeof(link_t *));
    for (size_t i = 0; i < old.bucket_count; i++)
        for (link_t *link = old.buckets[i], *next = NULL; link; link = next) {
            next = link->next;
            map_chain(map, link);
        }
    free((void *)old.buckets);
}

static void map_add(map_t *map, uint64_t key, void *value)
{
    if (map->count++ >= map->bucket_count)
        map_grow(map);
    link_t *link = must_calloc(1, sizeof *link);
    *link = (link_t){.key = key, .value = value};
    map_chain(map, link);
}

static void map_free(map_t *map, void (*free_value)(void *))
{
    for (size_t i = 0; i < map->bucket_count; i++)
        for (link_t *link = map->buckets[i], *next = NULL; link; link = next) {
            next = link->next;
            if (free_value)
                free_value(link->value);
            free(link);
        }
    free((void *)map->buckets);
}

static void unit_free(void *value)
{
    unit_t *unit = value;
    tdestroy(unit->sorted, free);
    map_free(&unit->hates, NULL);
    map_free(&unit->hated_by, NULL);
    free(unit);
}

/* Higher threat first. */
static int compare_pairs(const void *left, const void *right)
{
    const pair_t *a = left;
    const pair_t *b = right;
    if (a->threat != b->threat)
        return a->threat > b->threat ? -1 : 1;
    return (a->enemy_id > b->enemy_id) - (a->enemy_id < b->enemy_id);
}

static void add_threat(uint64_t npc_id, unit_t *npc, uint64_t enemy_id, unit_t *enemy, double threat)
{
    pair_t *pair = map_find(&npc->hates, enemy_id);
    if (pair) {
        tdelete(pair, &npc->sorted, compare_pairs);
    } else {
        pair = must_calloc(1, sizeof *pair);
        *pair = (pair_t){.npc = npc, .enemy = enemy, .enemy_id = enemy_id};
        map_add(&npc->hates, enemy_id, pair);
        map_add(&enemy->hated_by, npc_id, pair);
    }
    pair->threat += threat;
    if (!tsearch(pair, &npc->sorted, compare_pairs))
        exit(complain(EXIT_FAILURE, "out of memory"));
}

static void spawn(world_t *world, const workload_command_t *command)
{
    unit_t *unit = must_calloc(1, sizeof *unit);
    unit->x = (float)command->x / UNIT;
    unit->y = (float)command->y / UNIT;
    unit->review_in = 1 + (unsigned)(random_mix(command->id) % TICKS_PER_SECOND);
    map_add(&world->units, play_id(world->has_tidy_ids, command->id), unit);
    if (command->role == ROLE_NPC)
        *VEC_ADD(&world->npcs) = unit;
}

static void act(world_t *world, const workload_command_t *command)
{
    uint64_t source_id = play_id(world->has_tidy_ids, command->source);
    uint64_t target_id = play_id(world->has_tidy_ids, command->id);
    unit_t *source = map_find(&world->units, source_id);
    unit_t *target = map_find(&world->units, target_id);
    if (!source || !target)
        return;
    if (command->op == OP_DAMAGE) {
        add_threat(target_id, target, source_id, source, command->amount);
        return;
    }
    for (size_t i = 0; i < target->hated_by.bucket_count; i++)
        for (const link_t *link = target->hated_by.buckets[i]; link; link = link->next) {
            const pair_t *pair = link->value;
            add_threat(link->key, pair->npc, source_id, source, HEAL_THREAT * command->amount);
        }
}

/* Sees each pair in order, and keeps the first that is in range. */
static void consider(const void *node, VISIT visit, void *context)
{
    if (visit != postorder && visit != leaf)
        return;
    pair_t **best = (pair_t **)context;
    pair_t *pair = *(pair_t *const *)node;
    float dx = pair->enemy->x - pair->npc->x;
    float dy = pair->enemy->y - pair->npc->y;
    if (dx * dx + dy * dy <= DROP_DISTANCE * DROP_DISTANCE && !*best)
        *best = pair;
}

static void review(world_t *world, unit_t *npc)
{
    pair_t *best = NULL;
    twalk_r(npc->sorted, consider, (void *)&best);
    if (best && (!npc->target || best->threat >= npc->target->threat * SWITCH_MARGIN)) {
        npc->target = best;
        world->switches++;
    }
}

static void run_tick(world_t *world, const workload_commands_t *commands)
{
    for (size_t i = 0; i < commands->count; i++) {
        if (commands->at[i].op == OP_SPAWN)
            spawn(world, &commands->at[i]);
        else
            act(world, &commands->at[i]);
    }
    for (size_t i = 0; i < world->npcs.count; i++) {
        unit_t *npc = world->npcs.at[i];
        if (--npc->review_in == 0) {
            npc->review_in = TICKS_PER_SECOND;
            review(world, npc);
        }
    }
}

baseline_result_t baseline_run(uint32_t npcs, unsigned seconds, unsigned rate_percent, bool tidy_ids)
{
    baseline_result_t result = {0};
    world_t world = {.has_tidy_ids = tidy_ids};
    play_t play;
    play_open(&play, &still_workload, npcs, rate_percent, tidy_ids);
    while (play.tick < play.timed_from)
        run_tick(&world, play_next(&play));

    world.switches = 0;
    for (unsigned tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        const workload_commands_t *commands = play_next(&play);
        int64_t start_ns = clock_thread_cpu_ns();
        run_tick(&world, commands);
        result.cpu_ns += clock_thread_cpu_ns() - start_ns;
        result.commands += commands->count;
    }
    result.npcs = play.npcs;
    result.switches = world.switches;
    for (size_t i = 0; i < world.npcs.count; i++)
        result.fighting += world.npcs.at[i]->target != NULL;

    play_close(&play);
    map_free(&world.units, unit_free);
    VEC_FREE(&world.npcs);
    return result;
}
