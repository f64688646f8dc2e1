#include "coordinator/tick/senders.h"

#include "common/base/vec.h"

#include <string.h>
#include <sys/queue.h>
#include <xxhash.h>

enum { BUCKETS = SENDERS_MAX / 4 };

typedef struct node {
    sender_t entry;
    size_t fate_room;
    LIST_ENTRY(node) in_bucket;
    TAILQ_ENTRY(node) by_age;
} node_t;

struct senders {
    size_t count;
    size_t fresh_count; /* of all names */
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
    senders->fresh_count -= node->entry.fresh_count;
    free(node->entry.fates);
    free(node);
}

senders_t *senders_new(void)
{
    senders_t *senders = must_calloc(1, sizeof *senders);
    senders->receipts = receipts_new();
    TAILQ_INIT(&senders->oldest_first);
    return senders;
}

void senders_free(senders_t *senders)
{
    for (node_t *node = TAILQ_FIRST(&senders->oldest_first), *next = NULL; node; node = next) {
        next = TAILQ_NEXT(node, by_age);
        free(node->entry.fates);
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
    node->entry.last_batch = number;
    node->entry.tick = tick;
    TAILQ_INSERT_TAIL(&senders->oldest_first, node, by_age);
    if (senders->count > SENDERS_MAX)
        forget(senders, TAILQ_FIRST(&senders->oldest_first));
}

static void sweep(senders_t *senders)
{
    for (node_t *node = TAILQ_FIRST(&senders->oldest_first); node; node = TAILQ_NEXT(node, by_age)) {
        sender_t *entry = &node->entry;
        size_t kept = MAX(entry->fresh_count, (size_t)FATES_SPARED);
        if (entry->fate_count > kept) {
            memmove(entry->fates, entry->fates + entry->fate_count - kept, kept * sizeof(fate_t));
            entry->fates = must_realloc(entry->fates, kept, sizeof(fate_t));
            entry->fate_count = node->fate_room = kept;
        }
        entry->fresh_count = 0;
    }
    senders->fresh_count = 0;
}

static void add_fate(node_t *node, fate_t fate)
{
    sender_t *entry = &node->entry;
    if (entry->fate_count > 0 && fate.number <= entry->fates[entry->fate_count - 1].number)
        return;
    if (entry->fate_count == node->fate_room) {
        node->fate_room = 2 * node->fate_room + 1;
        entry->fates = must_realloc(entry->fates, node->fate_room, sizeof fate);
    }
    entry->fates[entry->fate_count++] = fate;
}

void senders_mark(senders_t *senders, const batch_mark_t *mark, tick_t tick)
{
    if (mark->receipt)
        receipts_keep(senders->receipts, mark->name, mark->receipt);
    else
        receipts_void(senders->receipts, mark->name, mark->number);
    if (mark->is_early)
        return;
    if (senders->fresh_count >= FATES_PER_SWEEP)
        sweep(senders);
    senders_note(senders, mark->name, mark->number, tick);
    node_t *node = find(senders, mark->name);
    if (!node || !mark->imprint.hash)
        return;
    add_fate(node, (fate_t){mark->number, mark->imprint, tick, mark->receipt != NULL});
    node->entry.fresh_count++;
    senders->fresh_count++;
}

static int compare_with_fate(const void *number, const void *fate)
{
    uint64_t wanted = *(const uint64_t *)number;
    uint64_t found = ((const fate_t *)fate)->number;
    return (wanted > found) - (wanted < found);
}

static const fate_t *find_fate(const senders_t *senders, const char *name, uint64_t number)
{
    const sender_t *entry = senders_find(senders, name);
    if (!entry || entry->fate_count == 0)
        return NULL;
    return bsearch(&number, entry->fates, entry->fate_count, sizeof(fate_t), compare_with_fate);
}

static Agro__Ack unknown(uint64_t number, const char *detail)
{
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.number = number;
    ack.unknown = true;
    ack.detail = (char *)detail;
    return ack;
}

/* Not a refusal: its client may have packed the same commands differently, and would then have them apply twice. */
Agro__Ack senders_number_taken(uint64_t number)
{
    return unknown(number, "another batch has used this number; two clients may share one name");
}

Agro__Ack senders_recall(const senders_t *senders, const char *name, uint64_t number, imprint_t imprint)
{
    const fate_t *fate = find_fate(senders, name, number);
    const Agro__Ack *receipt = receipts_find(senders->receipts, name, number);
    if (fate && !imprint_is_repeat(fate->imprint, imprint))
        return senders_number_taken(number);
    /* If nothing applied under this number, it does not matter whose batch that was. */
    if (receipt && (fate || receipt->refused))
        return *receipt;
    if (!fate || fate->has_receipt)
        return unknown(number, "the cluster does not remember a batch with this number");
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.number = number;
    ack.tick = fate->tick;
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
        if (!node)
            continue;
        for (size_t j = 0; j < entry->fate_count; j++)
            add_fate(node, entry->fates[j]);
        node->entry.fresh_count += entry->fresh_count;
        senders->fresh_count += entry->fresh_count;
    }
    for (const receipt_t *receipt = receipts_oldest(receipts); receipt; receipt = receipts_next(receipt))
        receipts_keep(senders->receipts, receipt->name, &receipt->ack);
}

sender_t *senders_list(const senders_t *senders, size_t *count)
{
    size_t bytes = 0;
    for (const node_t *node = TAILQ_FIRST(&senders->oldest_first); node; node = TAILQ_NEXT(node, by_age))
        bytes += sizeof(sender_t) + node->entry.fate_count * sizeof(fate_t);
    sender_t *entries = must_calloc(bytes, 1);
    fate_t *fates = (fate_t *)(entries + senders->count);
    *count = 0;
    for (const node_t *node = TAILQ_FIRST(&senders->oldest_first); node; node = TAILQ_NEXT(node, by_age)) {
        sender_t *entry = &entries[(*count)++];
        *entry = node->entry;
        entry->fates = fates;
        for (size_t i = 0; i < entry->fate_count; i++)
            *fates++ = node->entry.fates[i];
    }
    return entries;
}
