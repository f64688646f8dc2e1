/* The life of a batch: it is checked as it arrives, waits in the queue, goes into a tick, and is acknowledged after the
 * commit. */
#ifndef COORDINATOR_CLIENTS_BATCHES_H
#define COORDINATOR_CLIENTS_BATCHES_H

#include "coordinator/clients/batch_queue.h"
#include "coordinator/clients/request.h"
#include "coordinator/clients/sessions.h"
#include "coordinator/world/world.h"

typedef struct batches batches_t;

typedef struct {
    sessions_t *sessions;
    const world_t *world;
    bool stepped, replay;
} batches_config_t;

batches_t *batches_new(const batches_config_t *config);
void batches_free(batches_t *batches);

/* Queues a Batch request, or answers it at once. May move the contents out of `commands`. */
void batches_receive(batches_t *batches, session_t *session, const request_t *request, zmq_msg_t *commands);

/* For each new session. One that resumes its client's earlier session goes on with that one's step. */
void batches_greet(batches_t *batches, const session_t *session, bool resumes);

/* At a Goodbye. With `forget`, the world forgets the name once its queued batches have applied. */
void batches_part(batches_t *batches, const session_t *session, bool forget);

/* This name's last batch; 0 if it has none. */
uint64_t batches_last_committed(const batches_t *batches, const char *name);
uint64_t batches_last_received(const batches_t *batches, const char *name);

/* On a stepped cluster: whether a client has asked for the next tick, is still there, and has taken what it was sent so
 * far. */
bool batches_step_is_due(batches_t *batches);

/* `own` are batches from no client, which go first. In real time, a tick that starts late may leave some waiting.
 * Sets only the batches, which are valid until batches_acknowledge. */
tick_input_t batches_take(batches_t *batches, const tick_batch_t *own, size_t own_count, bool is_late);

/* After the engine has run them: what became of them, and of those refused on arrival since the last tick.
 * Valid until the next batch is received or acknowledged. */
batch_marks_t batches_prepare_acks(batches_t *batches, const tick_outcome_t *outcome);

/* After the commit, and after the event history has the tick. */
void batches_acknowledge(batches_t *batches, const tick_outcome_t *outcome);

const batch_queue_t *batches_queue(const batches_t *batches);

#endif
