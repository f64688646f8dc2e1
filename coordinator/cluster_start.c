#include "coordinator/cluster_start.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "coordinator/cluster_sockets.h"
#include "coordinator/data/place.h"
#include "coordinator/notify.h"
#include "coordinator/world/startup.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define REOPEN_PAUSE_NS (20 * MS_NS)

static void wait_for_workers(void *context, int fd, int timeout_ms)
{
    cluster_t *cluster = context;
    poller_wait(&cluster->poller, fd, clock_now_ns() + (timeout_ms < 0 ? SECOND_NS : timeout_ms * MS_NS));
}

/* Only the first time. */
static void tell_starter(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    if (cluster->ready_ns)
        return;
    cluster->ready_ns = clock_now_ns();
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

/* ---- Playing and following ---- */

static void expect_tick(void *context, const stored_tick_t *tick, tick_input_t *input)
{
    cluster_t *cluster = context;
    if (cluster->options->standby)
        clients_expect(cluster->clients, tick, input);
}

static bool recall_tick(void *context, const tick_input_t *input, const tick_outcome_t *outcome)
{
    cluster_t *cluster = context;
    clients_recall(cluster->clients, input, outcome);
    if (cluster->options->standby) {
        cluster_tend_sockets(cluster);
        poller_wait(&cluster->poller, -1, 0);
    }
    return !cluster->poller.stop_wanted;
}

static bool await_ticks(void *context)
{
    cluster_t *cluster = context;
    const medium_t *medium = store_medium(cluster->store);
    if (medium->has_met_leader && !cluster->ready_ns) {
        log_info("standing by: following %s from tick %" PRIu32, medium->name, store_world(cluster->store)->next_tick);
        tell_starter(cluster);
    }
    if (cluster->poller.reload_wanted)
        log_warning("a standby takes its settings from the leader, and ignores SIGHUP");
    cluster->poller.reload_wanted = false;
    if (cluster->world.engine && !engine_work(cluster->world.engine, 0))
        return false;
    cluster_tend_sockets(cluster);
    poller_wait(&cluster->poller, medium->news_fd, clock_now_ns() + medium->poll_ns);
    return !cluster->poller.stop_wanted;
}

static startup_config_t configure(cluster_t *cluster)
{
    const run_options_t *options = cluster->options;
    return (startup_config_t){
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
        .has_followed = &cluster->has_followed,
        .expect = expect_tick,
        .recovered = recall_tick,
        .await = await_ticks,
    };
}

static bool open_store(cluster_t *cluster, medium_use_t use)
{
    const run_options_t *options = cluster->options;
    const char *folder = cluster->config.data_dir;
    medium_config_t config = {folder ? folder : options->data, use, options->sync_always, &cluster->waits};
    medium_t *medium = config.place ? place_open(&config) : NULL;
    cluster->store = medium || !config.place ? store_open(medium, folder) : NULL;
    return cluster->store != NULL;
}

static bool open_replay(cluster_t *cluster)
{
    if (!open_store(cluster, USE_REPLAY))
        return false;
    if (!store_world(cluster->store)->head->settings) {
        log_error("%s holds no journal; give a folder that `agro run --data` has used", cluster->config.data_dir);
        return false;
    }
    startup_config_t config = configure(cluster);
    cluster->world.replay_until = store_medium(cluster->store)->end_tick;
    return stored_ticks_begin(&cluster->replay, &cluster->world, cluster->store, &config.engine, config.world_file);
}

/* One that finds the data folder free leads for sure, so it leaves the standby's place before it plays the journal. */
static bool open_to_play(cluster_t *cluster)
{
    if (!open_store(cluster, cluster->options->standby ? USE_STAND_BY : USE_LEAD))
        return false;
    bool is_sure_to_lead =
        cluster->config.data_dir && !cluster->has_followed && !store_medium(cluster->store)->has_met_leader;
    return !is_sure_to_lead || cluster_open_leaders_sockets(cluster);
}

static bool open_world(cluster_t *cluster)
{
    startup_config_t config = configure(cluster);
    while (!cluster->poller.stop_wanted && open_to_play(cluster)) {
        found_t found = startup_run(&cluster->world, cluster->store, &config);
        if (found != FOUND_HOLE)
            return found == FOUND_LEAD;
        if (cluster->world.engine)
            log_warning("%s does not go on from tick %" PRIu32 ", where this cluster is; starting over from its newest "
                        "snapshot",
                        store_world(cluster->store)->name, store_world(cluster->store)->next_tick);
        world_close(&cluster->world);
        store_close(cluster->store);
        cluster->store = NULL;
        clients_forget_recalled(cluster->clients);
        waits_sleep(&cluster->waits, REOPEN_PAUSE_NS);
    }
    return false;
}

/* ---- Leading ---- */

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
        .waits = &cluster->waits,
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
    cluster->handover = (handover_t){.admin = &cluster->admin, .snapshots = &cluster->snapshots};
    cluster->poller.medium = store_medium(cluster->store);
    snapshots_start(&cluster->snapshots, world, cluster->store, options->snapshot_every_us);
    clients_start(cluster->clients, cluster->has_followed);
    cluster->leads = true;
}

static void announce_ready(cluster_t *cluster)
{
    const char *address = clients_address(cluster->clients);
    engine_stats_t stats;
    engine_stats(cluster->world.engine, &stats);
    cluster->poller.serves_clients = cluster->poller.shows_stats = true;
    ticker_start_clock(&cluster->ticker, clock_now_ns());
    cluster->waits.stalled_ns = cluster->sample_due_ns = 0;
    cluster_tend_sockets(cluster);
    log_info("ready: %u worker%s, %" PRIu64 " entities, tick %u, %s, in %s%s%s", stats.zone_count,
             stats.zone_count == 1 ? "" : "s", stats.entities, engine_next_tick(cluster->world.engine),
             cluster->options->stepped ? "stepped" : "real time", cluster->config.run_folder->dir.path,
             address[0] ? " and on " : "", address);
    tell_starter(cluster);
}

bool cluster_start(cluster_t *cluster)
{
    if (!cluster_open_sockets(cluster) || !(cluster->options->replay ? open_replay(cluster) : open_world(cluster)) ||
        !cluster_open_leaders_sockets(cluster))
        return false;
    start_parts(cluster);
    if (cluster->world.is_new && !cluster->options->stepped && !ticker_run_tick(&cluster->ticker))
        return false;
    announce_ready(cluster);
    return true;
}
