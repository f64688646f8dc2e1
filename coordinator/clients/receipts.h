/* The latest acknowledgements that held a refusal, so that a batch which is sent again gets the same answer. */
#ifndef COORDINATOR_CLIENTS_RECEIPTS_H
#define COORDINATOR_CLIENTS_RECEIPTS_H

#include "common/vocabulary.h"

typedef struct receipts receipts_t;

/* Beyond either limit the oldest are forgotten. */
enum { RECEIPTS_MAX = 16384, RECEIPTS_BYTES_MAX = 16 << 20 };

receipts_t *receipts_new(void);
void receipts_free(receipts_t *receipts);

/* Copies the Ack, whose number must not be held for this name. */
void receipts_keep(receipts_t *receipts, const char *name, const Agro__Ack *ack);

/* NULL if there is none. Valid until the receipts change. */
const Agro__Ack *receipts_find(const receipts_t *receipts, const char *name, uint64_t number);

/* For a number that a name uses anew, as it may after it was forgotten. */
void receipts_void(receipts_t *receipts, const char *name, uint64_t number);

#endif
