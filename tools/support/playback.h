/* What sim and replay share: a private stepped cluster whose events go to standard output, and last its hash. */
#ifndef TOOLS_SUPPORT_PLAYBACK_H
#define TOOLS_SUPPORT_PLAYBACK_H

#include "client/agro.h"
#include "common/model/vocabulary.h"
#include "tools/support/private_cluster.h"
#include "tools/support/text/event_text.h"

typedef struct {
    /* Set by the caller, or through PLAYBACK_FLAGS. */
    private_cluster_config_t config;
    uint64_t workers;
    const char *printed_kinds;                                  /* as for --events; NULL for the default */
    uint64_t observed_kinds;                                    /* wanted by `observe`, whether printed or not */
    void (*observe)(void *context, const agro_message_t *tick); /* may be NULL */
    void *context;

    private_cluster_t cluster;
    agro_client_t *client;
    event_filter_t printed;
} playback_t;

/* Rows for a table of flag_t. */
/* clang-format off */
#define EVENTS_FLAG(list) \
    {"events", "LIST", "the kinds to print, such as target,died or default,moved or all", .text = (list)}
#define PLAYBACK_FLAGS(playback) \
    {"workers", "N", "zone workers, 1 to 64 (1)", .number = &(playback)->workers, .min = 1, .max = WORKERS_MAX}, \
    {"shuffle-zones", "SEED", "keep moving the zone borders, which changes no result", \
        .given = &(playback)->config.shuffle_zones, .number = &(playback)->config.shuffle_seed}, \
    EVENTS_FLAG(&(playback)->printed_kinds)
/* clang-format on */

/* Returns an exit status; unless that is 0, it has said why and there is nothing to finish. */
int playback_start(playback_t *playback);

/* Sends the open batch, and returns once `next_tick` ticks have run. False, having said why, if the cluster failed. */
bool playback_run_until(playback_t *playback, uint64_t next_tick);

bool playback_print_hash(playback_t *playback);

/* Stops the cluster. Returns `status`, or 1 in place of 0 if the cluster failed. */
int playback_finish(playback_t *playback, int status);

#endif
