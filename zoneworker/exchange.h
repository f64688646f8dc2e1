/* How workers keep in step and pass messages: a futex barrier, and one ZeroMQ batch per peer per round. All workers
 * must make the same calls in the same order. */
#ifndef ZONEWORKER_EXCHANGE_H
#define ZONEWORKER_EXCHANGE_H

#include "proto/internal.pb-c.h"
#include "zoneworker/state/records.h"
#include "zoneworker/step/step.h"

typedef struct {
    step_t *step;
    void *context, *pull, *push[WORKERS_MAX];
    Agro__Internal__Round *early[WORKERS_MAX]; /* from a peer that is already one round on */
    uint32_t barriers;
    unsigned spins;
    int64_t resumed_cpu_ns;
    mailbag_t inbox;
    records_t leaving[WORKERS_MAX]; /* handed off by the next round */
    words_t columns;                /* scratch */
} exchange_t;

/* Bits that exchange_round and exchange_barrier combine over all workers. */
enum { ANY_MESSAGE = 1, ANY_UNPUBLISHED = 2 };

void exchange_open(exchange_t *exchange, step_t *step);

/* These two bracket an order, and account for its CPU time in the report. */
void exchange_begin(exchange_t *exchange);
void exchange_end(exchange_t *exchange);

uint32_t exchange_barrier(exchange_t *exchange, uint32_t flags);

/* Sends the post and those who are leaving. Then it fills the inbox, in no order, and adopts those who have come. */
uint32_t exchange_round(exchange_t *exchange, uint32_t flags);

/* Frees the buffers that a large tick has grown. */
void exchange_trim(exchange_t *exchange);

#endif
