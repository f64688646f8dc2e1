/* The roster: each client name's last batch, which is how a repeated batch is known, and what became of its batches. */
#ifndef COORDINATOR_STORE_ROSTER_H
#define COORDINATOR_STORE_ROSTER_H

#include "common/base/units.h"
#include "coordinator/store/receipts.h"

#include <stdbool.h>

typedef struct roster roster_t;

/* One name more pushes out the name whose last batch is oldest. */
enum { ROSTER_NAMES_MAX = 65536 };

typedef struct {
    char name[CLIENT_NAME_BYTES];
    uint64_t last_batch;
    tick_t tick;            /* in which it applied or was refused */
    uint64_t unknown_until; /* above this number, a batch with no receipt applied in full */
} roster_entry_t;

/* One change to the roster. */
typedef struct {
    const char *name;
    /* This name's batches up to here have applied or been refused; 0 forgets the name. With `is_early`, only this one
     * has been refused, as it arrived: earlier ones may still wait. */
    uint64_t number;
    const Agro__Ack *receipt; /* NULL if it applied in full */
    bool is_early;
} store_mark_t;

roster_t *roster_new(void);
void roster_free(roster_t *roster);

/* NULL for a name with no batch. Valid until the roster changes. */
const roster_entry_t *roster_find(const roster_t *roster, const char *name);

/* A number that is not above the name's last changes nothing, except that 0 forgets the name. */
void roster_note(roster_t *roster, const char *name, uint64_t number, tick_t tick);

/* Notes the number, and keeps the receipt. */
void roster_mark(roster_t *roster, const store_mark_t *mark, tick_t tick);

/* The answer to a batch that is sent again, and does not wait for a tick. Valid until the roster changes. */
Agro__Ack roster_recall(const roster_t *roster, const char *name, uint64_t number);

/* Oldest first. Free the result with free(). */
roster_entry_t *roster_list(const roster_t *roster, size_t *count);
const receipts_t *roster_receipts(const roster_t *roster);

/* Fills an empty roster with what those two gave. `receipts` may be NULL. */
void roster_restore(roster_t *roster, const roster_entry_t *entries, size_t count, const receipts_t *receipts);

#endif
