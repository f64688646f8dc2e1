/* Answering questions between ticks. A sweep takes a slice of the rows at a time, and any entity that is about to
 * change is taken first, so the answer shows one moment although the world does not pause. */
#ifndef ZONEWORKER_ANSWERS_H
#define ZONEWORKER_ANSWERS_H

#include "zoneworker/dump.h"
#include "zoneworker/outbox.h"
#include "zoneworker/state/records.h"
#include "zoneworker/sweep_copies.h"

enum { SWEEP_KINDS = ASK_DUMP + 1 };

typedef struct {
    row_t next, end; /* the rows between are still to do, but for those taken */
    rowset_t taken;
    sweep_copies_t copies;
    uint64_t hash;
    records_t records;
    dump_t dump;
    bool one_instance;
    uint64_t instance;
} sweep_t;

typedef struct {
    tables_t *tables;
    sweep_t sweeps[SWEEP_KINDS];
} answers_t;

/* Carries out an ORDER_ANSWER. */
void answers_work(answers_t *answers, tables_t *tables, outbox_t *outbox);

#endif
