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

static void refuse(roster_t *roster, const char *name, uint64_t number, bool is_early)
{
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.number = number;
    ack.refused = (Agro__Reason)REASON_NO_MEMORY;
    roster_mark(roster, &(store_mark_t){name, number, &ack, is_early}, 0);
}

static void apply(roster_t *roster, uint64_t number)
{
    roster_mark(roster, &(store_mark_t){.name = "realm", .number = number}, 0);
}

/* A letter for each number from 1 on: Applied, Refused or Unknown. A restored roster must say the same. */
static void assert_fates(const roster_t *roster, const char *expected)
{
    size_t count = 0;
    roster_entry_t *entries = roster_list(roster, &count);
    roster_t *restored = roster_new();
    roster_restore(restored, entries, count, roster_receipts(roster));
    for (size_t i = 0; expected[i]; i++) {
        Agro__Ack acks[] = {roster_recall(roster, "realm", i + 1), roster_recall(restored, "realm", i + 1)};
        for (size_t j = 0; j < COUNT_OF(acks); j++) {
            assert_int_equal(acks[j].unknown, expected[i] == 'U');
            assert_int_equal(acks[j].refused, expected[i] == 'R' ? REASON_NO_MEMORY : REASON_NONE);
        }
    }
    roster_free(restored);
    free(entries);
}

static void a_batch_is_said_to_have_applied_only_if_it_did(void **state)
{
    (void)state;
    roster_t *roster = roster_new();
    refuse(roster, "realm", 3, true);
    refuse(roster, "realm", 6, true);
    assert_null(roster_find(roster, "realm"));
    apply(roster, 1);
    refuse(roster, "realm", 2, false);
    apply(roster, 4);
    assert_fates(roster, "ARRAUR");

    for (uint64_t number = 1; number <= RECEIPTS_MAX; number++)
        refuse(roster, "noisy", number, false);
    apply(roster, 5);
    assert_fates(roster, "UUUAAU");
    apply(roster, 7);
    refuse(roster, "realm", 8, false);
    assert_fates(roster, "UUUUUUAR");

    apply(roster, 0);
    for (uint64_t number = 1; number <= 8; number++)
        apply(roster, number);
    assert_fates(roster, "AAAAAAAA");
    roster_free(roster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_only_rise_until_a_name_is_forgotten),
        cmocka_unit_test(a_batch_is_said_to_have_applied_only_if_it_did),
        cmocka_unit_test(a_full_roster_drops_the_name_whose_batch_is_oldest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
