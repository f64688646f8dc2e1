/* The course of a run. The cluster is at rest at both ends of the timed seconds, so all their work falls between. */
#include "tools/bench/trial.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "common/ground/map_file.h"
#include "tools/bench/snapshot_watch.h"
#include "tools/support/private_cluster.h"
#include "tools/support/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PREPARED_COMMANDS_MAX = 64000000,
    SETTINGS_MAX = 8,
    MAP_PATH_BYTES = 64,
    SENDS_MAX = 8,
    SEND_COMMANDS_LEAST = 8192
};

typedef struct {
    const trial_config_t *config;
    private_cluster_t cluster;
    takeover_t takeover;
    driver_t driver;
    play_t play;
    progress_t progress;
    unsigned lead_in, ticks;           /* those that only set the pace, and those after them that are timed */
    VEC(workload_commands_t) prepared; /* the first of both, or all */
    unsigned sends;                    /* of a batch, in each tick */
    int64_t start_ns, period_ns;       /* of sending in real time */
} trial_t;

/* A file in memory, which the cluster can open by this path until the descriptor is closed. -1 if that fails. */
static int make_map_file(const play_t *play, char path[MAP_PATH_BYTES])
{
    shapes_t shapes = {0};
    size_t bytes = 0;
    play->workload->make_map(play, &shapes);
    uint8_t *file = map_file_pack(&shapes, &bytes);
    int fd = memfd_create("map", MFD_CLOEXEC);
    if (fd >= 0 && write(fd, file, bytes) != (ssize_t)bytes) {
        close(fd);
        fd = -1;
    }
    snprintf(path, MAP_PATH_BYTES, "/proc/%d/fd/%d", (int)getpid(), fd);
    shapes_free(&shapes);
    free(file);
    return fd;
}

static const override_t abilities[] = {
    {"bench", 3, "ability.bolt", "first", "2..4"},  {"bench", 3, "ability.bolt", "every", "8..12"},
    {"bench", 3, "ability.bolt", "cast_time", "1"}, {"bench", 3, "ability.bolt", "range", "30"},
    {"bench", 3, "ability.bolt", "damage", "60"},   {"bench", 4, "ability.lash", "first", "1..3"},
    {"bench", 4, "ability.lash", "every", "5..7"},  {"bench", 4, "ability.lash", "pick", "random"},
    {"bench", 4, "ability.lash", "damage", "20"},   {"bench", 5, "template.npc", "abilities", "bolt, lash"},
};

typedef struct {
    const char *words[6];
    char seconds[24];
} more_arguments_t;

static void list_more_arguments(const trial_config_t *config, more_arguments_t *more)
{
    *more = (more_arguments_t){0};
    const char **next = more->words;
    snprintf(more->seconds, sizeof more->seconds, "%" PRIu64, config->snapshot_seconds);
    if (config->pin)
        *next++ = "--pin";
    if (config->data) {
        *next++ = "--data";
        *next++ = config->data;
        *next++ = "--snapshot-every";
        *next = more->seconds;
    }
}

static int start_cluster(const trial_config_t *config, const play_t *play, private_cluster_t *cluster)
{
    override_t overrides[SETTINGS_MAX + COUNT_OF(abilities) + 3];
    unsigned count = 0;
    for (const npc_setting_t *setting = config->workload->settings; setting->key && count < SETTINGS_MAX; setting++)
        overrides[count++] = (override_t){"bench", 1, "template.npc", setting->key, setting->value};
    for (size_t i = 0; config->abilities && i < COUNT_OF(abilities); i++)
        overrides[count++] = abilities[i];
    if (config->preset)
        overrides[count++] = (override_t){"--preset", 0, "world", "preset", config->preset};

    char map_path[MAP_PATH_BYTES];
    int map_fd = config->workload->make_map ? make_map_file(play, map_path) : -1;
    if (config->workload->make_map && map_fd < 0)
        return complain(EXIT_FAILURE, "cannot make the workload's map: %s", strerror(errno));
    if (map_fd >= 0) {
        overrides[count++] = (override_t){"bench", 2, "map.bench", "file", map_path};
        overrides[count++] = (override_t){"bench", 2, "map.bench", "instance", "0"};
    }

    more_arguments_t more;
    list_more_arguments(config, &more);
    private_cluster_config_t wanted = {.workers = config->workers,
                                       .stepped = !config->real_time,
                                       .overrides = overrides,
                                       .override_count = count,
                                       .extra = more.words};
    int status = private_cluster_start(&wanted, cluster);
    if (map_fd >= 0)
        close(map_fd);
    return status;
}

/* In real time each batch waits for the one before, so that each gets a tick of its own. */
static bool warm_up(trial_t *trial)
{
    play_t *play = &trial->play;
    while (play->tick < play->timed_from) {
        progress_show(&trial->progress, "warming up", play->tick, play->timed_from);
        const workload_commands_t *commands = play_next(play);
        if (!driver_await(&trial->driver, trial->config->real_time ? 0 : 1) || !driver_send(&trial->driver, commands))
            return false;
    }
    return driver_await(&trial->driver, 0);
}

/* The driver shares the machine with the cluster, so it makes its input before the clock starts. */
static void prepare(trial_t *trial)
{
    unsigned ticks = trial->lead_in + trial->ticks;
    for (size_t total = 0; trial->prepared.count < ticks && total < PREPARED_COMMANDS_MAX;) {
        progress_show(&trial->progress, "making input", (unsigned)trial->prepared.count, ticks);
        const workload_commands_t *commands = play_next(&trial->play);
        workload_commands_t copy = {must_calloc(commands->count + 1, sizeof(workload_command_t)), commands->count,
                                    commands->count + 1};
        if (commands->count)
            memcpy(copy.at, commands->at, commands->count * sizeof(workload_command_t));
        *VEC_ADD(&trial->prepared) = copy;
        total += commands->count;
    }
}

/* In real time, much input comes spread over the tick, as it would from several game servers. Their clock is not the
 * cluster's: over a run, sending drifts by one period, and so meets every phase of the tick. */
static void pace(trial_t *trial)
{
    size_t sends = trial->config->real_time ? trial->prepared.at[0].count / SEND_COMMANDS_LEAST : 1;
    trial->sends = (unsigned)MAX(1, MIN(sends, SENDS_MAX));
    trial->period_ns = TICK_NS / trial->sends;
    trial->period_ns += trial->period_ns / trial->ticks / trial->sends;
}

static int64_t due_ns(const trial_t *trial, size_t batch)
{
    return trial->start_ns + (int64_t)batch * trial->period_ns;
}

/* A real-time cluster without players is left alone. */
static bool send_in_real_time(trial_t *trial, unsigned tick, const workload_commands_t *commands)
{
    for (unsigned i = 0; i < trial->sends; i++) {
        size_t first = commands->count * i / trial->sends;
        workload_commands_t part = {first ? commands->at + first : commands->at,
                                    commands->count * (i + 1) / trial->sends - first, 0};
        if (!driver_receive_until(&trial->driver, due_ns(trial, (size_t)tick * trial->sends + i)) ||
            (trial->play.players && !driver_send(&trial->driver, &part)))
            return false;
    }
    return true;
}

/* A stepped cluster always has its next step waiting. */
static bool play_ticks(trial_t *trial, const char *purpose, unsigned first, unsigned count)
{
    driver_t *driver = &trial->driver;
    bool real_time = trial->config->real_time;
    trial->start_ns = clock_now_ns();
    for (unsigned tick = 0; tick < count; tick++) {
        progress_show(&trial->progress, purpose, tick, count);
        size_t next = first + tick;
        const workload_commands_t *commands =
            next < trial->prepared.count ? &trial->prepared.at[next] : play_next(&trial->play);
        if (!(real_time ? send_in_real_time(trial, tick, commands)
                        : driver_await(driver, 1) && driver_send(driver, commands)))
            return false;
    }
    int64_t end_ns = due_ns(trial, (size_t)count * trial->sends);
    return (!real_time || driver_receive_until(driver, end_ns)) && driver_await(driver, 0);
}

static int compare_times(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* By nearest rank. */
static double percentile_ms(const int64_t *sorted_ns, size_t count, size_t percent)
{
    size_t rank = (count * percent + 99) / 100;
    return (double)sorted_ns[rank - 1] / MS_NS;
}

/* Overwrites the times in the totals. */
static percentiles_t waits_of(trial_t *trial)
{
    int64_t *times = trial->driver.totals.commit_ns.at;
    size_t count = trial->driver.totals.commit_ns.count;
    if (count == 0)
        return (percentiles_t){0};
    for (size_t i = count; i-- > 0;)
        times[i] -= trial->config->real_time || i == 0 ? due_ns(trial, i) : times[i - 1];
    qsort(times, count, sizeof *times, compare_times);
    return (percentiles_t){percentile_ms(times, count, 50), percentile_ms(times, count, 99),
                           percentile_ms(times, count, 100)};
}

static bool measure(trial_t *trial, trial_result_t *result)
{
    int64_t cpu_before_ns = 0;
    int64_t cpu_after_ns = 0;
    driver_reset_totals(&trial->driver);
    /* The CPU clocks are read outside the stats, so that the cluster's time holds all of the tick thread's. */
    if (!probe_stats(trial->cluster.dir, &result->before) || !probe_cpu(&result->before, &cpu_before_ns) ||
        !probe_stats(trial->cluster.dir, &result->before))
        return false;
    int64_t driver_before_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (!play_ticks(trial, "timing", trial->lead_in, trial->ticks))
        return false;
    result->wall_ns = clock_now_ns() - trial->start_ns;
    result->driver_cpu_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - driver_before_ns;
    if (!probe_stats(trial->cluster.dir, &result->after) || !probe_cpu(&result->before, &cpu_after_ns))
        return false;
    if (result->after.recoveries != result->before.recoveries)
        return complain(false, "a worker died during the timed seconds, so their CPU time is not known");

    result->cluster_cpu_ns = cpu_after_ns - cpu_before_ns;
    result->wait_ms = waits_of(trial);
    result->totals = trial->driver.totals;
    memset(&result->totals.commit_ns, 0, sizeof result->totals.commit_ns);
    return probe_memory(&result->after, &result->memory_bytes);
}

static bool measure_with_snapshots(trial_t *trial, trial_result_t *result)
{
    int watch = snapshot_watch_open(trial->config->data);
    if (watch < 0)
        return false;
    bool measured = measure(trial, result);
    result->snapshots = snapshot_watch_close(watch);
    return measured;
}

/* The kill is aimed at the middle of a tick. That tick may commit first, so the time runs to the end of the next. */
static bool time_recovery(trial_t *trial, trial_result_t *result)
{
    driver_t *driver = &trial->driver;
    pid_t worker = result->after.workers[0];
    if (!driver_send(driver, play_next(&trial->play)))
        return false;
    int64_t aim_ns = clock_now_ns() + (int64_t)(result->wait_ms.p50 * MS_NS / 2);
    const workload_commands_t *next = play_next(&trial->play);
    if (!driver_receive_until(driver, aim_ns))
        return false;

    int64_t killed_ns = clock_now_ns();
    if (kill(worker, SIGKILL) != 0)
        return complain(false, "cannot kill worker %d: %s", worker, strerror(errno));
    if (!driver_send(driver, next) || !driver_await(driver, 0))
        return false;
    result->recovery_ns = clock_now_ns() - killed_ns;

    reading_t reading;
    return probe_stats(trial->cluster.dir, &reading) &&
           (reading.recoveries > result->after.recoveries ||
            complain(false, "those ticks did not need the worker; --kill-worker wants a busier workload"));
}

static bool run(trial_t *trial, trial_result_t *result)
{
    const trial_config_t *config = trial->config;
    more_arguments_t more;
    list_more_arguments(config, &more);
    if (config->takeover &&
        takeover_start_standby(&trial->takeover, config->data, config->workers, more.words) != EXIT_SUCCESS)
        return false;
    if (!driver_open(&trial->driver, trial->cluster.dir, trial->takeover.addresses, config->tidy_ids) ||
        !warm_up(trial))
        return false;
    /* A real-time cluster idles while the input is made, and gives its buffers back. */
    trial->lead_in = config->real_time && config->workload == &still_workload ? TICKS_PER_SECOND : 0;
    prepare(trial);
    pace(trial);
    if (!play_ticks(trial, "leading in", 0, trial->lead_in))
        return false;
    if (!(config->data && !config->data_is_stream ? measure_with_snapshots(trial, result) : measure(trial, result)))
        return false;
    if (!config->real_time && !driver_hash(&trial->driver, &result->hash))
        return false;
    if (config->kill_worker && !time_recovery(trial, result))
        return false;
    return !config->takeover || takeover_time(&trial->takeover, &trial->driver, &trial->play, &result->takeover_ns);
}

int trial_run(const trial_config_t *config, trial_result_t *result)
{
    trial_t trial = {.config = config, .progress = progress_open(), .ticks = config->seconds * TICKS_PER_SECOND};
    trial.takeover = (takeover_t){.kind = config->takeover, .leader = &trial.cluster};
    play_open(&trial.play, config->workload, config->size, config->rate_percent, config->tidy_ids);
    int status = start_cluster(config, &trial.play, &trial.cluster);
    if (status != EXIT_SUCCESS) {
        play_close(&trial.play);
        return status;
    }
    /* Batches are freed and made again in every tick, which should not cost page faults. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    *result = (trial_result_t){.npcs = trial.play.npcs, .players = trial.play.players};

    bool done = run(&trial, result);

    progress_erase(&trial.progress);
    for (size_t i = 0; i < trial.prepared.count; i++)
        VEC_FREE(&trial.prepared.at[i]);
    VEC_FREE(&trial.prepared);
    play_close(&trial.play);
    driver_close(&trial.driver);
    status = takeover_stop(&trial.takeover);
    return done ? status : EXIT_FAILURE;
}
