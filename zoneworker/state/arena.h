/* A zone's lasting memory, and the undo log that guards it. arena_write is the only way to get a writable pointer. */
#ifndef ZONEWORKER_TABLES_ARENA_H
#define ZONEWORKER_TABLES_ARENA_H

#include "common/base/prefetch.h"
#include "zoneworker/tables/supply.h"

#include <assert.h>

#ifdef AGRO_DEBUG
#define DEBUG_ASSERT(condition) assert(condition)
#else
#define DEBUG_ASSERT(condition) ((void)0)
#endif

/* The views belong to the whole world; a zone writes only those of its own entities. */
typedef enum { REGION_ROWS, REGION_POOL, REGION_VIEWS, REGION_COUNT } region_t;

enum { LINE_BYTES = 64 };

typedef struct {
    supply_t supply;
    segment_t regions[REGION_COUNT], log;
    uint64_t *saved[REGION_COUNT]; /* a bit per line that is in the log */
    size_t saved_words[REGION_COUNT];
    peak_t log_peak;
} arena_t;

/* Undoes whatever an earlier worker left uncommitted. It is safe to die in here. */
void arena_open(arena_t *arena, supply_t supply);
void arena_close(arena_t *arena);

/* Starts the next transaction. The one before has committed, so its log is discarded. */
void arena_begin(arena_t *arena);

void arena_grow(arena_t *arena, region_t region, size_t bytes);

/* For arena_write. */
void arena_save_line(arena_t *arena, region_t region, size_t line);

static inline const void *arena_read(const arena_t *arena, region_t region, size_t offset)
{
    DEBUG_ASSERT(offset < arena->regions[region].bytes);
    return arena->regions[region].at + offset;
}

/* For a line that will be written soon: whether it is saved already must then be looked up. */
static inline void arena_prefetch_write(const arena_t *arena, region_t region, size_t offset)
{
    prefetch(&arena->saved[region][offset / LINE_BYTES / 64]);
}

/* The pointer is good until the transaction ends. */
static inline void *arena_write(arena_t *arena, region_t region, size_t offset, size_t bytes)
{
    DEBUG_ASSERT(bytes && offset + bytes <= arena->regions[region].bytes);
    for (size_t line = offset / LINE_BYTES; line <= (offset + bytes - 1) / LINE_BYTES; line++) {
        if (!(arena->saved[region][line / 64] >> line % 64 & 1))
            arena_save_line(arena, region, line);
    }
    return arena->regions[region].at + offset;
}

#endif
