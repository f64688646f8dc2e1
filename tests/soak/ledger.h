/* Holds each acknowledgement against what its batch did to the world.
 *
 * A batch has one witness to itself, an entity that nothing else touches, until an audit closes its entry. Its first
 * command damages the witness by the batch's serial number, and its last gives it a fade of that amount. So a dump
 * shows how often the batch applied (the health lost), that it applied to its end, and in which tick (the fade's end).
 * That holds even where a restart has lost the events. One that applies after its audit upsets the next audit. */
#ifndef TESTS_SOAK_LEDGER_H
#define TESTS_SOAK_LEDGER_H

#include "client/agro.h"
#include "common/base/vec.h"
#include "tests/soak/findings.h"

/* Witnesses have the ids from 1 up. */
enum { LEDGER_WITNESSES = 32 };
#define LEDGER_WITNESS_HP (UINT64_C(1) << 52)
#define LEDGER_FADE_TICKS UINT64_C(100000000)

typedef enum { CLAIM_NONE_YET, CLAIM_APPLIED, CLAIM_REFUSED, CLAIM_UNKNOWN, CLAIM_REPLACED } ledger_claim_t;

typedef struct {
    /* Set by the caller. */
    uint64_t sender, number;
    size_t sure_rows; /* none of the first so many may be refused singly */
    size_t bad_row;   /* if not 0, that one must be, as unknown_id */
    size_t note;      /* for the caller's own use */

    uint64_t serial, witness;
    ledger_claim_t claim;
    uint64_t claimed_tick, event_tick; /* 0 for none; no batch of the ledger is in tick 0 */
    uint64_t tick;                     /* once closed: in which it applied, or 0 if it did not */
} ledger_entry_t;

typedef struct {
    uint64_t from_tick, next_tick;
} ledger_gap_t;

/* Zero all but `findings`, which gets the counts and any fault. */
typedef struct {
    soak_findings_t *findings;
    ledger_entry_t open[LEDGER_WITNESSES]; /* by witness; free while `serial` is 0 */
    uint64_t damage[LEDGER_WITNESSES];     /* done by the closed entries */
    uint64_t last_serial;
    VEC(ledger_gap_t) gaps;
    VEC(ledger_entry_t) closed; /* by the last audit */
} ledger_t;

/* Aborts if no witness is free. */
ledger_entry_t *ledger_open_entry(ledger_t *ledger);
size_t ledger_open_count(const ledger_t *ledger);

/* `is_contested` says that another client has had the sender's name while it was open. */
void ledger_note_ack(ledger_t *ledger, uint64_t sender, bool is_contested, const agro_ack_t *ack);

/* The sender was told that it is replaced, and so gets no more answers. */
void ledger_note_replaced(ledger_t *ledger, uint64_t sender);

/* What one client sees of all `damaged` events, from before the first entry on. */
void ledger_note_event(ledger_t *ledger, uint64_t tick, const agro_event_t *event);
void ledger_note_gap(ledger_t *ledger, ledger_gap_t gap);

typedef struct {
    uint64_t hp, fade, fade_until;
} ledger_witness_t;

/* Closes each entry that has a claim. The dump and the events must reach past a tick that began after the last claim.
 */
bool ledger_audit(ledger_t *ledger, const ledger_witness_t witnesses[LEDGER_WITNESSES]);

void ledger_free(ledger_t *ledger);

#endif
