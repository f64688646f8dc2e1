#include "coordinator/tick/senders.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>

static void numbers_only_rise_until_a_name_is_forgotten(void **state)
{
    (void)state;
    senders_t *senders = senders_new();
    assert_null(senders_find(senders, "realm"));
    senders_note(senders, "realm", 7, 100);
    senders_note(senders, "realm", 6, 101);
    senders_note(senders, "realm", 7, 102);
    assert_int_equal(senders_find(senders, "realm")->last_batch, 7);
    assert_int_equal(senders_find(senders, "realm")->tick, 100);
    assert_null(senders_find(senders, "Realm"));

    senders_note(senders, "realm", 0, 103);
    senders_note(senders, "stranger", 0, 103);
    assert_null(senders_find(senders, "realm"));
    assert_null(senders_find(senders, "stranger"));
    senders_free(senders);
}

static void one_sender_too_many_drops_the_one_whose_batch_is_oldest(void **state)
{
    (void)state;
    senders_t *senders = senders_new();
    for (unsigned i = 0; i < SENDERS_MAX; i++) {
        char name[CLIENT_NAME_BYTES];
        snprintf(name, sizeof name, "client %u", i);
        senders_note(senders, name, 1, 0);
    }
    senders_note(senders, "client 0", 2, 1);
    senders_note(senders, "newcomer", 1, 2);
    assert_null(senders_find(senders, "client 1"));

    size_t count = 0;
    sender_t *entries = senders_list(senders, &count);
    assert_int_equal(count, SENDERS_MAX);
    assert_string_equal(entries[0].name, "client 2");
    assert_string_equal(entries[count - 2].name, "client 0");
    assert_string_equal(entries[count - 1].name, "newcomer");
    free(entries);
    senders_free(senders);
}

static void refuse(senders_t *senders, const char *name, uint64_t number, bool is_early)
{
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.number = number;
    ack.refused = (Agro__Reason)REASON_NO_MEMORY;
    senders_mark(senders, &(batch_mark_t){name, number, &ack, is_early, {number, 0}}, 0);
}

static void apply(senders_t *senders, uint64_t number)
{
    senders_mark(senders, &(batch_mark_t){.name = "realm", .number = number, .imprint = {number, 0}}, 0);
}

/* A letter for each number from 1 on: Applied, Refused or Unknown. A restored table must say the same. */
static void assert_fates(const senders_t *senders, const char *expected)
{
    size_t count = 0;
    sender_t *entries = senders_list(senders, &count);
    senders_t *restored = senders_new();
    senders_restore(restored, entries, count, senders_receipts(senders));
    for (size_t i = 0; expected[i]; i++) {
        Agro__Ack acks[] = {senders_recall(senders, "realm", i + 1, (imprint_t){i + 1, 0}),
                            senders_recall(restored, "realm", i + 1, (imprint_t){i + 1, 0})};
        for (size_t j = 0; j < COUNT_OF(acks); j++) {
            assert_int_equal(acks[j].unknown, expected[i] == 'U');
            assert_int_equal(acks[j].refused, expected[i] == 'R' ? REASON_NO_MEMORY : REASON_NONE);
        }
    }
    senders_free(restored);
    free(entries);
}

static void a_batch_is_said_to_have_applied_only_if_it_did(void **state)
{
    (void)state;
    senders_t *senders = senders_new();
    refuse(senders, "realm", 3, true);
    refuse(senders, "realm", 6, true);
    assert_null(senders_find(senders, "realm"));
    apply(senders, 1);
    refuse(senders, "realm", 2, false);
    apply(senders, 4);
    assert_fates(senders, "ARRAUR");

    for (uint64_t number = 1; number <= RECEIPTS_MAX; number++)
        refuse(senders, "noisy", number, false);
    apply(senders, 5);
    assert_fates(senders, "AUUAAU");
    apply(senders, 7);
    refuse(senders, "realm", 8, false);
    assert_fates(senders, "AUUAAUAR");

    apply(senders, 0);
    for (uint64_t number = 1; number <= 8; number++)
        apply(senders, number);
    assert_fates(senders, "AAAAAAAA");
    assert_true(senders_recall(senders, "realm", 8, (imprint_t){7, 0}).unknown);
    senders_free(senders);
}

static bool is_remembered(const senders_t *senders, const char *name, uint64_t number)
{
    return !senders_recall(senders, name, number, (imprint_t){number, 0}).unknown;
}

static senders_t *restart(senders_t *senders)
{
    size_t count = 0;
    sender_t *entries = senders_list(senders, &count);
    senders_t *restored = senders_new();
    senders_restore(restored, entries, count, NULL);
    free(entries);
    senders_free(senders);
    return restored;
}

static void the_latest_batches_and_a_few_of_each_name_are_remembered(void **state)
{
    (void)state;
    enum { QUIET_BATCHES = 100 };
    senders_t *senders = senders_new();
    for (uint64_t number = 1; number <= QUIET_BATCHES; number++)
        senders_mark(senders, &(batch_mark_t){.name = "quiet", .number = number, .imprint = {number, 0}}, 0);
    for (uint64_t number = 1; number <= 4 * FATES_PER_SWEEP; number++) {
        apply(senders, number);
        if (number % (FATES_PER_SWEEP / 3) == 0)
            senders = restart(senders);
        assert_true(is_remembered(senders, "realm", number - MIN(number, FATES_PER_SWEEP) + 1));
        assert_true(senders_find(senders, "realm")->fate_count <= 2 * FATES_PER_SWEEP);
    }
    assert_true(is_remembered(senders, "quiet", QUIET_BATCHES - FATES_SPARED + 1));
    assert_false(is_remembered(senders, "quiet", QUIET_BATCHES - FATES_SPARED));
    senders_free(senders);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_only_rise_until_a_name_is_forgotten),
        cmocka_unit_test(a_batch_is_said_to_have_applied_only_if_it_did),
        cmocka_unit_test(the_latest_batches_and_a_few_of_each_name_are_remembered),
        cmocka_unit_test(one_sender_too_many_drops_the_one_whose_batch_is_oldest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
