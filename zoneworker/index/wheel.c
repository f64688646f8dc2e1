#include "zoneworker/index/wheel.h"

#include "common/base/prefetch.h"
#include "common/shm/segment.h"

void wheel_fit(wheel_t *wheel, size_t rows)
{
    VEC_RESERVE(&wheel->due, rows);
    while (wheel->due.count < rows)
        wheel->due.at[wheel->due.count++] = WHEEL_NO_BUCKET;
    prefer_huge_pages(wheel->due.at, 0, rows * sizeof *wheel->due.at);
}

void wheel_shrink(wheel_t *wheel, size_t rows)
{
    for (rows_t *bucket = wheel->buckets; bucket < wheel->buckets + WHEEL_TICKS; bucket++) {
        size_t kept = 0;
        for (size_t i = 0; i < bucket->count; i++) {
            if (bucket->at[i] < rows)
                bucket->at[kept++] = bucket->at[i];
        }
        VEC_SHRINK(bucket, kept);
    }
    VEC_SHRINK(&wheel->due, rows);
}

void wheel_free(wheel_t *wheel)
{
    for (size_t i = 0; i < WHEEL_TICKS; i++)
        VEC_FREE(&wheel->buckets[i]);
    VEC_FREE(&wheel->due);
}

void wheel_turn(wheel_t *wheel, tick_t now, rowset_t *woken)
{
    rows_t *bucket = &wheel->buckets[now % WHEEL_TICKS];
    for (size_t i = 0; i < bucket->count; i++) {
        row_t row = bucket->at[i];
        prefetch(&wheel->due.at[bucket->at[MIN(i + 32, bucket->count - 1)]]);
        if (wheel->due.at[row] == now % WHEEL_TICKS) {
            wheel_cancel(wheel, row);
            rowset_add(woken, row);
        }
    }
    VEC_FREE(bucket);
}

tick_t wheel_next(const wheel_t *wheel, tick_t now)
{
    for (tick_t tick = now + 1; tick < now + WHEEL_TICKS; tick++) {
        if (wheel->buckets[tick % WHEEL_TICKS].count)
            return tick;
    }
    return TICK_NEVER;
}
