#include "coordinator/clients/receipts.h"

#include "common/vec.h"

#include <stdio.h>
#include <string.h>
#include <sys/queue.h>
#include <xxhash.h>

enum { BUCKETS = 4096 };

typedef struct receipt {
    LIST_ENTRY(receipt) in_bucket;
    TAILQ_ENTRY(receipt) by_age;
    size_t bytes;
    char name[CLIENT_NAME_BYTES];
    Agro__Ack ack;
    uint32_t columns[]; /* the Ack's two, then its detail */
} receipt_t;

struct receipts {
    LIST_HEAD(, receipt) buckets[BUCKETS];
    TAILQ_HEAD(, receipt) by_age;
    size_t count, bytes;
};

static size_t bucket_of(const char *name, uint64_t number)
{
    return XXH3_64bits_withSeed(name, strlen(name), number) % BUCKETS;
}

static receipt_t *find(const receipts_t *receipts, const char *name, uint64_t number)
{
    receipt_t *receipt = LIST_FIRST(&receipts->buckets[bucket_of(name, number)]);
    while (receipt && (receipt->ack.number != number || strcmp(receipt->name, name) != 0))
        receipt = LIST_NEXT(receipt, in_bucket);
    return receipt;
}

/* Returns the next younger one. */
static receipt_t *forget(receipts_t *receipts, receipt_t *receipt)
{
    receipt_t *next = TAILQ_NEXT(receipt, by_age);
    LIST_REMOVE(receipt, in_bucket);
    TAILQ_REMOVE(&receipts->by_age, receipt, by_age);
    receipts->count--;
    receipts->bytes -= receipt->bytes;
    free(receipt);
    return next;
}

receipts_t *receipts_new(void)
{
    receipts_t *receipts = must_calloc(1, sizeof *receipts);
    TAILQ_INIT(&receipts->by_age);
    return receipts;
}

void receipts_free(receipts_t *receipts)
{
    for (receipt_t *receipt = TAILQ_FIRST(&receipts->by_age); receipt;)
        receipt = forget(receipts, receipt);
    free(receipts);
}

void receipts_keep(receipts_t *receipts, const char *name, const Agro__Ack *ack)
{
    size_t rows = ack->n_refused_command;
    size_t column_bytes = rows * sizeof(uint32_t);
    size_t detail_bytes = strlen(ack->detail) + 1;
    size_t bytes = sizeof(receipt_t) + 2 * column_bytes + detail_bytes;
    receipt_t *oldest = TAILQ_FIRST(&receipts->by_age);
    while (oldest && (receipts->count == RECEIPTS_MAX || receipts->bytes + bytes > RECEIPTS_BYTES_MAX))
        oldest = forget(receipts, oldest);

    receipt_t *receipt = must_calloc(1, bytes);
    receipt->bytes = bytes;
    snprintf(receipt->name, sizeof receipt->name, "%s", name);
    receipt->ack = *ack;
    receipt->ack.detail = memcpy(receipt->columns + 2 * rows, ack->detail, detail_bytes);
    if (rows > 0) {
        receipt->ack.refused_command = memcpy(receipt->columns, ack->refused_command, column_bytes);
        receipt->ack.refused_reason = memcpy(receipt->columns + rows, ack->refused_reason, column_bytes);
    }
    size_t bucket = bucket_of(name, ack->number);
    LIST_INSERT_HEAD(&receipts->buckets[bucket], receipt, in_bucket);
    TAILQ_INSERT_TAIL(&receipts->by_age, receipt, by_age);
    receipts->count++;
    receipts->bytes += bytes;
}

const Agro__Ack *receipts_find(const receipts_t *receipts, const char *name, uint64_t number)
{
    const receipt_t *receipt = find(receipts, name, number);
    return receipt ? &receipt->ack : NULL;
}

void receipts_void(receipts_t *receipts, const char *name, uint64_t number)
{
    receipt_t *receipt = find(receipts, name, number);
    if (receipt)
        forget(receipts, receipt);
}
