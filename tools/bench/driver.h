/* The benchmark's client: sends a workload's ticks through libagro, and counts and times what comes back.
 * A function that returns false has said why. */
#ifndef TOOLS_BENCH_DRIVER_H
#define TOOLS_BENCH_DRIVER_H

#include "client/agro.h"
#include "common/base/clock.h"
#include "tools/bench/workload.h"

#define TICK_NS (SECOND_NS / TICKS_PER_SECOND)

typedef struct {
    uint64_t commands, refused, events;
    uint64_t deaths, health_restored;
    VEC(int64_t) commit_ns; /* when each batch was acknowledged, which is after its events */
} driver_totals_t;

typedef struct {
    agro_client_t *client;
    driver_totals_t totals;
    bool has_tidy_ids, may_reconnect;
    unsigned reconnections;
    int64_t ticked_ns, longest_pause_ns; /* when it last got a tick, and the longest time between two */
} driver_t;

/* By the addresses, unless there are none. */
bool driver_open(driver_t *driver, const char *run_dir, const char *addresses, bool tidy_ids);
void driver_close(driver_t *driver);
void driver_reset_totals(driver_t *driver);

/* Sends one batch; on a stepped cluster it also steps one tick. */
bool driver_send(driver_t *driver, const workload_commands_t *commands);

/* Receives until no more than this many batches are unacknowledged. */
bool driver_await(driver_t *driver, size_t in_flight);

/* Receives until this time of clock_now_ns. */
bool driver_receive_until(driver_t *driver, int64_t until_ns);

bool driver_hash(driver_t *driver, uint64_t *hash);

#endif
