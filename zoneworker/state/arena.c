#include "zoneworker/state/arena.h"

#include "common/base/crash.h"

#include <string.h>

enum { SAVE_AHEAD_BYTES = 1024, SAVED_LINE_BYTES = LINE_BYTES + sizeof(uint64_t) };

/* A record is what some bytes were, and then a tag that says which. So the log is read from its end. */
typedef struct {
    _Atomic uint64_t transaction, used_bytes; /* with this head */
    uint64_t records[];
} undo_log_t;

typedef struct {
    size_t offset, bytes;
    region_t region;
} saved_t;

static inline uint64_t tag_of(saved_t saved)
{
    return (uint64_t)saved.offset << 16 | saved.bytes << 8 | saved.region;
}

/* Reads the record that ends at `*end`, and moves that to its start. */
static inline saved_t read_back(const uint64_t **end)
{
    uint64_t tag = *--*end;
    saved_t saved = {tag >> 16, tag >> 8 & 0xff, tag & 0xff};
    *end -= saved.bytes / sizeof **end;
    return saved;
}

static undo_log_t *log_of(const arena_t *arena)
{
    return (undo_log_t *)arena->log.at;
}

/* Stores outlive a killed process, in the order that the compiler has kept. */
static void store_in_order(_Atomic uint64_t *field, uint64_t value)
{
    atomic_signal_fence(memory_order_seq_cst);
    atomic_store_explicit(field, value, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

static void fit_saved_bits(arena_t *arena, region_t region)
{
    size_t had = arena->saved_words[region];
    size_t words = arena->regions[region].bytes / LINE_BYTES / 64 + 1;
    if (words <= had)
        return;
    arena->saved[region] = must_realloc(arena->saved[region], words, sizeof(uint64_t));
    memset(arena->saved[region] + had, 0, (words - had) * sizeof(uint64_t));
    arena->saved_words[region] = words;
}

/* After the log's segment has changed, or its length has been cut. */
static void find_log_ends(arena_t *arena)
{
    arena->log_next = (uint64_t *)(arena->log.at + log_of(arena)->used_bytes);
    arena->log_end = (uint64_t *)(arena->log.at + arena->log.bytes);
}

static void roll_back(arena_t *arena)
{
    const undo_log_t *log = log_of(arena);
    find_log_ends(arena);
    const uint64_t *middle = log->records + (arena->log_next - log->records) / 2;
    CRASH_POINT("rollback_start");
    for (const uint64_t *at = arena->log_next; at > log->records;) {
        bool was_beyond_middle = at > middle;
        saved_t saved = read_back(&at);
        memcpy(arena->regions[saved.region].at + saved.offset, at, saved.bytes);
        zone_shm_heartbeat(&arena->shm);
        if (was_beyond_middle && at <= middle)
            CRASH_POINT("rollback_middle");
    }
    CRASH_POINT("rollback_end");
}

void arena_open(arena_t *arena, zone_shm_t shm)
{
    *arena = (arena_t){.shm = shm};
    zone_shm_attach(&shm, &arena->regions[REGION_ROWS], &shm.own->segments[SEGMENT_ROWS], true);
    zone_shm_attach(&shm, &arena->regions[REGION_POOL], &shm.own->segments[SEGMENT_POOL], true);
    zone_shm_attach(&shm, &arena->regions[REGION_VIEWS], &shm.control->segments[SEGMENT_VIEWS], true);
    zone_shm_attach(&shm, &arena->log, &shm.own->segments[SEGMENT_UNDO], true);
    zone_shm_grow(&shm, &arena->log, sizeof(undo_log_t));
    if (log_of(arena)->transaction > shm.control->committed)
        roll_back(arena);
    store_in_order(&log_of(arena)->used_bytes, sizeof(undo_log_t));
    segment_shrink(&arena->log, sizeof(undo_log_t));
    find_log_ends(arena);
    for (region_t region = 0; region < REGION_COUNT; region++)
        fit_saved_bits(arena, region);
}

void arena_close(arena_t *arena)
{
    for (region_t region = 0; region < REGION_COUNT; region++) {
        segment_detach(&arena->regions[region]);
        free(arena->saved[region]);
    }
    segment_detach(&arena->log);
    for (unsigned order = 0; order < SPARE_ORDERS; order++)
        VEC_FREE(&arena->spares[order]);
    buddy_free(&arena->pool_units);
}

static void forget_saved_bits(arena_t *arena)
{
    size_t words = 0;
    for (region_t region = 0; region < REGION_COUNT; region++)
        words += arena->saved_words[region];
    if (arena_logged_lines(arena) > words / 16) {
        for (region_t region = 0; region < REGION_COUNT; region++)
            memset(arena->saved[region], 0, arena->saved_words[region] * sizeof(uint64_t));
        return;
    }
    for (const uint64_t *at = arena->log_next; at > log_of(arena)->records;) {
        saved_t saved = read_back(&at);
        arena->saved[saved.region][saved.offset / LINE_BYTES / 64] = 0;
    }
}

void arena_begin(arena_t *arena)
{
    undo_log_t *log = log_of(arena);
    size_t used = log->used_bytes;
    forget_saved_bits(arena);
    arena->is_short_of_log = false;
    store_in_order(&log->used_bytes, sizeof *log);
    CRASH_POINT("undo_discarded");
    store_in_order(&log->transaction, arena->shm.control->committed + 1);
    segment_shrink(&arena->log, peak_note(&arena->log_peak, used, arena->log.bytes));
    segment_drop_retired(&arena->log);
    find_log_ends(arena);
    for (region_t region = 0; region < REGION_COUNT; region++)
        segment_drop_retired(&arena->regions[region]);
}

void arena_grow(arena_t *arena, region_t region, size_t bytes)
{
    zone_shm_grow(&arena->shm, &arena->regions[region], bytes);
    fit_saved_bits(arena, region);
}

void arena_follow(arena_t *arena, region_t region)
{
    zone_shm_follow(&arena->shm, &arena->regions[region]);
    fit_saved_bits(arena, region);
}

size_t arena_logged_lines(const arena_t *arena)
{
    return (log_of(arena)->used_bytes - sizeof(undo_log_t)) / SAVED_LINE_BYTES;
}

/* Other workers may still need memory to finish this tick, so it takes only a small share of what is left. */
bool arena_can_spare_log(arena_t *arena, size_t lines)
{
    const control_block_t *control = arena->shm.control;
    size_t needed = log_of(arena)->used_bytes + lines * SAVED_LINE_BYTES;
    if (needed <= arena->log.bytes)
        return true;
    if (arena->is_short_of_log)
        return false;
    uint64_t share = control_free_bytes(control) / (4 * (uint64_t)control->workers);
    arena->is_short_of_log =
        segment_rounded(needed) - arena->log.bytes > share || control_grow(control, &arena->log, needed).of;
    find_log_ends(arena);
    return !arena->is_short_of_log;
}

__attribute__((noinline, cold)) static void grow_log(arena_t *arena, size_t more_bytes)
{
    zone_shm_grow(&arena->shm, &arena->log, log_of(arena)->used_bytes + more_bytes);
    find_log_ends(arena);
}

/* Where records of that many bytes go. They count once the log is ended after them. */
STATIC_ALWAYS_INLINE uint64_t *log_room(arena_t *arena, size_t bytes)
{
    if (__builtin_expect((size_t)((uint8_t *)arena->log_end - (uint8_t *)arena->log_next) < bytes, 0))
        grow_log(arena, bytes);
    return arena->log_next;
}

STATIC_ALWAYS_INLINE uint64_t *put_record(uint64_t *record, const uint8_t *region, saved_t saved)
{
    size_t words = saved.bytes / sizeof(uint64_t);
    prefetch((uint8_t *)record + SAVE_AHEAD_BYTES);
    memcpy(record, region + saved.offset, saved.bytes);
    record[words] = tag_of(saved);
    return record + words + 1;
}

STATIC_ALWAYS_INLINE void end_log(arena_t *arena, undo_log_t *log, uint64_t *end)
{
    arena->log_next = end;
    store_in_order(&log->used_bytes, (size_t)((uint8_t *)end - (uint8_t *)log));
}

STATIC_ALWAYS_INLINE uint8_t *save(arena_t *arena, saved_t saved)
{
    uint64_t *record = log_room(arena, saved.bytes + sizeof(uint64_t));
    undo_log_t *log = log_of(arena);
    uint8_t *region = arena->regions[saved.region].at;
    end_log(arena, log, put_record(record, region, saved));
    return region + saved.offset;
}

/* The bit is private, and dies with the worker, so it may be set first. */
ALWAYS_INLINE void arena_save_line(arena_t *arena, region_t region, size_t line)
{
    arena->saved[region][line / 64] |= UINT64_C(1) << line % 64;
    save(arena, (saved_t){line * LINE_BYTES, LINE_BYTES, region});
}

ALWAYS_INLINE void *arena_write_piece(arena_t *arena, region_t region, size_t offset)
{
    DEBUG_ASSERT(offset + PIECE_BYTES <= arena->regions[region].bytes);
    return save(arena, (saved_t){offset, PIECE_BYTES, region});
}

ALWAYS_INLINE void *arena_write_pieces(arena_t *arena, region_t region, const size_t *offsets, size_t count)
{
    uint64_t *record = log_room(arena, count * (PIECE_BYTES + sizeof(uint64_t)));
    uint8_t *start = arena->regions[region].at;
    for (size_t i = 0; i < count; i++) {
        DEBUG_ASSERT(offsets[i] + PIECE_BYTES <= arena->regions[region].bytes);
        record = put_record(record, start, (saved_t){offsets[i], PIECE_BYTES, region});
    }
    end_log(arena, log_of(arena), record);
    return start;
}
