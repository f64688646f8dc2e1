/* The cluster's side of the public protocol, for the thread that runs the ticks. No call here waits for a client.
 *
 *     at any time:    clients_serve
 *     each tick:      clients_begin_tick  (run)  clients_prepare_acks  (journal, commit)  clients_end_tick
 *     between ticks:  the calls of question_queue.h, on clients_questions */
#ifndef COORDINATOR_CLIENTS_CLIENTS_H
#define COORDINATOR_CLIENTS_CLIENTS_H

#include "coordinator/clients/batches.h"
#include "coordinator/clients/clients_config.h"
#include "coordinator/clients/question_queue.h"
#include "coordinator/store/payloads.h"

typedef struct clients clients_t;

clients_t *clients_open(const clients_config_t *config);
void clients_close(clients_t *clients);

/* Binds the sockets, as endpoint_open does. Those who connect wait until clients_start. */
bool clients_listen(clients_t *clients);

/* Closes them, if they are open, as endpoint_close does. If they were, only clients_close may follow. */
void clients_hang_up(clients_t *clients, int linger_ms);

/* Before clients_start, for each tick that is played from the journal. A standby first calls clients_expect, which asks
 * for what the leader's clients wanted. */
void clients_expect(clients_t *clients, const stored_tick_t *tick, tick_input_t *input);
void clients_recall(clients_t *clients, const tick_input_t *input, const tick_outcome_t *outcome);
void clients_forget_recalled(clients_t *clients);

/* `takes_over` from a leader, whose clients are about to come. */
void clients_start(clients_t *clients, bool takes_over);

/* As the first of Welcome.starts. */
uint64_t clients_start_id(const clients_t *clients);

/* After the last tick: tells each client that it was the last, so that it can resume from the next without a gap. */
void clients_stop(clients_t *clients);

/* Reads a bounded number of requests and sends what clients will take. Call it again when clients_fd is readable, and
 * at the time that it returns, which may have passed. */
int64_t clients_serve(clients_t *clients);
int clients_fd(const clients_t *clients);

bool clients_step_is_due(clients_t *clients);

/* The next tick's batches, and the kinds of event wanted from it. `own` come from no client, and go first. */
tick_input_t clients_begin_tick(clients_t *clients, const tick_batch_t *own, size_t own_count, bool is_late);

/* Straight after that, for the tick's entry in the journal: as audience_pack. */
frame_t clients_audience(clients_t *clients, bool whole);

/* Returns the tick's marks. Do not serve the clients between this and clients_end_tick. */
batch_marks_t clients_prepare_acks(clients_t *clients, const tick_outcome_t *outcome);

/* After the commit of a tick that changed the settings, before clients_end_tick. */
void clients_announce_reload(clients_t *clients, tick_t tick);

/* After the commit: events and acknowledgements leave. Then clients_serve is due. */
void clients_end_tick(clients_t *clients, const tick_outcome_t *outcome);

/* As endpoint_listen_again. Follow it with clients_serve. */
void clients_listen_again(clients_t *clients);

question_queue_t *clients_questions(const clients_t *clients);

/* See endpoint_address. */
const char *clients_address(const clients_t *clients);

typedef struct {
    uint64_t sessions, questions, gaps, history_bytes;
    uint64_t areas, leases, leases_away, expired_leases;
    queue_size_t queue;
    uint64_t refusals[REASON_COUNT]; /* of whole requests */
} clients_stats_t;

void clients_stats(const clients_t *clients, clients_stats_t *stats);

#endif
