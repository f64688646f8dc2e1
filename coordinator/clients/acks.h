/* Works out what became of each batch, tells its sender, and gives the same answer if the batch is sent again. */
#ifndef COORDINATOR_CLIENTS_ACKS_H
#define COORDINATOR_CLIENTS_ACKS_H

#include "coordinator/clients/batch_queue.h"
#include "coordinator/clients/sessions.h"
#include "coordinator/world/world.h"

typedef struct {
    sessions_t *sessions;
    const world_t *world;
    receipts_t *early;    /* of batches refused on arrival */
    receipts_t *unmarked; /* those of them that the world has yet to be told of */
    VEC(batch_mark_t) marks;
    VEC(uint32_t) refused_rows, refused_reasons; /* in step with the outcome's refusals */
} acks_t;

void acks_init(acks_t *acks, sessions_t *sessions, const world_t *world);
void acks_free(acks_t *acks);

/* Refuses a batch as it arrives. The next tick's marks tell the world. */
void acks_refuse(acks_t *acks, session_t *session, uint64_t number, reason_t reason, const char *detail);

/* Answers a batch whose number has been used, by one that has applied or been refused. `session` may be NULL. */
void acks_repeat(acks_t *acks, session_t *session, uint64_t number, imprint_t imprint);

/* Answers a batch whose number is that of another in the queue. */
void acks_number_taken(acks_t *acks, session_t *session, uint64_t number);

/* After the tick has run: fills in the ack of each batch that it took. The marks are valid until the next call here. */
batch_marks_t acks_prepare(acks_t *acks, batch_queue_t *queue, const tick_outcome_t *outcome);

/* After the commit: the first once, and the second for each batch that was prepared, with its session or NULL. */
void acks_end_tick(acks_t *acks);
void acks_send(acks_t *acks, session_t *session, queue_entry_t *entry);

#endif
