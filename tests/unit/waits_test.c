/* How long a store's owner has stood still. */
#include "tests/support/unit.h"

#include "common/base/clock.h"
#include "coordinator/store/waits.h"

static void a_wait_inside_another_counts_once(void **state)
{
    (void)state;
    waits_t waits;
    waits_open(&waits, NULL, NULL);
    wait_t outer = wait_begin(&waits);
    wait_t inner = wait_begin(&waits);
    assert_true(wait_again(&inner, "inner"));
    wait_end(&inner);
    int64_t inner_ns = waits.stalled_ns;
    assert_true(wait_again(&outer, "outer"));
    assert_string_equal(waits_cause(&waits).text, "outer");
    wait_end(&outer);
    assert_true(inner_ns > 0);
    assert_in_range(waits.stalled_ns, inner_ns + 1, clock_now_ns() - outer.began_ns);
    assert_string_equal(waits_cause(&waits).text, "");
    waits_close(&waits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_wait_inside_another_counts_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
