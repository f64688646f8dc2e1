/* agro-play: seeded random play on real clusters. `make play` and `make soak` run it. */
#include "common/base/options.h"
#include "common/base/random.h"
#include "tests/play/crashes.h"
#include "tests/play/invent.h"

#include <inttypes.h>
#include <string.h>

/* Each play of a soak takes at most this many. */
enum {
    SOAK_WORKER_KILLS = 50,
    SOAK_COORDINATOR_KILLS = 5,
    SOAK_TAKEOVERS = 30,
    PLAY_WORKER_KILLS = 3,
    PLAY_RESIZES = 3
};

typedef struct {
    uint64_t seed, seeds, ticks, crowd;
    uint64_t worker_kills, worker_stops, coordinator_kills, takeovers, together;
    bool core, ground, shrink, once, standby;
    const char *save_dir, *alongside;
    play_tally_t tally;
} plan_t;

static play_trial_t trial_of(plan_t *plan, uint64_t seed)
{
    play_kind_t more = plan->ground ? PLAY_GROUND : PLAY_ENCOUNTERS;
    return (play_trial_t){seed,
                          plan->core ? PLAY_CORE : more,
                          (tick_t)plan->ticks,
                          (unsigned)plan->crowd,
                          .wants_all_events = plan->standby,
                          .has_partner = plan->standby,
                          .shrinks = plan->shrink,
                          .save_dir = plan->save_dir,
                          .tally = &plan->tally};
}

static play_staging_t shuffled(uint64_t seed)
{
    return (play_staging_t){.workers = 4, .shuffle_seed = 1 + (random_mix(seed) >> 40), .seed = seed};
}

static bool play(plan_t *plan)
{
    uint64_t failures = 0;
    for (uint64_t seed = plan->seed; seed - plan->seed < plan->seeds; seed++) {
        play_trial_t trial = trial_of(plan, seed);
        trial.wants_all_events = true;
        play_staging_t moved = shuffled(seed), struck = shuffled(~seed);
        moved.resizes = seed % 4 ? 0 : PLAY_RESIZES;
        struck.workers = 3;
        struck.worker_kills = PLAY_WORKER_KILLS;
        struck.worker_stops = plan->tally.worker_stops < plan->worker_stops;
        failures += !(play_trial_open(&trial) &&
                      (plan->once || (play_trial_repeat(&trial, (play_staging_t){.workers = 2}) &&
                                      play_trial_repeat(&trial, moved) && play_trial_repeat(&trial, struck))));
        play_trial_close(&trial);
    }
    printf("%" PRIu64 " of %" PRIu64 " seeds passed\n", plan->seeds - failures, plan->seeds);
    return failures == 0;
}

static unsigned share(uint64_t wanted, uint64_t done, unsigned most)
{
    return (unsigned)MIN(wanted - MIN(wanted, done), most);
}

static bool soak(plan_t *plan)
{
    const play_tally_t *tally = &plan->tally;
    for (uint64_t seed = plan->seed;; seed++) {
        play_staging_t staging = shuffled(seed);
        staging.keeps_data = true;
        staging.worker_kills = share(plan->worker_kills, tally->worker_kills, SOAK_WORKER_KILLS);
        staging.worker_stops = share(plan->worker_stops, tally->worker_stops, 1);
        staging.coordinator_kills = share(plan->coordinator_kills, tally->coordinator_kills, SOAK_COORDINATOR_KILLS);
        if (!staging.worker_kills && !staging.worker_stops && !staging.coordinator_kills)
            return true;
        uint64_t blows = tally->worker_kills + tally->worker_stops + tally->coordinator_kills;
        play_trial_t trial = trial_of(plan, seed);
        bool passed = play_trial_open(&trial) && play_trial_repeat(&trial, staging);
        play_trial_close(&trial);
        if (!passed)
            return false;
        if (blows == tally->worker_kills + tally->worker_stops + tally->coordinator_kills)
            return complain(false, "a whole play went by without a kill");
    }
}

static uint64_t count_takeovers(const play_tally_t *tally)
{
    return tally->coordinator_kills + tally->orders + tally->clean_stops;
}

/* A third each by a kill, an order and SIGTERM. */
static bool take_over(plan_t *plan)
{
    plan->standby = true;
    for (uint64_t seed = plan->seed, done; (done = count_takeovers(&plan->tally)) < plan->takeovers; seed++) {
        unsigned takeovers = share(plan->takeovers, done, SOAK_TAKEOVERS);
        play_staging_t staging = shuffled(seed);
        staging.keeps_data = staging.has_standby = true;
        staging.orders = staging.clean_stops = takeovers / 3;
        staging.coordinator_kills = takeovers - 2 * staging.orders;
        staging.standby_kills = staging.standby_worker_kills = staging.worker_kills = (takeovers + 5) / 6;
        play_trial_t trial = trial_of(plan, seed);
        bool passed = play_trial_open(&trial) && play_trial_repeat(&trial, staging);
        play_trial_close(&trial);
        if (!passed)
            return false;
        if (done == count_takeovers(&plan->tally))
            return complain(false, "a whole play went by without a takeover");
    }
    return true;
}

static bool crash(plan_t *plan, char *const *names, size_t count)
{
    play_trial_t trial = trial_of(plan, plan->seed);
    bool passed =
        play_trial_open(&trial) && play_crash_everywhere(&trial, names, count, plan->together, plan->alongside);
    play_trial_close(&trial);
    if (passed)
        printf("died at %zu crash points\n", count);
    return passed;
}

static void print_tally(const play_tally_t *tally)
{
    printf("ticks=%" PRIu64 " commands=%" PRIu64 " refused=%" PRIu64 " events=%" PRIu64 " handoffs=%" PRIu64
           " messages=%" PRIu64 "\nworker_kills=%" PRIu64 " worker_stops=%" PRIu64 " coordinator_kills=%" PRIu64
           " gaps=%" PRIu64 "\n",
           tally->ticks, tally->commands, tally->refused, tally->events, tally->handoffs, tally->messages,
           tally->worker_kills, tally->worker_stops, tally->coordinator_kills, tally->gaps);
    printf("orders=%" PRIu64 " clean_stops=%" PRIu64 " standby_kills=%" PRIu64 " standby_worker_kills=%" PRIu64
           " area_events=%" PRIu64 "\n",
           tally->orders, tally->clean_stops, tally->standby_kills, tally->standby_worker_kills, tally->area_events);
#define AS_NAME(name) #name,
    static const char *const names[] = {PLAY_CASES(AS_NAME)};
    for (size_t i = 0; i < PLAY_CASE_COUNT; i++)
        printf("%s=%" PRIu64 "%c", names[i], tally->cases[i], i + 1 < PLAY_CASE_COUNT ? ' ' : '\n');
}

int main(int argc, char **argv)
{
    plan_t plan = {.seed = 1, .seeds = 1, .ticks = 200, .together = 1, .save_dir = ".", .alongside = ""};
    const flag_t flags[] = {
        {"seed", "N", "the first seed (1)", .number = &plan.seed},
        {"seeds", "N", "play: how many (1)", .number = &plan.seeds, .min = 1, .max = 1000000},
        {"ticks", "N", "of input in each play (200)", .number = &plan.ticks, .min = 10, .max = 100000},
        {"crowd", "N", "entities at each of up to 4 sites (4 to 40, by the seed)", .number = &plan.crowd, .min = 2,
         .max = PLAY_CROWD_MAX},
        {"core", NULL, "leave out the encounter rules", .given = &plan.core},
        {"ground", NULL, "add maps, routes, wanderers and cowards", .given = &plan.ground},
        {"once", NULL, "play: only check the rules, on one worker", .given = &plan.once},
        {"shrink", NULL, "cut a failed play down to the lines that it needs", .given = &plan.shrink},
        {"save", "DIR", "where the scenario file of a failed play goes (.)", .text = &plan.save_dir},
        {"worker-stops", "N", "SIGSTOPs in all, at most one a play (0)", .number = &plan.worker_stops},
        {"worker-kills", "N", "soak: in all (0)", .number = &plan.worker_kills},
        {"coordinator-kills", "N", "soak: in all (0)", .number = &plan.coordinator_kills},
        {"takeovers", "N", "standby: in all (0)", .number = &plan.takeovers},
        {"standby", NULL, "crash: a standby follows, and two clients play", .given = &plan.standby},
        {"together", "N", "crash: points to die at in one run (1)", .number = &plan.together, .min = 1, .max = 12},
        {"alongside", "A,B", "crash: points to die at in every run", .text = &plan.alongside},
        {0},
    };
    const usage_t usage = {
        .name = "play",
        .operands = "play|soak|standby|crash POINT...",
        .about = "Checks the rules after every tick of random play, and that other worker counts, shuffled "
                 "zones and killed processes change nothing.",
        .example = "agro-play play --seed 7 --shrink",
        .flags = flags,
        .min_operands = 1,
        .max_operands = -1};
    int operands = options_parse(&usage, argc, argv);
    bool passed = false;
    if (strcmp(argv[1], "play") == 0 && operands == 1)
        passed = play(&plan);
    else if (strcmp(argv[1], "soak") == 0 && operands == 1)
        passed = soak(&plan);
    else if (strcmp(argv[1], "standby") == 0 && operands == 1)
        passed = take_over(&plan);
    else if (strcmp(argv[1], "crash") == 0 && operands > 1)
        passed = crash(&plan, argv + 2, (size_t)operands - 1);
    else
        return complain(EXIT_USAGE, "give one of: play, soak, standby, crash POINT...");
    print_tally(&plan.tally);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
