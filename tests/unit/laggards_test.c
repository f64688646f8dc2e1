/* When messages that a stream's leader lacks count as lost. */
#include "tests/support/unit.h"

#include "coordinator/stream/laggards.h"

static laggard_verdict_t lag_for_long(laggards_t *laggards, const char *server, int64_t replicas, int64_t *now_ns)
{
    assert_int_equal(laggards_judge(laggards, server, replicas, *now_ns), LAGGARD_MAY_CATCH_UP);
    *now_ns += LAGGARD_CATCH_UP_NS;
    assert_int_equal(laggards_judge(laggards, server, replicas, *now_ns - 1), LAGGARD_MAY_CATCH_UP);
    return laggards_judge(laggards, server, replicas, *now_ns);
}

static void every_replica_must_have_had_its_time_to_catch_up(void **state)
{
    (void)state;
    laggards_t laggards = {0};
    int64_t now_ns = 1;
    const char *leaders[] = {"a", "a", "b", "a", "b", "b", NULL};
    assert_int_equal(laggards_judge(&laggards, "c", 3, now_ns), LAGGARD_MAY_CATCH_UP);
    for (const char **leader = leaders; *leader; leader++)
        assert_int_equal(lag_for_long(&laggards, *leader, 3, &now_ns), LAGGARD_MUST_STEP_DOWN);
    assert_int_equal(lag_for_long(&laggards, "c", 3, &now_ns), LAGGARDS_ARE_ALL);
}

static void a_lone_server_has_nobody_to_make_way_for(void **state)
{
    (void)state;
    assert_int_equal(lag_for_long(&(laggards_t){0}, "", 1, &(int64_t){1}), LAGGARDS_ARE_ALL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_replica_must_have_had_its_time_to_catch_up),
                                       cmocka_unit_test(a_lone_server_has_nobody_to_make_way_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
