#include "coordinator/cluster_sockets.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#include <unistd.h>

static void fill_standing(cluster_t *cluster, cluster_stats_t *stats)
{
    medium_t *medium = cluster->store && !cluster->options->replay ? store_medium(cluster->store) : NULL;
    stats->leads = cluster->leads;
    stats->waiting = waits_cause(&cluster->waits);
    stats->leader_tick = stats->next_tick;
    if (medium && cluster->leads)
        stats->standby_count = medium->calls->list_standbys(medium, stats->standbys);
    else if (medium)
        stats->leader_tick = medium->calls->leader_tick(medium);
}

/* A standby has no engine until its world has a tick. */
static void fill_stats(void *context, cluster_stats_t *stats)
{
    cluster_t *cluster = context;
    const engine_t *engine = cluster->world.engine;
    const ticker_t *ticker = &cluster->ticker;
    int64_t now_ns = clock_now_ns();
    *stats = (cluster_stats_t){
        .world_id = cluster->world.id,
        .pid = getpid(),
        .listen = clients_address(cluster->clients),
        .world_file = cluster->config.world_path,
        .stepped = cluster->options->stepped,
        .next_tick = engine ? engine_next_tick(engine) : 0,
        .tick_us = (engine ? engine_settings(engine) : cluster->config.world->settings)->tick_us,
        .now_ns = now_ns,
        .uptime_ns = cluster->ready_ns ? now_ns - cluster->ready_ns : 0,
        .behind_ns = ticker->stepped || !ticker->clock_runs ? 0 : MAX(now_ns - ticker->due_ns - ticker->tick_ns, 0),
        .tick_thread_cpu_ns = clock_thread_cpu_ns(),
        .ticks = &ticker->stats,
        .store = cluster->store ? store_stats(cluster->store) : (store_stats_t){0},
    };
    if (engine)
        engine_stats(engine, &stats->engine);
    clients_stats(cluster->clients, &stats->clients);
    fill_standing(cluster, stats);
}

static bool open_stats(cluster_t *cluster, const char *socket)
{
    cluster->poller.stats =
        stats_server_open(socket, fill_stats, cluster, cluster->config.descriptors.stats_connections);
    return cluster->poller.stats != NULL;
}

static bool open_as_leader(cluster_t *cluster)
{
    return clients_listen(cluster->clients) && open_stats(cluster, RUNDIR_STATS_SOCKET);
}

/* An address that cannot be used should show now, and not when the leader has gone. */
bool cluster_open_sockets(cluster_t *cluster)
{
    if (!cluster->options->standby)
        return open_as_leader(cluster);
    cluster->poller.shows_stats = true;
    return endpoint_try_address(&cluster->config.endpoint, rundir_is_locked(&cluster->config.run_folder->dir)) &&
           open_stats(cluster, RUNDIR_STANDBY_SOCKET);
}

bool cluster_open_leaders_sockets(cluster_t *cluster)
{
    if (!cluster->config.run_folder->is_visited)
        return true;
    cluster_close_sockets(cluster, 0);
    return run_folder_take_over(cluster->config.run_folder, cluster->config.data_dir) && open_as_leader(cluster);
}

void cluster_close_sockets(cluster_t *cluster, int linger_ms)
{
    cluster->poller.serves_clients = cluster->poller.shows_stats = false;
    if (cluster->poller.stats)
        stats_server_close(cluster->poller.stats);
    cluster->poller.stats = NULL;
    clients_hang_up(cluster->clients, linger_ms);
}

static void tend_run_folder(cluster_t *cluster)
{
    run_folder_t *folder = cluster->config.run_folder;
    if (!run_folder_keep(folder))
        return;
    if (!folder->is_visited && access(RUNDIR_CLIENT_SOCKET, F_OK) != 0) {
        clients_listen_again(cluster->clients);
        cluster->poller.clients_due_ns = 0;
    }
    if (access(folder->is_visited ? RUNDIR_STANDBY_SOCKET : RUNDIR_STATS_SOCKET, F_OK) != 0)
        stats_server_listen(cluster->poller.stats);
}

void cluster_tend_sockets(cluster_t *cluster)
{
    int64_t now_ns = clock_now_ns();
    if (now_ns < cluster->sample_due_ns)
        return;
    cluster->sample_due_ns = now_ns + SECOND_NS;
    tend_run_folder(cluster);
    if (!cluster->world.engine)
        return;
    engine_stats_t stats;
    engine_stats(cluster->world.engine, &stats);
    tick_stats_sample_load(&cluster->ticker.stats, &stats, now_ns);
}
