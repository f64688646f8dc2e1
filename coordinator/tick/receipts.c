#include "coordinator/tick/receipts.h"

#include "common/base/vec.h"

#include <stdio.h>
#include <string.h>
#include <sys/queue.h>
#include <xxhash.h>

enum { BUCKETS = 4096 };

typedef struct node {
    receipt_t receipt; /* first, so that it leads back to its node */
    LIST_ENTRY(node) in_bucket;
    TAILQ_ENTRY(node) by_age;
    size_t bytes;
    uint32_t columns[]; /* the Ack's two, then its detail */
} node_t;

struct receipts {
    LIST_HEAD(, node) buckets[BUCKETS];
    TAILQ_HEAD(, node) by_age;
    size_t count, bytes;
};

static size_t bucket_of(const char *name, uint64_t number)
{
    return XXH3_64bits_withSeed(name, strnlen(name, CLIENT_NAME_BYTES - 1), number) % BUCKETS;
}

static node_t *find(const receipts_t *receipts, const char *name, uint64_t number)
{
    node_t *node = LIST_FIRST(&receipts->buckets[bucket_of(name, number)]);
    while (node &&
           (node->receipt.ack.number != number || strncmp(node->receipt.name, name, CLIENT_NAME_BYTES - 1) != 0))
        node = LIST_NEXT(node, in_bucket);
    return node;
}

/* Returns the next younger one. */
static node_t *forget(receipts_t *receipts, node_t *node)
{
    node_t *next = TAILQ_NEXT(node, by_age);
    LIST_REMOVE(node, in_bucket);
    TAILQ_REMOVE(&receipts->by_age, node, by_age);
    receipts->count--;
    receipts->bytes -= node->bytes;
    free(node);
    return next;
}

receipts_t *receipts_new(void)
{
    receipts_t *receipts = must_calloc(1, sizeof *receipts);
    TAILQ_INIT(&receipts->by_age);
    return receipts;
}

receipts_t *receipts_copy(const receipts_t *receipts)
{
    receipts_t *copy = receipts_new();
    for (const receipt_t *receipt = receipts_oldest(receipts); receipt; receipt = receipts_next(receipt))
        receipts_keep(copy, receipt->name, &receipt->ack);
    return copy;
}

void receipts_free(receipts_t *receipts)
{
    for (node_t *node = receipts ? TAILQ_FIRST(&receipts->by_age) : NULL; node;)
        node = forget(receipts, node);
    free(receipts);
}

static void make_room(receipts_t *receipts, size_t bytes)
{
    node_t *oldest = TAILQ_FIRST(&receipts->by_age);
    while (oldest && (receipts->count == RECEIPTS_MAX || receipts->bytes + bytes > RECEIPTS_BYTES_MAX))
        oldest = forget(receipts, oldest);
}

void receipts_keep(receipts_t *receipts, const char *name, const Agro__Ack *ack)
{
    size_t rows = ack->n_refused_command;
    size_t column_bytes = rows * sizeof(uint32_t);
    size_t detail_bytes = strlen(ack->detail) + 1;
    size_t bytes = sizeof(node_t) + 2 * column_bytes + detail_bytes;
    receipts_void(receipts, name, ack->number);
    make_room(receipts, bytes);

    node_t *node = must_calloc(1, bytes);
    node->bytes = bytes;
    snprintf(node->receipt.name, sizeof node->receipt.name, "%s", name);
    Agro__Ack *kept = &node->receipt.ack;
    *kept = *ack;
    kept->base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&agro__ack__descriptor);
    kept->detail = memcpy(node->columns + 2 * rows, ack->detail, detail_bytes);
    kept->refused_command = rows ? memcpy(node->columns, ack->refused_command, column_bytes) : NULL;
    kept->refused_reason = rows ? memcpy(node->columns + rows, ack->refused_reason, column_bytes) : NULL;
    size_t bucket = bucket_of(name, ack->number);
    LIST_INSERT_HEAD(&receipts->buckets[bucket], node, in_bucket);
    TAILQ_INSERT_TAIL(&receipts->by_age, node, by_age);
    receipts->count++;
    receipts->bytes += bytes;
}

void receipts_void(receipts_t *receipts, const char *name, uint64_t number)
{
    node_t *node = find(receipts, name, number);
    if (node)
        forget(receipts, node);
}

const Agro__Ack *receipts_find(const receipts_t *receipts, const char *name, uint64_t number)
{
    const node_t *node = find(receipts, name, number);
    return node ? &node->receipt.ack : NULL;
}

const receipt_t *receipts_oldest(const receipts_t *receipts)
{
    return receipts ? (const receipt_t *)TAILQ_FIRST(&receipts->by_age) : NULL;
}

const receipt_t *receipts_next(const receipt_t *receipt)
{
    return (const receipt_t *)TAILQ_NEXT((const node_t *)receipt, by_age);
}

size_t receipts_count(const receipts_t *receipts)
{
    return receipts ? receipts->count : 0;
}
