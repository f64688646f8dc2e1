#include "coordinator/tick/senders.h"

#include "common/base/vec.h"

#include <string.h>
#include <sys/queue.h>
#include <xxhash.h>

enum { BUCKETS = SENDERS_MAX / 4 };

typedef struct node {
    sender_t entry;
    LIST_ENTRY(node) in_bucket;
    TAILQ_ENTRY(node) by_age;
} node_t;

struct senders {
    size_t count;
    receipts_t *receipts;
    TAILQ_HEAD(, node) oldest_first;
    LIST_HEAD(, node) buckets[BUCKETS];
};

static size_t name_length(const char *name)
{
    return strnlen(name, CLIENT_NAME_BYTES - 1);
}

static size_t bucket_of(const char *name)
{
    return XXH3_64bits(name, name_length(name)) % BUCKETS;
}

static node_t *find(const senders_t *senders, const char *name)
{
    node_t *node = LIST_FIRST(&senders->buckets[bucket_of(name)]);
    while (node && strncmp(node->entry.name, name, CLIENT_NAME_BYTES - 1) != 0)
        node = LIST_NEXT(node, in_bucket);
    return node;
}

static void forget(senders_t *senders, node_t *node)
{
    LIST_REMOVE(node, in_bucket);
    TAILQ_REMOVE(&senders->oldest_first, node, by_age);
    senders->count--;
    free(node);
}

/* A number above the name's last is left for senders_note, which finds the hole. */
static void lose_receipt(void *context, const receipt_t *receipt)
{
    node_t *node = find(context, receipt->name);
    if (node && receipt->ack.number <= node->entry.last_batch)
        node->entry.unknown_until = MAX(node->entry.unknown_until, receipt->ack.number);
}

senders_t *senders_new(void)
{
    senders_t *senders = must_calloc(1, sizeof *senders);
    senders->receipts = receipts_new(lose_receipt, senders);
    TAILQ_INIT(&senders->oldest_first);
    return senders;
}

void senders_free(senders_t *senders)
{
    for (node_t *node = TAILQ_FIRST(&senders->oldest_first), *next = NULL; node; node = next) {
        next = TAILQ_NEXT(node, by_age);
        free(node);
    }
    receipts_free(senders->receipts);
    free(senders);
}

const sender_t *senders_find(const senders_t *senders, const char *name)
{
    const node_t *node = find(senders, name);
    return node ? &node->entry : NULL;
}

/* A number that is passed over and has no receipt was never sent, or its refusal is forgotten. */
static void note_holes(const senders_t *senders, sender_t *entry, uint64_t number)
{
    uint64_t hole = number - 1;
    while (hole > entry->last_batch && receipts_find(senders->receipts, entry->name, hole))
        hole--;
    if (hole > entry->last_batch)
        entry->unknown_until = hole;
}

void senders_note(senders_t *senders, const char *name, uint64_t number, tick_t tick)
{
    node_t *node = find(senders, name);
    if (number == 0) {
        if (node)
            forget(senders, node);
        return;
    }
    if (node && number <= node->entry.last_batch)
        return;
    if (node) {
        TAILQ_REMOVE(&senders->oldest_first, node, by_age);
    } else {
        node = must_calloc(1, sizeof *node);
        memcpy(node->entry.name, name, name_length(name));
        LIST_INSERT_HEAD(&senders->buckets[bucket_of(name)], node, in_bucket);
        senders->count++;
    }
    note_holes(senders, &node->entry, number);
    node->entry.last_batch = number;
    node->entry.tick = tick;
    TAILQ_INSERT_TAIL(&senders->oldest_first, node, by_age);
    if (senders->count > SENDERS_MAX)
        forget(senders, TAILQ_FIRST(&senders->oldest_first));
}

void senders_mark(senders_t *senders, const batch_mark_t *mark, tick_t tick)
{
    if (mark->receipt)
        receipts_keep(senders->receipts, mark->name, mark->receipt);
    else
        receipts_void(senders->receipts, mark->name, mark->number);
    if (!mark->is_early)
        senders_note(senders, mark->name, mark->number, tick);
}

Agro__Ack senders_recall(const senders_t *senders, const char *name, uint64_t number)
{
    const Agro__Ack *receipt = receipts_find(senders->receipts, name, number);
    const sender_t *entry = senders_find(senders, name);
    Agro__Ack ack = AGRO__ACK__INIT;
    if (receipt)
        ack = *receipt;
    else if (!entry || number <= entry->unknown_until || number > entry->last_batch)
        ack.unknown = true;
    else if (number == entry->last_batch)
        ack.tick = entry->tick;
    ack.number = number;
    return ack;
}

const receipts_t *senders_receipts(const senders_t *senders)
{
    return senders->receipts;
}

void senders_restore(senders_t *senders, const sender_t *entries, size_t count, const receipts_t *receipts)
{
    for (size_t i = 0; i < count; i++) {
        const sender_t *entry = &entries[i];
        senders_note(senders, entry->name, entry->last_batch, entry->tick);
        node_t *node = find(senders, entry->name);
        if (node)
            node->entry.unknown_until = entry->unknown_until;
    }
    for (const receipt_t *receipt = receipts_oldest(receipts); receipt; receipt = receipts_next(receipt))
        receipts_keep(senders->receipts, receipt->name, &receipt->ack);
}

sender_t *senders_list(const senders_t *senders, size_t *count)
{
    sender_t *entries = must_calloc(senders->count, sizeof *entries);
    *count = 0;
    for (const node_t *node = TAILQ_FIRST(&senders->oldest_first); node; node = TAILQ_NEXT(node, by_age))
        entries[(*count)++] = node->entry;
    return entries;
}
