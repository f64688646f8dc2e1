/* A zone's lasting memory, and the undo log that guards it. A writable pointer comes only from here. */
#ifndef ZONEWORKER_STATE_ARENA_H
#define ZONEWORKER_STATE_ARENA_H

#include "common/base/debug.h"
#include "common/base/inline.h"
#include "common/base/prefetch.h"
#include "zoneworker/state/buddy.h"
#include "zoneworker/state/zone_shm.h"

/* The views belong to the whole world; a zone writes only those of its own entities. */
typedef enum { REGION_ROWS, REGION_POOL, REGION_VIEWS, REGION_COUNT } region_t;

enum { LINE_BYTES = 64, PIECE_BYTES = 16 };

/* Small blocks of one size that have just been given back. They are quick to take again, and likely to be in the cache.
 */
enum { SPARE_ORDERS = 4, SPARES_MAX = 1024 };
typedef VEC(uint32_t) spares_t;

typedef struct {
    zone_shm_t shm;
    segment_t regions[REGION_COUNT], log;
    uint64_t *saved[REGION_COUNT]; /* a bit per line that is in the log */
    size_t saved_words[REGION_COUNT];
    uint64_t *log_next, *log_end;
    peak_t log_peak;
    bool is_short_of_log; /* in this transaction, so that arena_can_spare_log asks the system only once */
    buddy_t pool_units;   /* derived from the rows, so taking and giving blocks needs no undo */
    spares_t spares[SPARE_ORDERS];
} arena_t;

/* Undoes whatever an earlier worker left uncommitted. It is safe to die in here. */
void arena_open(arena_t *arena, zone_shm_t shm);
void arena_close(arena_t *arena);

/* Starts the next transaction. The one before has committed, so its log is discarded. */
void arena_begin(arena_t *arena);

void arena_grow(arena_t *arena, region_t region, size_t bytes);
/* Catches up with a region that another process has resized. */
void arena_follow(arena_t *arena, region_t region);

/* The length of this transaction's log, as a number of saved lines. */
size_t arena_logged_lines(const arena_t *arena);
/* For changes that can wait: makes room in the log for that many more lines, unless memory is short. */
bool arena_can_spare_log(arena_t *arena, size_t lines);

/* For arena_write. */
void arena_save_line(arena_t *arena, region_t region, size_t line);

/* PIECE_BYTES to write to. They are logged at every call, so this is for what changes about once a tick, or once for
 * each command. */
void *arena_write_piece(arena_t *arena, region_t region, size_t offset);

/* The same for several. Returns the start of the region. */
void *arena_write_pieces(arena_t *arena, region_t region, const size_t *offsets, size_t count);

/* For what a new worker writes again from the rows. */
static inline void *arena_write_unlogged(arena_t *arena, region_t region, size_t offset)
{
    return arena->regions[region].at + offset;
}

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
STATIC_ALWAYS_INLINE void *arena_write(arena_t *arena, region_t region, size_t offset, size_t bytes)
{
    DEBUG_ASSERT(bytes && offset + bytes <= arena->regions[region].bytes);
    for (size_t line = offset / LINE_BYTES; line <= (offset + bytes - 1) / LINE_BYTES; line++) {
        if (!(arena->saved[region][line / 64] >> line % 64 & 1))
            arena_save_line(arena, region, line);
    }
    return arena->regions[region].at + offset;
}

#endif
