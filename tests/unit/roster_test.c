#include "coordinator/store/roster.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

static void numbers_only_rise_until_a_name_is_forgotten(void **state)
{
    (void)state;
    roster_t *roster = roster_new();
    assert_null(roster_find(roster, "realm"));
    roster_note(roster, "realm", 7, 100);
    roster_note(roster, "realm", 6, 101);
    roster_note(roster, "realm", 7, 102);
    assert_int_equal(roster_find(roster, "realm")->last_batch, 7);
    assert_int_equal(roster_find(roster, "realm")->tick, 100);
    assert_null(roster_find(roster, "Realm"));

    roster_note(roster, "realm", 0, 103);
    roster_note(roster, "stranger", 0, 103);
    assert_null(roster_find(roster, "realm"));
    assert_null(roster_find(roster, "stranger"));
    roster_free(roster);
}

static void a_full_roster_drops_the_name_whose_batch_is_oldest(void **state)
{
    (void)state;
    roster_t *roster = roster_new();
    for (unsigned i = 0; i < ROSTER_NAMES_MAX; i++) {
        char name[CLIENT_NAME_BYTES];
        snprintf(name, sizeof name, "client %u", i);
        roster_note(roster, name, 1, 0);
    }
    roster_note(roster, "client 0", 2, 1);
    roster_note(roster, "newcomer", 1, 2);
    assert_null(roster_find(roster, "client 1"));

    size_t count = 0;
    roster_entry_t *entries = roster_list(roster, &count);
    assert_int_equal(count, ROSTER_NAMES_MAX);
    assert_string_equal(entries[0].name, "client 2");
    assert_string_equal(entries[count - 2].name, "client 0");
    assert_string_equal(entries[count - 1].name, "newcomer");
    free(entries);
    roster_free(roster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_only_rise_until_a_name_is_forgotten),
        cmocka_unit_test(a_full_roster_drops_the_name_whose_batch_is_oldest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
