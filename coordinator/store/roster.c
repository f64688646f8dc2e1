#include "coordinator/store/roster.h"

#include "common/vec.h"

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

roster_t *roster_new(void)
{
    roster_t *roster = must_calloc(1, sizeof *roster);
    TAILQ_INIT(&roster->oldest_first);
    return roster;
}

void roster_free(roster_t *roster)
{
    for (node_t *node = TAILQ_FIRST(&roster->oldest_first), *next = NULL; node; node = next) {
        next = TAILQ_NEXT(node, by_age);
        free(node);
    }
    free(roster);
}

const roster_entry_t *roster_find(const roster_t *roster, const char *name)
{
    const node_t *node = find(roster, name);
    return node ? &node->entry : NULL;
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
    node->entry.last_batch = number;
    node->entry.tick = tick;
    TAILQ_INSERT_TAIL(&roster->oldest_first, node, by_age);
    if (roster->count > ROSTER_NAMES_MAX)
        forget(roster, TAILQ_FIRST(&roster->oldest_first));
}

roster_entry_t *roster_list(const roster_t *roster, size_t *count)
{
    roster_entry_t *entries = must_calloc(roster->count, sizeof *entries);
    *count = 0;
    for (const node_t *node = TAILQ_FIRST(&roster->oldest_first); node; node = TAILQ_NEXT(node, by_age))
        entries[(*count)++] = node->entry;
    return entries;
}
