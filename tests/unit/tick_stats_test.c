/* The arithmetic behind the stats. */
#include "tests/support/unit.h"

#include "common/base/clock.h"
#include "coordinator/stats/tick_stats.h"

static void time_tick(tick_stats_t *ticks, int64_t took_ns)
{
    tick_stats_add(ticks, &(tick_input_t){0}, &(tick_outcome_t){0}, took_ns, false);
}

static void percentiles_cover_only_recent_ticks(void **state)
{
    (void)state;
    tick_stats_t ticks = {0};
    assert_int_equal(tick_stats_recent_times(&ticks).max_ns, 0);
    time_tick(&ticks, 9 * SECOND_NS);
    assert_int_equal(tick_stats_recent_times(&ticks).p50_ns, 9 * SECOND_NS);
    for (int64_t ns = RECENT_TICKS; ns > 0; ns--)
        time_tick(&ticks, ns);
    tick_times_t times = tick_stats_recent_times(&ticks);
    assert_int_equal(times.p50_ns, 600);
    assert_int_equal(times.p99_ns, 1188);
    assert_int_equal(times.max_ns, 1200);
}

static void a_bucket_includes_its_bound(void **state)
{
    (void)state;
    tick_stats_t ticks = {0};
    time_tick(&ticks, tick_bucket_ns[0]);
    time_tick(&ticks, tick_bucket_ns[0] + 1);
    time_tick(&ticks, tick_bucket_ns[TICK_BUCKETS - 1] + 1);
    assert_int_equal(ticks.buckets[0], 1);
    assert_int_equal(ticks.buckets[1], 1);
    assert_int_equal(ticks.buckets[TICK_BUCKETS - 1], 0);
    assert_int_equal(ticks.count, 3);
}

static void the_busy_share_forgets_old_load(void **state)
{
    (void)state;
    tick_stats_t ticks = {0};
    engine_stats_t engine = {.zone_count = 1};
    tick_stats_sample_load(&ticks, &engine, SECOND_NS);
    engine.zones[0].busy_ns = 500 * MS_NS;
    tick_stats_sample_load(&ticks, &engine, 2 * SECOND_NS);
    assert_float_equal(tick_stats_busy_share(&ticks, &engine, 0, 3 * SECOND_NS), 0.25, 0.001);
    tick_stats_sample_load(&ticks, &engine, 3 * SECOND_NS);
    assert_float_equal(tick_stats_busy_share(&ticks, &engine, 0, 3 * SECOND_NS), 0, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_cover_only_recent_ticks),
        cmocka_unit_test(a_bucket_includes_its_bound),
        cmocka_unit_test(the_busy_share_forgets_old_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
