#include "coordinator/cluster.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "coordinator/clients/admission.h"
#include "coordinator/cluster_loop.h"
#include "coordinator/cluster_sockets.h"
#include "coordinator/cluster_start.h"
#include "coordinator/notify.h"

#include <unistd.h>

/* How long a leader that is told to stop still waits for a stream's servers. */
#define STOP_WAIT_NS (10 * SECOND_NS)

/* After a handover, a client gets what it has missed from the successor, which waits for these sockets to close. */
enum { STOP_LINGER_MS = 250, HANDOVER_LINGER_MS = 20 };

/* It may be in the middle of a tick, so the clients wait. The stats say why. */
static void wait_for_store(void *context, int64_t until_ns)
{
    cluster_t *cluster = context;
    poller_t *poller = &cluster->poller;
    bool served_clients = poller->serves_clients;
    bool showed_stats = poller->shows_stats;
    poller->serves_clients = false;
    poller->shows_stats = true;
    poller_wait(poller, -1, until_ns);
    poller->serves_clients = served_clients;
    poller->shows_stats = showed_stats;
    if (poller->stop_wanted)
        cluster->waits.limit_ns = cluster->leads ? STOP_WAIT_NS : 0;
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
    cluster->waits.limit_ns = STOP_WAIT_NS;
    if (!admin_finish_reload(&cluster->admin))
        return false;
    clients_stats(cluster->clients, &clients);
    if (!cluster->options->stepped && clients.queue.batches > 0 && !ticker_run_tick(&cluster->ticker))
        return false;
    clients_stop(cluster->clients);
    cluster->poller.serves_clients = cluster->poller.shows_stats = false;
    if (!finish_store(cluster))
        return false;
    log_info("stopped at tick %u", engine_next_tick(cluster->world.engine));
    return true;
}

static void make_way(cluster_t *cluster)
{
    clients_stop(cluster->clients);
    cluster_close_sockets(cluster, HANDOVER_LINGER_MS);
    run_folder_release(cluster->config.run_folder, false);
}

static bool run(cluster_t *cluster)
{
    if (!cluster_start(cluster))
        return cluster->poller.stop_wanted && !cluster->leads;
    handed_t handed = cluster_loop(cluster);
    if (handed == LEAD_PASSED)
        make_way(cluster);
    if (handed != LEAD_FAULT && cluster->options->lifeline_fd < 0)
        notify_service_manager("STOPPING=1");
    return handed == LEAD_PASSED || (handed == LEAD_KEPT && stop(cluster));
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
    waits_open(&cluster->waits, wait_for_store, cluster);
    cluster->clients =
        clients_open(&(clients_config_t){config->endpoint, &cluster->world, options->stepped, options->replay});
    cluster->poller = (poller_t){.signal_fd = config->signal_fd, .clients = cluster->clients};
    poller_watch_lifeline(&cluster->poller, options->lifeline_fd);
    bool clean = run(cluster);
    if (cluster->poller.owner_fd >= 0)
        close(cluster->poller.owner_fd);

    /* The sockets go first, since a standby may be waiting for the store. */
    cluster_close_sockets(cluster, STOP_LINGER_MS);
    cluster->waits.limit_ns = 0;
    cluster->poller.medium = NULL;
    reload_abandon(cluster->admin.reload);
    world_close(&cluster->world);
    store_close(cluster->store);
    clients_close(cluster->clients);
    waits_close(&cluster->waits);
    spawn_changes_free(&cluster->ticker.spawn_changes);
    spawn_table_free(&cluster->ticker.spawn_table);
    free(cluster);
    return clean;
}
