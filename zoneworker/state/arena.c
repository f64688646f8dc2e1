#include "zoneworker/state/arena.h"

#include "common/base/crash.h"

#include <string.h>

enum { SAVE_AHEAD = 16 };

typedef struct {
    uint32_t region, line;
    uint8_t was[LINE_BYTES];
} saved_line_t;

/* Each line is in it at most once. */
typedef struct {
    _Atomic uint64_t transaction, count;
    saved_line_t lines[];
} undo_log_t;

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

static void roll_back(arena_t *arena)
{
    const undo_log_t *log = log_of(arena);
    CRASH_POINT("rollback_start");
    for (uint64_t i = 0; i < log->count; i++) {
        const saved_line_t *saved = &log->lines[i];
        memcpy(arena->regions[saved->region].at + (size_t)saved->line * LINE_BYTES, saved->was, LINE_BYTES);
        zone_shm_heartbeat(&arena->shm);
        if (i == log->count / 2)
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
    store_in_order(&log_of(arena)->count, 0);
    segment_shrink(&arena->log, sizeof(undo_log_t));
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
    buddy_free(&arena->pool_lines);
}

static void forget_saved_bits(arena_t *arena)
{
    const undo_log_t *log = log_of(arena);
    size_t count = log->count;
    size_t words = 0;
    for (region_t region = 0; region < REGION_COUNT; region++)
        words += arena->saved_words[region];
    if (count > words / 16) {
        for (region_t region = 0; region < REGION_COUNT; region++)
            memset(arena->saved[region], 0, arena->saved_words[region] * sizeof(uint64_t));
        return;
    }
    for (size_t i = 0; i < count; i++)
        arena->saved[log->lines[i].region][log->lines[i].line / 64] = 0;
}

void arena_begin(arena_t *arena)
{
    undo_log_t *log = log_of(arena);
    size_t used = sizeof *log + log->count * sizeof(saved_line_t);
    forget_saved_bits(arena);
    arena->is_short_of_log = false;
    store_in_order(&log->count, 0);
    CRASH_POINT("undo_discarded");
    store_in_order(&log->transaction, arena->shm.control->committed + 1);
    segment_shrink(&arena->log, peak_note(&arena->log_peak, used, arena->log.bytes));
    segment_drop_retired(&arena->log);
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
    return log_of(arena)->count;
}

/* Other workers may still need memory to finish this tick, so it takes only a small share of what is left. */
bool arena_can_spare_log(arena_t *arena, size_t lines)
{
    const control_block_t *control = arena->shm.control;
    size_t needed = sizeof(undo_log_t) + (arena_logged_lines(arena) + lines) * sizeof(saved_line_t);
    if (needed <= arena->log.bytes)
        return true;
    if (arena->is_short_of_log)
        return false;
    uint64_t share = control_free_bytes(control) / (4 * (uint64_t)control->workers);
    arena->is_short_of_log =
        segment_rounded(needed) - arena->log.bytes > share || control_grow(control, &arena->log, needed).of;
    return !arena->is_short_of_log;
}

/* The bit is private, and dies with the worker, so it may be set first. */
ALWAYS_INLINE void arena_save_line(arena_t *arena, region_t region, size_t line)
{
    arena->saved[region][line / 64] |= UINT64_C(1) << line % 64;
    uint64_t count = atomic_load_explicit(&log_of(arena)->count, memory_order_relaxed);
    size_t needed = sizeof(undo_log_t) + (count + 1) * sizeof(saved_line_t);
    if (__builtin_expect(needed > arena->log.bytes, 0))
        zone_shm_grow(&arena->shm, &arena->log, needed);
    saved_line_t *saved = (saved_line_t *)(arena->log.at + needed) - 1;
    prefetch(saved + SAVE_AHEAD);
    saved->region = region;
    saved->line = (uint32_t)line;
    memcpy(saved->was, arena->regions[region].at + line * LINE_BYTES, LINE_BYTES);
    store_in_order(&log_of(arena)->count, count + 1);
}
