/* A zone worker, and the orders that it carries out. */
#ifndef ZONEWORKER_WORKER_H
#define ZONEWORKER_WORKER_H

#include "zoneworker/answers.h"
#include "zoneworker/exchange.h"
#include "zoneworker/outbox.h"
#include "zoneworker/route.h"
#include "zoneworker/sort.h"
#include "zoneworker/stirs.h"

typedef struct {
    world_t world;
    exchange_t exchange;
    outbox_t outbox;
    stirs_t stirs;
    answers_t answers;
    router_t router;
    sorter_t sorter;
    rows_t rows; /* scratch */
    VEC(departure_t) departures;
    int64_t phase_started_ns;
    size_t buffer_bytes; /* a measure of the largest tick since the buffers were last freed */
    peak_t buffer_peak;

    /* After the cuts move, every row is looked at once, a share in each tick. */
    uint32_t cuts_version;
    row_t unsettled; /* the rows below this are still to do */
} worker_t;

static inline report_t *worker_report(const worker_t *worker)
{
    return &worker->world.arena.supply.own->report;
}

void worker_tick(worker_t *worker);

/* Sends away those who are well past the zone's edge, and takes in those who come. It ends a transaction. */
void worker_hand_off(worker_t *worker, bool hurry);

#endif
