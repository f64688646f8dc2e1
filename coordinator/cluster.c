#include "coordinator/cluster.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/notify.h"
#include "coordinator/reload.h"
#include "coordinator/spawn_table.h"
#include "coordinator/stats/server.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* How often to look whether the disk has caught up with a snapshot. */
#define DISK_RETRY_NS (20 * MS_NS)

/* Real time: a slice of the engine's background work starts only if there is this much time before the next tick. */
#define SLICE_NS (5 * MS_NS)

/* While there is not, a snapshot still gets a slice after one tick in this many, so that it ends under any load. */
enum { TICKS_PER_FORCED_SLICE = 8 };

typedef struct {
    cluster_config_t config;
    const run_options_t *options;
    clients_t *clients;
    stats_server_t *stats;
    store_t *store;
    store_world_t world;
    settings_t *reloaded; /* what world.changed_settings points to, unless that is the store's */
    spawn_table_t spawn_table;
    tally_t tally;
    int lifeline_fd;
    bool ready, stopping, reload_signalled;
    int64_t ready_ns;
    int64_t tick_ns;      /* a tick's length */
    int64_t due_ns;       /* in real time, when the next tick should start */
    int64_t serve_due_ns; /* when the clients need attention though their socket is quiet */
    int64_t sample_due_ns;
} cluster_t;

/* ---- Sockets ---- */

static void read_signals(cluster_t *cluster)
{
    struct signalfd_siginfo signal;
    while (read(cluster->config.signal_fd, &signal, sizeof signal) == sizeof signal) {
        if (signal.ssi_signo == SIGHUP)
            cluster->reload_signalled = true;
        else
            cluster->stopping = true;
    }
}

static void read_lifeline(cluster_t *cluster)
{
    char ignored[64];
    ssize_t got = read(cluster->lifeline_fd, ignored, sizeof ignored);
    if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) {
        cluster->stopping = true;
        cluster->lifeline_fd = -1;
    }
}

/* Sleeps until `fd` or a socket is readable, or until that time, and deals with the sockets. It runs in the middle of
 * ticks too, so it only takes note of whatever would change the engine. */
static void serve(cluster_t *cluster, int fd, int64_t until_ns)
{
    enum { CALLER, SIGNALS, LIFELINE, CLIENTS, STATS, WATCHED };
    struct pollfd watched[WATCHED] = {
        [CALLER] = {fd, POLLIN, 0},
        [SIGNALS] = {cluster->config.signal_fd, POLLIN, 0},
        [LIFELINE] = {cluster->lifeline_fd, POLLIN, 0},
        [CLIENTS] = {cluster->ready ? clients_fd(cluster->clients) : -1, POLLIN, 0},
        [STATS] = {cluster->ready ? stats_server_fd(cluster->stats) : -1, POLLIN, 0},
    };
    int64_t wake_ns = cluster->ready ? MIN(until_ns, cluster->serve_due_ns) : until_ns;
    int64_t now_ns = clock_now_ns();
    int64_t sleep_ns = MAX(wake_ns - now_ns, 0);
    ppoll(watched, WATCHED, &(struct timespec){sleep_ns / SECOND_NS, sleep_ns % SECOND_NS}, NULL);

    if (watched[SIGNALS].revents)
        read_signals(cluster);
    if (watched[LIFELINE].revents)
        read_lifeline(cluster);
    if (cluster->ready && (watched[CLIENTS].revents || clock_now_ns() >= cluster->serve_due_ns))
        cluster->serve_due_ns = clients_serve(cluster->clients);
    if (watched[STATS].revents)
        stats_server_serve(cluster->stats);
}

static void wait_for_workers(void *context, int fd, int timeout_ms)
{
    serve(context, fd, clock_now_ns() + (timeout_ms < 0 ? SECOND_NS : timeout_ms * MS_NS));
}

static void fill_report(void *context, report_t *report)
{
    const cluster_t *cluster = context;
    int64_t now_ns = clock_now_ns();
    *report = (report_t){
        .world_id = cluster->world.id,
        .pid = getpid(),
        .listen = clients_address(cluster->clients),
        .stepped = cluster->options->stepped,
        .next_tick = engine_next_tick(cluster->world.engine),
        .tick_us = cluster->tick_ns / 1000,
        .now_ns = now_ns,
        .uptime_ns = now_ns - cluster->ready_ns,
        .behind_ns = cluster->options->stepped ? 0 : MAX(now_ns - cluster->due_ns - cluster->tick_ns, 0),
        .tick_thread_cpu_ns = clock_thread_cpu_ns(),
        .tally = &cluster->tally,
    };
    engine_stats(cluster->world.engine, &report->engine);
    clients_stats(cluster->clients, &report->clients);
    store_stats(cluster->store, &report->store);
}

/* ---- A tick ---- */

static void change_settings(cluster_t *cluster, settings_t *settings)
{
    free(cluster->reloaded);
    cluster->world.changed_settings = cluster->reloaded = settings;
}

static void keep_time(cluster_t *cluster, const engine_input_t *input, const engine_outcome_t *outcome,
                      int64_t began_ns)
{
    int64_t now_ns = clock_now_ns();
    cluster->due_ns += cluster->tick_ns;
    bool late = cluster->ready && !cluster->options->stepped && now_ns > cluster->due_ns;
    tally_tick(&cluster->tally, input, outcome, now_ns - began_ns, late);
    if (late && now_ns - cluster->due_ns > SECOND_NS)
        log_warning("ticks are running %" PRId64 " ms late", (now_ns - cluster->due_ns) / MS_NS);
}

static bool run_tick(cluster_t *cluster)
{
    engine_t *engine = cluster->world.engine;
    if (engine_next_tick(engine) >= TICK_LIMIT) {
        log_error("the world has run its %u ticks; start a new one", TICK_LIMIT);
        return false;
    }
    int64_t began_ns = clock_now_ns();
    bool is_late = began_ns - cluster->due_ns > cluster->tick_ns / 10;
    uint64_t on_request;
    tick_batches_t taken =
        clients_begin_tick(cluster->clients, cluster->spawn_table.at, cluster->spawn_table.count, is_late, &on_request);
    engine_input_t input = {taken.batches, taken.batch_count, cluster->world.changed_settings, 0};
    if (cluster->options->replay && !store_recorded_input(cluster->store, &input))
        return false;
    input.on_request = on_request;

    engine_outcome_t outcome;
    if (!engine_run(engine, &input, &outcome) || !spawn_table_check(&cluster->spawn_table, &input, &outcome))
        return false;
    size_t mark_count;
    const store_mark_t *marks = clients_judge_tick(cluster->clients, &outcome, &mark_count);
    if (!store_append(cluster->store, &input, &outcome, marks, mark_count))
        return false;
    engine_commit(engine);
    keep_time(cluster, &input, &outcome, began_ns);
    CRASH_POINT("before_replies");
    clients_end_tick(cluster->clients, &outcome);
    CRASH_POINT("after_replies");
    cluster->serve_due_ns = 0;
    spawn_table_free(&cluster->spawn_table);
    change_settings(cluster, NULL);
    return true;
}

/* ---- Between ticks ---- */

/* Returns false if the cluster must stop. */
static bool reload(cluster_t *cluster, reason_t *refused, char why[RELOAD_WHY_BYTES])
{
    const run_options_t *options = cluster->options;
    const settings_t *current = engine_settings(cluster->world.engine);
    worldfile_request_t source = {
        .path = cluster->config.world_path,
        .overrides = options->overrides.at,
        .override_count = options->overrides.count,
    };
    settings_t *merged = reload_settings(&source, current, why);
    *refused = merged ? REASON_NONE : REASON_BAD_VALUE;
    if (!merged)
        return true;
    if (settings_bytes(merged) == settings_bytes(current) && memcmp(merged, current, settings_bytes(merged)) == 0) {
        log_info("reloaded %s: nothing has changed", source.path);
        free(merged);
        merged = NULL;
    } else {
        log_info("reloaded %s: it applies from tick %u", source.path, engine_next_tick(cluster->world.engine));
    }
    change_settings(cluster, merged);
    return store_hold_settings(cluster->store, merged);
}

/* One at a time, so that a line of them cannot hold up the ticks. */
static bool obey_order(cluster_t *cluster)
{
    char why[RELOAD_WHY_BYTES];
    reason_t refused;
    if (cluster->reload_signalled) {
        cluster->reload_signalled = false;
        if (!reload(cluster, &refused, why))
            return false;
    }
    questions_t *questions = clients_questions(cluster->clients);
    const Agro__Admin *order = questions_take_order(questions);
    if (!order)
        return true;
    if (order->order_case == AGRO__ADMIN__ORDER_RESIZE) {
        if (!engine_resize(cluster->world.engine, order->resize))
            return false;
        engine_stats_t stats;
        engine_stats(cluster->world.engine, &stats);
        bool resized = stats.zone_count == order->resize;
        log_info("%s %u workers", resized ? "resized to" : "going on with", stats.zone_count);
        questions_answer_order(questions, resized ? REASON_NONE : REASON_NO_MEMORY,
                               resized ? "" : "the machine has no room for that; the cluster's log says why");
    } else {
        if (!reload(cluster, &refused, why))
            return false;
        questions_answer_order(questions, refused, why);
    }
    cluster->serve_due_ns = 0;
    return true;
}

static bool has_time_for_chores(const cluster_t *cluster)
{
    return cluster->options->stepped || clock_now_ns() + MIN(SLICE_NS, cluster->tick_ns / 2) < cluster->due_ns;
}

/* Returns the kinds of question that get no slice now. */
static unsigned ask_questions(cluster_t *cluster)
{
    bool gives_way = !has_time_for_chores(cluster) && engine_next_tick(cluster->world.engine) % TICKS_PER_FORCED_SLICE;
    return store_paused(cluster->store) | (unsigned)gives_way << ASK_SNAPSHOT |
           questions_ask(clients_questions(cluster->clients), cluster->world.engine, clock_now_ns());
}

static void sample_load(cluster_t *cluster, int64_t now_ns)
{
    engine_stats_t stats;
    engine_stats(cluster->world.engine, &stats);
    tally_sample_load(&cluster->tally, &stats, now_ns);
    cluster->sample_due_ns = now_ns + SECOND_NS;
}

/* Orders, snapshots, answers, and a worker's death. */
static bool do_chores(cluster_t *cluster)
{
    if (!obey_order(cluster) || !store_work(cluster->store))
        return false;
    bool answering = questions_count(clients_questions(cluster->clients)) > 0;
    if (!engine_work(cluster->world.engine, ask_questions(cluster)))
        return false;
    if (answering)
        cluster->serve_due_ns = clients_serve(cluster->clients);
    int64_t now_ns = clock_now_ns();
    if (now_ns >= cluster->sample_due_ns)
        sample_load(cluster, now_ns);
    return true;
}

static bool tick_is_due(cluster_t *cluster)
{
    return cluster->options->stepped ? clients_step_is_due(cluster->clients) : clock_now_ns() >= cluster->due_ns;
}

/* When the loop must next turn, unless a socket wakes it first. */
static int64_t next_turn_ns(cluster_t *cluster)
{
    if (tick_is_due(cluster))
        return 0;
    if (!has_time_for_chores(cluster))
        return cluster->due_ns;
    if (cluster->stopping || cluster->reload_signalled ||
        engine_has_work(cluster->world.engine, ask_questions(cluster)) ||
        questions_are_fresh(clients_questions(cluster->clients)))
        return 0;
    int64_t turn_ns = store_paused(cluster->store) ? clock_now_ns() + DISK_RETRY_NS : cluster->sample_due_ns;
    return cluster->options->stepped ? turn_ns : MIN(turn_ns, cluster->due_ns);
}

static bool loop(cluster_t *cluster)
{
    while (!cluster->stopping) {
        bool ticking = tick_is_due(cluster);
        if (ticking && !run_tick(cluster))
            return false;
        if ((ticking || has_time_for_chores(cluster)) && !do_chores(cluster))
            return false;
        /* Just before a tick, a worker's death is left for the tick to find. */
        int deaths_fd = has_time_for_chores(cluster) ? engine_fd(cluster->world.engine) : -1;
        serve(cluster, deaths_fd, next_turn_ns(cluster));
    }
    return true;
}

/* ---- Start and stop ---- */

static bool recall_tick(void *context, const engine_outcome_t *outcome)
{
    cluster_t *cluster = context;
    clients_recall(cluster->clients, outcome, 0);
    return !cluster->stopping;
}

static bool open_world(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    worldfile_t *file = cluster->config.world;
    store_config_t config = {
        .folder = cluster->config.data_dir,
        .replay = options->replay,
        .sync_always = options->sync_always,
        .snapshot_every_us = options->snapshot_every_us,
        .keep_settings = !options->world && options->overrides.count == 0,
        .engine = {.workers = options->workers,
                   .pin = options->pin,
                   .shuffle_zones = options->shuffle_zones,
                   .log_json = options->log_json,
                   .shuffle_seed = options->shuffle_seed,
                   .settings = file->settings,
                   .wait = wait_for_workers,
                   .context = cluster},
        .recovered = recall_tick,
    };
    cluster->store = store_open(&config, &cluster->world);
    if (!cluster->store)
        return false;
    if (cluster->world.is_new)
        cluster->spawn_table = spawn_table_pack(file);
    free(file->spawns);
    file->spawns = NULL;
    file->spawn_count = 0;
    cluster->tick_ns = engine_settings(cluster->world.engine)->tick_us * 1000;
    clients_start(cluster->clients);
    return true;
}

static void announce_ready(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    const char *address = clients_address(cluster->clients);
    engine_stats_t stats;
    engine_stats(cluster->world.engine, &stats);
    cluster->ready = true;
    cluster->ready_ns = cluster->due_ns = clock_now_ns();
    sample_load(cluster, cluster->ready_ns);
    log_info("ready: %u worker%s, %" PRIu64 " entities, tick %u, %s, in %s%s%s", stats.zone_count,
             stats.zone_count == 1 ? "" : "s", stats.entities, engine_next_tick(cluster->world.engine),
             options->stepped ? "stepped" : "real time", cluster->config.run_dir, address[0] ? " and on " : "",
             address);
    if (options->lifeline_fd < 0)
        notify_service_manager("READY=1");
    if (options->ready_fd >= 0) {
        if (write(options->ready_fd, "\n", 1) != 1)
            log_warning("cannot write to --ready-fd: %s", strerror(errno));
        close(options->ready_fd);
    }
}

/* In real time, what was accepted still applies. On a stepped cluster only a client may move the clock. */
static bool stop(cluster_t *cluster)
{
    clients_stats_t clients;
    if (cluster->options->lifeline_fd < 0)
        notify_service_manager("STOPPING=1");
    clients_stats(cluster->clients, &clients);
    if (!cluster->options->stepped && clients.queue.batches > 0 && !run_tick(cluster))
        return false;
    clients_stop(cluster->clients);
    cluster->ready = false;
    if (!store_stop(cluster->store))
        return false;
    log_info("stopped at tick %u", engine_next_tick(cluster->world.engine));
    return true;
}

static bool run(cluster_t *cluster)
{
    if (!open_world(cluster))
        return cluster->stopping;
    if (cluster->world.is_new && !cluster->options->stepped && !run_tick(cluster))
        return false;
    announce_ready(cluster);
    return loop(cluster) && stop(cluster);
}

bool cluster_run(const cluster_config_t *config)
{
    const run_options_t *options = config->options;
    cluster_t *cluster = must_calloc(1, sizeof *cluster);
    cluster->config = *config;
    cluster->options = options;
    cluster->lifeline_fd = options->lifeline_fd;
    cluster->clients =
        clients_open(&(clients_config_t){config->gate, &cluster->world, options->stepped, options->replay});
    cluster->stats = cluster->clients ? stats_server_open(fill_report, cluster) : NULL;
    bool clean = cluster->stats && run(cluster);

    cluster->ready = false;
    store_close(cluster->store);
    if (cluster->stats)
        stats_server_close(cluster->stats);
    if (cluster->clients)
        clients_close(cluster->clients);
    spawn_table_free(&cluster->spawn_table);
    free(cluster->reloaded);
    free(cluster);
    return clean;
}
