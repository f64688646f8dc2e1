#include "common/shm/instance_table.h"

#include "common/base/vec.h"

enum { SIZE_LEAST = 16 };

/* Later entries of the run move up, unless that would put them before their homes. */
static void free_entry(instance_table_t *table, uint64_t hole)
{
    uint64_t mask = table->size - 1;
    for (uint64_t at = (hole + 1) & mask; table->entries[at].value; at = (at + 1) & mask) {
        if (((at - random_mix(table->entries[at].instance)) & mask) >= ((at - hole) & mask)) {
            table->entries[hole] = table->entries[at];
            hole = at;
        }
    }
    table->entries[hole] = (instance_entry_t){0};
    table->count--;
}

void instance_table_put(instance_table_t *table, uint64_t instance, uint64_t value)
{
    uint64_t at = instance_table_find(table, instance);
    if (value) {
        table->count += !table->entries[at].value;
        table->entries[at] = (instance_entry_t){instance, value};
    } else if (table->entries[at].value) {
        free_entry(table, at);
    }
}

bool instance_table_is_misfit(const instance_table_t *table)
{
    return 2 * (table->count + 1) > table->size || (table->size > SIZE_LEAST && 16 * table->count < table->size);
}

instance_table_t *instance_table_refit(const instance_table_t *table, size_t more)
{
    instance_table_t head = {.size = SIZE_LEAST};
    while (head.size < 2 * ((table ? table->count : 0) + more))
        head.size *= 2;
    instance_table_t *copy = must_calloc(1, instance_table_bytes(&head));
    copy->size = head.size;
    for (uint64_t i = 0; table && i < table->size; i++) {
        if (table->entries[i].value)
            instance_table_put(copy, table->entries[i].instance, table->entries[i].value);
    }
    return copy;
}

void instance_table_set(instance_table_t **table, uint64_t instance, uint64_t value)
{
    if (!*table || instance_table_is_misfit(*table)) {
        instance_table_t *old = *table;
        *table = instance_table_refit(old, 1);
        free(old);
    }
    instance_table_put(*table, instance, value);
}
