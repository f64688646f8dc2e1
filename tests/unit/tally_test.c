/* The arithmetic behind the stats. */
#include "tests/support/unit.h"

#include "common/base/clock.h"
#include "coordinator/stats/tally.h"

static void time_tick(tally_t *tally, int64_t took_ns)
{
    tally_tick(tally, &(engine_input_t){0}, &(engine_outcome_t){0}, took_ns, false);
}

static void percentiles_cover_only_recent_ticks(void **state)
{
    (void)state;
    tally_t tally = {0};
    assert_int_equal(tally_recent_times(&tally).max_ns, 0);
    time_tick(&tally, 9 * SECOND_NS);
    assert_int_equal(tally_recent_times(&tally).p50_ns, 9 * SECOND_NS);
    for (int64_t ns = RECENT_TICKS; ns > 0; ns--)
        time_tick(&tally, ns);
    tick_times_t times = tally_recent_times(&tally);
    assert_int_equal(times.p50_ns, 600);
    assert_int_equal(times.p99_ns, 1188);
    assert_int_equal(times.max_ns, 1200);
}

static void a_bucket_includes_its_bound(void **state)
{
    (void)state;
    tally_t tally = {0};
    time_tick(&tally, tick_bucket_ns[0]);
    time_tick(&tally, tick_bucket_ns[0] + 1);
    time_tick(&tally, tick_bucket_ns[TICK_BUCKETS - 1] + 1);
    assert_int_equal(tally.buckets[0], 1);
    assert_int_equal(tally.buckets[1], 1);
    assert_int_equal(tally.buckets[TICK_BUCKETS - 1], 0);
    assert_int_equal(tally.ticks, 3);
}

static void the_busy_share_forgets_old_load(void **state)
{
    (void)state;
    tally_t tally = {0};
    engine_stats_t engine = {.zone_count = 1};
    tally_sample_load(&tally, &engine, SECOND_NS);
    engine.zones[0].busy_ns = 500 * MS_NS;
    tally_sample_load(&tally, &engine, 2 * SECOND_NS);
    assert_float_equal(tally_busy_share(&tally, &engine, 0, 3 * SECOND_NS), 0.25, 0.001);
    tally_sample_load(&tally, &engine, 3 * SECOND_NS);
    assert_float_equal(tally_busy_share(&tally, &engine, 0, 3 * SECOND_NS), 0, 0.001);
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
