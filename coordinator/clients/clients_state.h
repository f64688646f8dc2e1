/* What clients.c, which takes the clients through a tick, shares with reception.c, which reads their requests. */
#ifndef COORDINATOR_CLIENTS_CLIENTS_STATE_H
#define COORDINATOR_CLIENTS_CLIENTS_STATE_H

#include "coordinator/clients/audience.h"
#include "coordinator/clients/batches.h"
#include "coordinator/clients/clients_config.h"
#include "coordinator/clients/lease_clock.h"
#include "coordinator/clients/question_queue.h"
#include "coordinator/clients/rewind.h"
#include "coordinator/clients/watched_areas.h"

struct clients {
    clients_config_t config;
    endpoint_t *endpoint;
    int fd;
    uint8_t *request_memory;
    event_history_t history;
    sessions_t sessions;
    rewind_t rewind;
    batches_t *batches;
    question_queue_t *questions;
    watched_areas_t areas;
    audience_t audience;
    lease_clock_t leases;
    VEC(tick_batch_t) own;      /* the running tick's batches from no client */
    const tick_batch_t *clears; /* the one in its input that ends leases, or NULL */
    bool is_ticking;
    uint32_t abilities_announced;
    tick_t reloaded_before; /* as in a Welcome */
    uint64_t on_request;    /* of the running tick, or the last one played */
    uint64_t missed_kinds;
    int64_t missed_until_ns;
    int64_t probed_ns;
};

/* The first tick that has not begun. */
static inline tick_t coming_tick(const struct clients *clients)
{
    return clients->history.next_tick + clients->is_ticking;
}

/* Free the array. */
static inline char **ability_names(const settings_t *settings)
{
    char **names = must_calloc(settings->ability_count + 1, sizeof *names);
    for (uint32_t i = 0; i < settings->ability_count; i++)
        names[i] = (char *)settings_abilities(settings)[i].name;
    return names;
}

#endif
