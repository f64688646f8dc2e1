/* A number for each of some instances, or other 64-bit keys: a hash table with linear probing, in one block that holds
 * no pointer. */
#ifndef COMMON_SHM_INSTANCE_TABLE_H
#define COMMON_SHM_INSTANCE_TABLE_H

#include "common/base/random.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    uint64_t instance;
    uint64_t value; /* 0 in a free entry */
} instance_entry_t;

typedef struct {
    uint64_t size, count; /* the size is a power of two, and at least twice the count */
    instance_entry_t entries[];
} instance_table_t;

/* The index of the instance's entry, or else of the free one where it would go. */
static inline uint64_t instance_table_find(const instance_table_t *table, uint64_t instance)
{
    uint64_t at = random_mix(instance) & (table->size - 1);
    while (table->entries[at].value && table->entries[at].instance != instance)
        at = (at + 1) & (table->size - 1);
    return at;
}

/* 0 if it has none. NULL is an empty table. */
static inline uint64_t instance_table_get(const instance_table_t *table, uint64_t instance)
{
    return table ? table->entries[instance_table_find(table, instance)].value : 0;
}

static inline size_t instance_table_bytes(const instance_table_t *table)
{
    return sizeof *table + table->size * sizeof(instance_entry_t);
}

/* A value of 0 removes the entry. A new one must have room. */
void instance_table_put(instance_table_t *table, uint64_t instance, uint64_t value);

/* Whether the table is too full for one more, or mostly empty. */
bool instance_table_is_misfit(const instance_table_t *table);

/* A copy of the right size, with room for `more`, in private memory. Takes NULL. Free it with free(). */
instance_table_t *instance_table_refit(const instance_table_t *table, size_t more);

/* As instance_table_put, for a table in private memory, which it makes or moves if need be. */
void instance_table_set(instance_table_t **table, uint64_t instance, uint64_t value);

#endif
