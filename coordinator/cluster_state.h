/* What the files cluster*.c share. */
#ifndef COORDINATOR_CLUSTER_STATE_H
#define COORDINATOR_CLUSTER_STATE_H

#include "coordinator/cluster_config.h"
#include "coordinator/handover.h"
#include "coordinator/poller.h"
#include "coordinator/ticker.h"

typedef struct {
    cluster_config_t config;
    const run_options_t *options;
    waits_t waits;
    world_t world;
    store_t *store; /* NULL while it is being opened */
    clients_t *clients;
    poller_t poller;
    ticker_t ticker;
    admin_t admin;
    snapshots_t snapshots;
    handover_t handover;
    stored_ticks_t replay; /* only with options->replay */
    bool has_followed;     /* another cluster has led since this one started */
    bool leads;
    int64_t ready_ns; /* 0 until it has first led, or caught up as a standby */
    int64_t sample_due_ns;
} cluster_t;

#endif
