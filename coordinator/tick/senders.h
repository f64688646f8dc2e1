/* The client names that have sent batches: each one's last, which is how a repeat is known, and what became of them. */
#ifndef COORDINATOR_TICK_SENDERS_H
#define COORDINATOR_TICK_SENDERS_H

#include "coordinator/tick/imprint.h"
#include "coordinator/tick/leases.h"
#include "coordinator/tick/receipts.h"

#include <stdbool.h>

typedef struct senders senders_t;

/* One name more pushes out the name whose last batch is oldest. */
enum { SENDERS_MAX = 65536 };

/* After this many batches from all names, the fates from before them go, except each name's last few. */
enum { FATES_PER_SWEEP = 65536, FATES_SPARED = 16 };

/* A batch that a tick took. */
typedef struct {
    uint64_t number;
    imprint_t imprint;
    tick_t tick;
    bool has_receipt; /* or had one; otherwise it applied in full */
} fate_t;

typedef struct {
    char name[CLIENT_NAME_BYTES];
    uint64_t last_batch;
    tick_t tick;   /* in which it applied or was refused */
    fate_t *fates; /* by rising number */
    size_t fate_count;
    size_t fresh_count; /* how many of them have come since the last sweep */
} sender_t;

/* One change to the senders. */
typedef struct {
    const char *name;
    /* This name's batches up to here have applied or been refused; 0 forgets the name. With `is_early`, only this one
     * has been refused, as it arrived: earlier ones may still wait. */
    uint64_t number;
    const Agro__Ack *receipt; /* NULL if it applied in full */
    bool is_early;
    imprint_t imprint;
} batch_mark_t;

/* A tick's marks, which apply in order: one for each client's batch, applied or refused. Only an early one may come
 * ahead of a batch of that name that still waits. */
typedef struct {
    const batch_mark_t *at;
    size_t count;
    uint64_t start_id;     /* in the first tick after a start, its id; otherwise 0 */
    const lease_t *leases; /* those that have changed */
    size_t lease_count;
} batch_marks_t;

senders_t *senders_new(void);
void senders_free(senders_t *senders);

/* NULL for a name with no batch. Valid until the senders change. */
const sender_t *senders_find(const senders_t *senders, const char *name);

/* A number that is not above the name's last changes nothing, except that 0 forgets the name. */
void senders_note(senders_t *senders, const char *name, uint64_t number, tick_t tick);

/* Notes the number, and keeps the fate and the receipt. */
void senders_mark(senders_t *senders, const batch_mark_t *mark, tick_t tick);

/* The answer to a batch whose number has been used, and does not wait for a tick. It is `unknown` unless this very
 * batch is remembered. Valid until the senders change. */
Agro__Ack senders_recall(const senders_t *senders, const char *name, uint64_t number, imprint_t imprint);

/* The answer to a batch whose number another batch has used. */
Agro__Ack senders_number_taken(uint64_t number);

/* Oldest first. One free() frees the result with its fates. */
sender_t *senders_list(const senders_t *senders, size_t *count);
const receipts_t *senders_receipts(const senders_t *senders);

/* Fills an empty table with what those two gave. `receipts` may be NULL. */
void senders_restore(senders_t *senders, const sender_t *entries, size_t count, const receipts_t *receipts);

#endif
