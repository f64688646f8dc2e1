#include "coordinator/store/roster.h"

#include "common/base/vec.h"

#include <string.h>
#include <sys/queue.h>
#include <xxhash.h>

enum { BUCKETS = ROSTER_NAMES_MAX / 4 };

typedef struct node {
    roster_entry_t entry;
    LIST_ENTRY(node) in_bucket;
    TAILQ_ENTRY(node) by_age;
} node_t;

struct roster {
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

static node_t *find(const roster_t *roster, const char *name)
{
    node_t *node = LIST_FIRST(&roster->buckets[bucket_of(name)]);
    while (node && strncmp(node->entry.name, name, CLIENT_NAME_BYTES - 1) != 0)
        node = LIST_NEXT(node, in_bucket);
    return node;
}

static void forget(roster_t *roster, node_t *node)
{
    LIST_REMOVE(node, in_bucket);
    TAILQ_REMOVE(&roster->oldest_first, node, by_age);
    roster->count--;
    free(node);
}

/* A number above the name's last is left for roster_note, which finds the hole. */
static void lose_receipt(void *context, const receipt_t *receipt)
{
    node_t *node = find(context, receipt->name);
    if (node && receipt->ack.number <= node->entry.last_batch)
        node->entry.unknown_until = MAX(node->entry.unknown_until, receipt->ack.number);
}

roster_t *roster_new(void)
{
    roster_t *roster = must_calloc(1, sizeof *roster);
    roster->receipts = receipts_new(lose_receipt, roster);
    TAILQ_INIT(&roster->oldest_first);
    return roster;
}

void roster_free(roster_t *roster)
{
    for (node_t *node = TAILQ_FIRST(&roster->oldest_first), *next = NULL; node; node = next) {
        next = TAILQ_NEXT(node, by_age);
        free(node);
    }
    receipts_free(roster->receipts);
    free(roster);
}

const roster_entry_t *roster_find(const roster_t *roster, const char *name)
{
    const node_t *node = find(roster, name);
    return node ? &node->entry : NULL;
}

/* A number that is passed over and has no receipt was never sent, or its refusal is forgotten. */
static void note_holes(const roster_t *roster, roster_entry_t *entry, uint64_t number)
{
    uint64_t hole = number - 1;
    while (hole > entry->last_batch && receipts_find(roster->receipts, entry->name, hole))
        hole--;
    if (hole > entry->last_batch)
        entry->unknown_until = hole;
}

void roster_note(roster_t *roster, const char *name, uint64_t number, tick_t tick)
{
    node_t *node = find(roster, name);
    if (number == 0) {
        if (node)
            forget(roster, node);
        return;
    }
    if (node && number <= node->entry.last_batch)
        return;
    if (node) {
        TAILQ_REMOVE(&roster->oldest_first, node, by_age);
    } else {
        node = must_calloc(1, sizeof *node);
        memcpy(node->entry.name, name, name_length(name));
        LIST_INSERT_HEAD(&roster->buckets[bucket_of(name)], node, in_bucket);
        roster->count++;
    }
    note_holes(roster, &node->entry, number);
    node->entry.last_batch = number;
    node->entry.tick = tick;
    TAILQ_INSERT_TAIL(&roster->oldest_first, node, by_age);
    if (roster->count > ROSTER_NAMES_MAX)
        forget(roster, TAILQ_FIRST(&roster->oldest_first));
}

void roster_mark(roster_t *roster, const store_mark_t *mark, tick_t tick)
{
    if (mark->receipt)
        receipts_keep(roster->receipts, mark->name, mark->receipt);
    else
        receipts_void(roster->receipts, mark->name, mark->number);
    if (!mark->is_early)
        roster_note(roster, mark->name, mark->number, tick);
}

Agro__Ack roster_recall(const roster_t *roster, const char *name, uint64_t number)
{
    const Agro__Ack *receipt = receipts_find(roster->receipts, name, number);
    const roster_entry_t *entry = roster_find(roster, name);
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

const receipts_t *roster_receipts(const roster_t *roster)
{
    return roster->receipts;
}

void roster_restore(roster_t *roster, const roster_entry_t *entries, size_t count, const receipts_t *receipts)
{
    for (size_t i = 0; i < count; i++) {
        const roster_entry_t *entry = &entries[i];
        roster_note(roster, entry->name, entry->last_batch, entry->tick);
        node_t *node = find(roster, entry->name);
        if (node)
            node->entry.unknown_until = entry->unknown_until;
    }
    for (const receipt_t *receipt = receipts_oldest(receipts); receipt; receipt = receipts_next(receipt))
        receipts_keep(roster->receipts, receipt->name, &receipt->ack);
}

roster_entry_t *roster_list(const roster_t *roster, size_t *count)
{
    roster_entry_t *entries = must_calloc(roster->count, sizeof *entries);
    *count = 0;
    for (const node_t *node = TAILQ_FIRST(&roster->oldest_first); node; node = TAILQ_NEXT(node, by_age))
        entries[(*count)++] = node->entry;
    return entries;
}
