/* The one queue in which batches wait, in input order, and how much of it goes into each tick. The steps that batches
 * ask for drive a stepped clock. */
#ifndef COORDINATOR_CLIENTS_BATCH_QUEUE_H
#define COORDINATOR_CLIENTS_BATCH_QUEUE_H

#include "common/base/vec.h"
#include "coordinator/clients/sessions.h"
#include "coordinator/tick/imprint.h"

#include <sys/queue.h>
#include <zmq.h>

enum { QUEUE_BUCKETS = QUEUE_BATCHES_MAX / 4 };

typedef enum {
    ENTRY_BATCH,
    ENTRY_REPEAT, /* of a batch that is further up the queue, and so cannot be acknowledged yet */
    ENTRY_STEP,   /* all that is left of a batch that was refused or has already applied */
    ENTRY_FORGET,
} queue_entry_type_t;

typedef struct queue_entry {
    STAILQ_ENTRY(queue_entry) in_queue;
    LIST_ENTRY(queue_entry) in_bucket; /* only an ENTRY_BATCH */
    queue_entry_type_t type;
    uint32_t count;
    tick_t step_until; /* 0 if it asks for no step, or its step has begun */
    tick_t step_ticks; /* if not 0, its step is of this length instead; 0 too once that has begun */
    uint64_t number;
    char name[CLIENT_NAME_BYTES];
    uint64_t session; /* the serial of the only one that may be answered */
    uint64_t client;  /* of an ENTRY_BATCH, as in its session */
    imprint_t imprint;
    zmq_msg_t commands;
    Agro__Ack ack; /* from acks_prepare on */
} queue_entry_t;

typedef struct {
    uint64_t batches, commands, bytes;
} queue_size_t;

/* It runs only while its session lasts. */
typedef struct {
    tick_t from, until;
    char name[CLIENT_NAME_BYTES];
    uint64_t session, sender_id;
} step_t;

typedef struct {
    const sessions_t *sessions;
    STAILQ_HEAD(, queue_entry) entries;
    LIST_HEAD(, queue_entry) buckets[QUEUE_BUCKETS]; /* by name and number */
    queue_size_t size;
    size_t steps; /* entries that ask for one */

    step_t step;      /* the latest to begin */
    step_t abandoned; /* the latest that outlasted its session, with `until` where it stopped */

    size_t taken;           /* the entries at the head that go into the coming or running tick */
    uint64_t last_commands; /* that the latest tick took */
    VEC(tick_batch_t) input;
    size_t own_count; /* the batches at the start of `input` that came from no client */
} batch_queue_t;

void batch_queue_init(batch_queue_t *queue, const sessions_t *sessions);
void batch_queue_free(batch_queue_t *queue);

/* For one more entry, with that many commands and bytes. */
bool batch_queue_has_room(const batch_queue_t *queue, uint32_t commands, size_t bytes);

/* Adds an entry with no commands. */
queue_entry_t *batch_queue_push(batch_queue_t *queue, queue_entry_type_t type, const session_t *session,
                                uint64_t number, tick_t step_until);

/* The ENTRY_BATCH with that name and number, or NULL. */
queue_entry_t *batch_queue_find(const batch_queue_t *queue, const char *name, uint64_t number);

/* Gives an entry its commands. May move the contents out of `commands`. */
void batch_queue_fill(batch_queue_t *queue, queue_entry_t *entry, uint32_t count, zmq_msg_t *commands);

/* Adds an ENTRY_STEP, unless the latest step serves. It may go a little over the queue's limit. */
void batch_queue_push_step(batch_queue_t *queue, const session_t *session, tick_t step_until, tick_t next_tick);

void batch_queue_pop(batch_queue_t *queue);

/* Has the latest step go on for this session, if it has the name of the one that began it. */
void batch_queue_hand_over_step(batch_queue_t *queue, const session_t *session);

/* Makes a waiting batch and its step those of the session that has sent it again. */
void batch_queue_adopt(batch_queue_t *queue, queue_entry_t *entry, const session_t *session, tick_t step_until);

/* The session whose step in progress asks for this tick, or NULL. */
session_t *batch_queue_stepper(const batch_queue_t *queue, tick_t next_tick);

/* The same, but if there is none the next step begins, and takes the entries up to its own. */
session_t *batch_queue_step(batch_queue_t *queue, tick_t next_tick, tick_t last_until); /* no step goes further */

/* In real time: takes all that waits, or less for a tick that starts late. */
void batch_queue_take(batch_queue_t *queue, bool is_late);

/* Fills `input` with `own`, then the entries taken that have commands. Valid until those are popped. */
void batch_queue_make_input(batch_queue_t *queue, const tick_batch_t *own, size_t own_count);

#endif
