/* All that a worker process holds. */
#ifndef ZONEWORKER_WORKER_H
#define ZONEWORKER_WORKER_H

#include "zoneworker/answers.h"
#include "zoneworker/exchange.h"
#include "zoneworker/mail/sort.h"
#include "zoneworker/sieve.h"
#include "zoneworker/step/compact.h"
#include "zoneworker/step/route.h"

typedef struct {
    step_t step;
    exchange_t exchange;
    outbox_t outbox;
    answers_t answers;
    router_t router;
    sorter_t sorter;
    compactor_t compactor;
    area_index_t areas;
    int64_t phase_started_ns;
    size_t buffer_bytes; /* a measure of the largest tick since the buffers were last freed */
    peak_t buffer_peak;
    unsigned trims_left;
    size_t passed_bytes; /* of messages and moves, since the buffers' use was last noted */
    size_t trimmed_row_room;

    /* After the cuts move, every row is looked at once, a share in each tick. */
    uint32_t cuts_version;
    row_t unsettled; /* the rows below this are still to do */
} worker_t;

static inline report_t *worker_report(const worker_t *worker)
{
    return &step_shm(&worker->step)->own->report;
}

#endif
