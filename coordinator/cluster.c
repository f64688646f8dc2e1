#include "coordinator/cluster.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "coordinator/admin.h"
#include "coordinator/clients/admission.h"
#include "coordinator/notify.h"
#include "coordinator/poller.h"
#include "coordinator/ticker.h"
#include "coordinator/world/snapshots.h"
#include "coordinator/world/startup.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* How often to look whether the disk has caught up with a snapshot. */
#define DISK_RETRY_NS (20 * MS_NS)

/* While ticks leave no spare time, a snapshot still gets a slice after one in this many, so that it always ends. */
enum { TICKS_PER_FORCED_SLICE = 8 };

typedef struct {
    cluster_config_t config;
    const run_options_t *options;
    world_t world;
    store_t *store;
    clients_t *clients;
    poller_t poller;
    ticker_t ticker;
    admin_t admin;
    snapshots_t snapshots;
    stored_ticks_t replay; /* only with options->replay */
    int64_t ready_ns;
    int64_t sample_due_ns;
} cluster_t;

static void wait_for_workers(void *context, int fd, int timeout_ms)
{
    cluster_t *cluster = context;
    poller_wait(&cluster->poller, fd, clock_now_ns() + (timeout_ms < 0 ? SECOND_NS : timeout_ms * MS_NS));
}

static void fill_stats(void *context, cluster_stats_t *stats)
{
    const cluster_t *cluster = context;
    int64_t now_ns = clock_now_ns();
    *stats = (cluster_stats_t){
        .world_id = cluster->world.id,
        .pid = getpid(),
        .listen = clients_address(cluster->clients),
        .world_file = cluster->config.world_path,
        .stepped = cluster->options->stepped,
        .next_tick = engine_next_tick(cluster->world.engine),
        .tick_us = cluster->ticker.tick_ns / 1000,
        .now_ns = now_ns,
        .uptime_ns = now_ns - cluster->ready_ns,
        .behind_ns = cluster->options->stepped ? 0 : MAX(now_ns - cluster->ticker.due_ns - cluster->ticker.tick_ns, 0),
        .tick_thread_cpu_ns = clock_thread_cpu_ns(),
        .ticks = &cluster->ticker.stats,
        .store = store_stats(cluster->store),
    };
    engine_stats(cluster->world.engine, &stats->engine);
    clients_stats(cluster->clients, &stats->clients);
}

/* ---- The loop ---- */

static bool run_tick(cluster_t *cluster)
{
    if (!ticker_run_tick(&cluster->ticker))
        return false;
    cluster->poller.clients_due_ns = 0;
    return true;
}

/* One at a time, so that a line of them cannot hold up the ticks. */
static bool obey_order(cluster_t *cluster)
{
    if (cluster->admin.reload && reload_is_ready(cluster->admin.reload)) {
        cluster->poller.clients_due_ns = 0;
        return admin_finish_reload(&cluster->admin);
    }
    if (cluster->poller.reload_wanted && !cluster->admin.reload) {
        cluster->poller.reload_wanted = false;
        if (!admin_reload(&cluster->admin, RELOAD_PLAIN))
            return false;
    }
    question_queue_t *questions = clients_questions(cluster->clients);
    const Agro__Admin *order = cluster->admin.reload ? NULL : question_queue_take_order(questions);
    if (!order)
        return true;
    if (!admin_obey(&cluster->admin, order, questions))
        return false;
    cluster->poller.clients_due_ns = 0;
    return true;
}

/* Returns the kinds of question that get no slice now. */
static unsigned ask_questions(cluster_t *cluster)
{
    bool gives_way =
        !ticker_has_spare_time(&cluster->ticker) && engine_next_tick(cluster->world.engine) % TICKS_PER_FORCED_SLICE;
    return snapshots_paused(&cluster->snapshots) | (unsigned)gives_way << ASK_SNAPSHOT |
           question_queue_ask(clients_questions(cluster->clients), cluster->world.engine, clock_now_ns());
}

static void sample_load(cluster_t *cluster, int64_t now_ns)
{
    engine_stats_t stats;
    engine_stats(cluster->world.engine, &stats);
    tick_stats_sample_load(&cluster->ticker.stats, &stats, now_ns);
    cluster->sample_due_ns = now_ns + SECOND_NS;
}

static void tend_run_folder(cluster_t *cluster)
{
    if (!run_folder_keep(cluster->config.run_folder))
        return;
    if (access(RUNDIR_CLIENT_SOCKET, F_OK) != 0) {
        clients_listen_again(cluster->clients);
        cluster->poller.clients_due_ns = 0;
    }
    if (access(RUNDIR_STATS_SOCKET, F_OK) != 0)
        stats_server_listen(cluster->poller.stats);
}

/* A replay checks the snapshots that a live world takes. */
static bool tend_snapshots(cluster_t *cluster)
{
    return cluster->options->replay ? stored_ticks_check_state(&cluster->replay)
                                    : snapshots_ask_if_due(&cluster->snapshots);
}

/* Orders, snapshots, answers, and a worker's death. */
static bool do_chores(cluster_t *cluster)
{
    if (!obey_order(cluster) || !tend_snapshots(cluster))
        return false;
    bool answering = question_queue_count(clients_questions(cluster->clients)) > 0;
    if (!engine_work(cluster->world.engine, ask_questions(cluster)))
        return false;
    if (answering)
        cluster->poller.clients_due_ns = clients_serve(cluster->clients);
    int64_t now_ns = clock_now_ns();
    if (now_ns >= cluster->sample_due_ns) {
        sample_load(cluster, now_ns);
        tend_run_folder(cluster);
    }
    return true;
}

/* When the loop must next turn, unless a socket wakes it first. */
static int64_t next_turn_ns(cluster_t *cluster)
{
    if (ticker_is_due(&cluster->ticker))
        return 0;
    if (!ticker_has_spare_time(&cluster->ticker))
        return cluster->ticker.due_ns;
    if (cluster->poller.stop_wanted || (cluster->poller.reload_wanted && !cluster->admin.reload) ||
        engine_has_work(cluster->world.engine, ask_questions(cluster)) ||
        question_queue_has_news(clients_questions(cluster->clients)))
        return 0;
    int64_t turn_ns = snapshots_paused(&cluster->snapshots) ? clock_now_ns() + DISK_RETRY_NS : cluster->sample_due_ns;
    return cluster->options->stepped ? turn_ns : MIN(turn_ns, cluster->ticker.due_ns);
}

static bool loop(cluster_t *cluster)
{
    while (!cluster->poller.stop_wanted) {
        bool ticking = ticker_is_due(&cluster->ticker);
        if (ticking && !run_tick(cluster))
            return false;
        if ((ticking || ticker_has_spare_time(&cluster->ticker)) && !do_chores(cluster))
            return false;
        /* Just before a tick, a worker's death is left for the tick to find. */
        int deaths_fd = ticker_has_spare_time(&cluster->ticker) ? engine_fd(cluster->world.engine) : -1;
        poller_wait(&cluster->poller, deaths_fd, next_turn_ns(cluster));
    }
    return true;
}

/* ---- Start and stop ---- */

static bool recall_tick(void *context, const tick_outcome_t *outcome)
{
    cluster_t *cluster = context;
    clients_recall(cluster->clients, outcome);
    return !cluster->poller.stop_wanted;
}

static bool open_world(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    cluster->store = store_open(&(store_config_t){cluster->config.data_dir, options->replay, options->sync_always});
    if (!cluster->store)
        return false;
    startup_config_t config = {
        .engine = {.workers = options->workers,
                   .pin = options->pin,
                   .shuffle_zones = options->shuffle_zones,
                   .log_json = options->log_json,
                   .shuffle_seed = options->shuffle_seed,
                   .settings = cluster->config.world->settings,
                   .data_dir = options->replay ? NULL : cluster->config.data_dir,
                   .wait = wait_for_workers,
                   .context = cluster},
        .world_file = cluster->config.world,
        .keep_settings = !options->world && options->overrides.count == 0,
        .recovered = recall_tick,
    };
    if (!options->replay)
        return startup_run(&cluster->world, cluster->store, &config);
    cluster->world.replay_until = store_world(cluster->store)->end_tick;
    return stored_ticks_begin(&cluster->replay, &cluster->world, cluster->store, &config.engine, config.world_file);
}

/* Sets up the parts that need an open world. */
static void start_parts(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    world_t *world = &cluster->world;
    worldfile_t *file = cluster->config.world;
    cluster->ticker = (ticker_t){
        .world = world,
        .store = cluster->store,
        .clients = cluster->clients,
        .replay = options->replay ? &cluster->replay : NULL,
        .stepped = options->stepped,
        .tick_ns = engine_settings(world->engine)->tick_us * 1000,
        .lifespan = lifespan_of(engine_settings(world->engine)->tick_us, options->stepped),
    };
    if (world->is_new)
        cluster->ticker.spawn_table = spawn_table_pack(file);
    free(file->spawns);
    file->spawns = NULL;
    file->spawn_count = 0;
    for (; file->map_file_count; file->map_file_count--)
        free(file->map_files[file->map_file_count - 1].file);
    cluster->admin = (admin_t){
        .world = world,
        .store = cluster->store,
        .stepped = options->stepped,
        .replay = options->replay,
        .workers_max = cluster->config.descriptors.workers,
        .world_file = {.path = cluster->config.world_path,
                       .overrides = options->overrides.at,
                       .override_count = options->overrides.count},
    };
    snapshots_start(&cluster->snapshots, world, cluster->store, options->snapshot_every_us);
    clients_start(cluster->clients);
}

static void announce_ready(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    const char *address = clients_address(cluster->clients);
    engine_stats_t stats;
    engine_stats(cluster->world.engine, &stats);
    cluster->poller.is_serving = true;
    cluster->ready_ns = clock_now_ns();
    ticker_start_clock(&cluster->ticker, cluster->ready_ns);
    sample_load(cluster, cluster->ready_ns);
    log_info("ready: %u worker%s, %" PRIu64 " entities, tick %u, %s, in %s%s%s", stats.zone_count,
             stats.zone_count == 1 ? "" : "s", stats.entities, engine_next_tick(cluster->world.engine),
             options->stepped ? "stepped" : "real time", cluster->config.run_folder->dir.path,
             address[0] ? " and on " : "", address);
    if (options->lifeline_fd < 0)
        notify_service_manager("READY=1");
    log_copy_errors(-1);
    if (options->why_fd >= 0)
        close(options->why_fd);
    if (options->ready_fd >= 0) {
        if (write(options->ready_fd, "\n", 1) != 1)
            log_warning("cannot write to --ready-fd: %s", strerror(errno));
        close(options->ready_fd);
    }
}

static bool finish_store(cluster_t *cluster)
{
    if (cluster->options->replay)
        return stored_ticks_check_end(&cluster->replay);
    bool has_snapshot = snapshots_write_last(&cluster->snapshots);
    return store_finish(cluster->store) && has_snapshot;
}

/* In real time, what was accepted still applies. On a stepped cluster only a client may move the clock. */
static bool stop(cluster_t *cluster)
{
    clients_stats_t clients;
    if (cluster->options->lifeline_fd < 0)
        notify_service_manager("STOPPING=1");
    if (!admin_finish_reload(&cluster->admin))
        return false;
    clients_stats(cluster->clients, &clients);
    if (!cluster->options->stepped && clients.queue.batches > 0 && !run_tick(cluster))
        return false;
    clients_stop(cluster->clients);
    cluster->poller.is_serving = false;
    if (!finish_store(cluster))
        return false;
    log_info("stopped at tick %u", engine_next_tick(cluster->world.engine));
    return true;
}

static bool run(cluster_t *cluster)
{
    if (!open_world(cluster))
        return cluster->poller.stop_wanted;
    start_parts(cluster);
    if (cluster->world.is_new && !cluster->options->stepped && !run_tick(cluster))
        return false;
    announce_ready(cluster);
    return loop(cluster) && stop(cluster);
}

static void limit_connections(const cluster_config_t *config)
{
    const descriptor_shares_t *shares = &config->descriptors;
    admission_set_lowest_descriptors(shares->limit - shares->connections, shares->limit - shares->tcp_connections);
    if (shares->tcp_connections < CLIENTS_MAX && config->options->lifeline_fd < 0)
        log_warning("the limit of %u open files (`ulimit -n`) leaves room for only %u connections and %u workers",
                    shares->limit, shares->connections, shares->workers);
}

bool cluster_run(const cluster_config_t *config)
{
    const run_options_t *options = config->options;
    cluster_t *cluster = must_calloc(1, sizeof *cluster);
    cluster->config = *config;
    cluster->options = options;
    limit_connections(config);
    cluster->clients =
        clients_open(&(clients_config_t){config->endpoint, &cluster->world, options->stepped, options->replay});
    stats_server_t *stats =
        cluster->clients ? stats_server_open(fill_stats, cluster, config->descriptors.stats_connections) : NULL;
    cluster->poller = (poller_t){
        .signal_fd = config->signal_fd,
        .clients = cluster->clients,
        .stats = stats,
    };
    poller_watch_lifeline(&cluster->poller, options->lifeline_fd);
    bool clean = stats && run(cluster);
    if (cluster->poller.owner_fd >= 0)
        close(cluster->poller.owner_fd);

    cluster->poller.is_serving = false;
    reload_abandon(cluster->admin.reload);
    world_close(&cluster->world);
    store_close(cluster->store);
    if (stats)
        stats_server_close(stats);
    if (cluster->clients)
        clients_close(cluster->clients);
    spawn_changes_free(&cluster->ticker.spawn_changes);
    spawn_table_free(&cluster->ticker.spawn_table);
    free(cluster);
    return clean;
}
