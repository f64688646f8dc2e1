/* The latest acknowledgements that held a refusal, so that a batch which is sent again gets the same answer. */
#ifndef COORDINATOR_TICK_RECEIPTS_H
#define COORDINATOR_TICK_RECEIPTS_H

#include "common/model/vocabulary.h"

typedef struct receipts receipts_t;

/* Beyond either limit the oldest are forgotten. */
enum { RECEIPTS_MAX = 16384, RECEIPTS_BYTES_MAX = 16 << 20 };

typedef struct {
    char name[CLIENT_NAME_BYTES];
    Agro__Ack ack;
} receipt_t;

receipts_t *receipts_new(void);
receipts_t *receipts_copy(const receipts_t *receipts);
void receipts_free(receipts_t *receipts); /* takes NULL */

/* Copies the Ack, whose two columns must have one length, in place of any with that name and number. */
void receipts_keep(receipts_t *receipts, const char *name, const Agro__Ack *ack);

/* For a number that a name uses anew, as it may after it was forgotten. */
void receipts_void(receipts_t *receipts, const char *name, uint64_t number);

/* These give NULL if there is none, and what they give is valid until the receipts change. */
const Agro__Ack *receipts_find(const receipts_t *receipts, const char *name, uint64_t number);
const receipt_t *receipts_oldest(const receipts_t *receipts); /* takes NULL */
const receipt_t *receipts_next(const receipt_t *receipt);

size_t receipts_count(const receipts_t *receipts); /* takes NULL */

#endif
