#include "common/base/vec.h"

#include "common/base/units.h"

#include <stdio.h>

static void *must_have(void *memory, size_t count, size_t item_bytes)
{
    if (!memory) {
        fprintf(stderr, "agro: out of memory: %zu items of %zu bytes are needed\n", count, item_bytes);
        abort();
    }
    return memory;
}

void *must_calloc(size_t count, size_t item_bytes)
{
    return must_have(calloc(MAX(count, 1), item_bytes), count, item_bytes);
}

void *must_realloc(void *items, size_t count, size_t item_bytes)
{
    return must_have(reallocarray(items, MAX(count, 1), item_bytes), count, item_bytes);
}

void *vec_grow(void *items, size_t *room, size_t wanted, size_t item_bytes)
{
    *room = MAX(wanted, *room + *room / 2 + 16);
    return must_realloc(items, *room, item_bytes);
}
