/* `agro bench`: reads the options, and runs each workload of that name. */
#include "common/base/options.h"
#include "tools/bench/figures.h"
#include "tools/cli/subcommands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NPCS_MAX = 3000000,
    SECONDS_DEFAULT = 5,
    SECONDS_MAX = 3600,
    RATE_USUAL = 100,
    RATE_MAX = 10000,
    SNAPSHOT_SECONDS_DEFAULT = 2
};

static const workload_t *const workloads[] = {&still_workload,  &battle_workload, &town_workload,      &hidden_workload,
                                              &wander_workload, &corner_workload, &instances_workload, &idle_workload,
                                              &empty_workload,  &boss_workload,   &hated_workload,     &pile_workload};

static const char about[] = "Measures a workload on a private cluster of real processes.\n"
                            "  still      fights of 4 NPCs and 5 players, in which nobody moves or dies\n"
                            "  battle     the same fights in towns, with moving, chasing, deaths and respawns\n"
                            "  town       a battle among walls, which stand in the way of a third of the chases\n"
                            "  hidden     NPCs whose targets all step behind walls in one tick\n"
                            "  corner     a battle, 10 s after half the parties gathered in one corner\n"
                            "  instances  a battle, 10 s after half the parties entered 500 instances of a dungeon\n"
                            "  idle       aggressive NPCs that nobody disturbs, and a walking player for each 1,000\n"
                            "  wander     the same, but the NPCs wander and notice nobody\n"
                            "  empty      no entities, in real time\n"
                            "  crowd      three cases of too many in one fight: boss, hated and pile";

typedef struct {
    const char *name, *variant;
    uint64_t npcs, seconds, workers, rate;
    bool baseline, json;
    trial_config_t trial; /* its flags and its folder */
} request_t;

static void take_takeover(void *kind, char *const *values)
{
    static const char *const names[] = {
        [TAKEOVER_HANDOVER] = "handover", [TAKEOVER_KILL] = "kill", [TAKEOVER_FREEZE] = "freeze"};
    for (takeover_kind_t i = TAKEOVER_HANDOVER; i < COUNT_OF(names); i++) {
        if (strcmp(values[0], names[i]) == 0) {
            *(takeover_kind_t *)kind = i;
            return;
        }
    }
    exit(complain(EXIT_USAGE, "--takeover takes handover, kill or freeze, not '%.80s'", values[0]));
}

static void parse(request_t *request, int argc, char **argv)
{
    trial_config_t *trial = &request->trial;
    const flag_t flags[] = {
        {"npcs", "N", "the workload's size (100000; idle and wander 1000000; crowd and hidden 10000)",
         .number = &request->npcs, .min = FIGHT_NPCS, .max = NPCS_MAX},
        {"seconds", "S", "whole seconds of world time to measure (5)", .number = &request->seconds, .min = 1,
         .max = SECONDS_MAX},
        {"workers", "N", "zone workers (one per usable core)", .number = &request->workers, .min = 1,
         .max = WORKERS_MAX},
        {"case", "NAME", "crowd: only boss, hated or pile", .text = &request->variant},
        {"rate", "PERCENT", "still: how often players act (100)", .number = &request->rate, .min = 1, .max = RATE_MAX},
        {"tidy-ids", NULL, "ids from 1 up, spawned in that order, in place of scattered ones in random order",
         .given = &trial->tidy_ids},
        {"preset", "NAME", "the world's preset: plain (the default) or fair", .text = &trial->preset},
        {"abilities", NULL, "give every NPC two abilities", .given = &trial->abilities},
        {"baseline", NULL, "still: run the usual design in this process instead", .given = &request->baseline},
        {"real-time", NULL, "run 20 ticks a second, and report latency and late ticks", .given = &trial->real_time},
        {"data", "DIR", "keep a journal and snapshots in this new folder, or in a stream named after this address",
         .text = &trial->data},
        {"snapshot-every", "SECONDS", "with --data: whole seconds between snapshots (2)",
         .number = &trial->snapshot_seconds, .min = 1, .max = SECONDS_MAX},
        {"takeover", "handover|kill|freeze", "with --data: afterwards time a standby's takeover, in real time",
         .take = take_takeover, .context = &trial->takeover},
        {"kill-worker", NULL, "afterwards kill a worker, and time the next commit", .given = &trial->kill_worker},
        {"pin", NULL, "pin workers to cores", .given = &trial->pin},
        {"json", NULL, "print one line of JSON per run", .given = &request->json},
        {0}};
    const usage_t usage = {.name = "bench",
                           .operands = "WORKLOAD",
                           .about = about,
                           .example = "agro bench still --npcs 100000 --workers 1",
                           .flags = flags,
                           .min_operands = 1,
                           .max_operands = 1};
    options_parse(&usage, argc, argv);
    request->name = argv[1];
    trial->data_is_stream = trial->data && strstr(trial->data, "://");
}

static bool is_wanted(const request_t *request, const workload_t *workload)
{
    return strcmp(workload->name, request->name) == 0 &&
           (!request->variant || (workload->variant && strcmp(workload->variant, request->variant) == 0));
}

static int check(const request_t *request)
{
    const trial_config_t *trial = &request->trial;
    unsigned named = 0;
    unsigned wanted = 0;
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        named += strcmp(workloads[i]->name, request->name) == 0;
        wanted += is_wanted(request, workloads[i]);
    }
    if (!named)
        return complain(
            EXIT_USAGE,
            "no workload '%s'; there are still, battle, town, hidden, corner, instances, idle, wander, empty and crowd",
            request->name);
    if (!wanted)
        return complain(EXIT_USAGE, "%s has no case '%s'; crowd has boss, hated and pile", request->name,
                        request->variant);
    if ((request->baseline || request->rate) && !is_wanted(request, &still_workload))
        return complain(EXIT_USAGE, "--baseline and --rate are for the workload still only");
    if (request->npcs && is_wanted(request, &empty_workload))
        return complain(EXIT_USAGE, "the workload empty takes no --npcs");
    if (request->baseline &&
        (trial->real_time || trial->data || trial->kill_worker || trial->pin || trial->preset || trial->abilities))
        return complain(EXIT_USAGE, "--baseline runs no cluster, so takes no --real-time, --data, --kill-worker, "
                                    "--pin, --preset or --abilities");
    if (trial->takeover && !trial->data)
        return complain(EXIT_USAGE, "--takeover needs --data");
    if (trial->takeover == TAKEOVER_FREEZE && !trial->data_is_stream)
        return complain(EXIT_USAGE, "a frozen leader keeps its folder, so --takeover freeze needs a stream as --data");
    if (trial->takeover && (is_wanted(request, &idle_workload) || is_wanted(request, &wander_workload) ||
                            is_wanted(request, &empty_workload) || is_wanted(request, &hidden_workload)))
        return complain(EXIT_USAGE, "--takeover times ticks by their events, so it needs a workload with fights");
    if (trial->data && wanted > 1)
        return complain(EXIT_USAGE, "--data holds one world; choose one with --case");
    return EXIT_SUCCESS;
}

static int run_workload(const request_t *request, const workload_t *workload)
{
    trial_config_t config = request->trial;
    config.workload = workload;
    config.size = request->npcs ? (uint32_t)request->npcs : workload->default_size;
    config.seconds = (unsigned)request->seconds;
    config.rate_percent = request->rate ? (unsigned)request->rate : RATE_USUAL;
    config.workers = (unsigned)request->workers;
    config.real_time |= workload == &empty_workload || config.takeover;
    if (request->baseline) {
        baseline_result_t result = baseline_run(config.size, config.seconds, config.rate_percent, config.tidy_ids);
        figures_print_baseline(&config, &result, request->json);
        return EXIT_SUCCESS;
    }
    /* Never an existing folder or stream, which might hold somebody's world. */
    char stream[PATH_MAX];
    if (config.data_is_stream) {
        snprintf(stream, sizeof stream, "%s-bench-%" PRIx64, config.data, (uint64_t)clock_read_ns(CLOCK_REALTIME));
        config.data = stream;
    } else if (config.data && mkdir(config.data, 0700) != 0) {
        return complain(EXIT_USAGE, "--data needs a new folder; cannot make %s: %s", config.data, strerror(errno));
    }
    trial_result_t result;
    int status = trial_run(&config, &result);
    if (status == EXIT_SUCCESS)
        figures_print_trial(&config, &result, request->json);
    return status;
}

int bench_main(int argc, char **argv)
{
    request_t request = {.seconds = SECONDS_DEFAULT, .trial.snapshot_seconds = SNAPSHOT_SECONDS_DEFAULT};
    parse(&request, argc, argv);
    int status = check(&request);
    unsigned runs = 0;
    for (size_t i = 0; i < COUNT_OF(workloads) && status == EXIT_SUCCESS; i++) {
        if (!is_wanted(&request, workloads[i]))
            continue;
        if (runs++ && !request.json)
            putchar('\n');
        status = run_workload(&request, workloads[i]);
    }
    if (ferror(stdout))
        return complain(EXIT_FAILURE, "cannot write the figures to standard output");
    return status;
}
