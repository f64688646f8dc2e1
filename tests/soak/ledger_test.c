/* The soak's ledger passes true acknowledgements, and catches each kind of false one. */
#include "tests/soak/ledger.h"
#include "tests/support/unit.h"

#include <string.h>

enum { SENDER = 1, TICK = 7 };

typedef struct {
    soak_findings_t findings;
    ledger_t ledger;
    ledger_witness_t world[LEDGER_WITNESSES];
    ledger_entry_t batch; /* the last one sent */
} books_t;

static void send_batch(books_t *books)
{
    ledger_entry_t *entry = ledger_open_entry(&books->ledger);
    entry->sender = SENDER;
    entry->number = entry->serial;
    entry->sure_rows = 1;
    books->batch = *entry;
}

static int open_books(void **state)
{
    books_t *books = *state = must_calloc(1, sizeof *books);
    books->ledger.findings = &books->findings;
    for (size_t i = 0; i < LEDGER_WITNESSES; i++)
        books->world[i].hp = LEDGER_WITNESS_HP;
    send_batch(books);
    return 0;
}

static int close_books(void **state)
{
    ledger_free(&((books_t *)*state)->ledger);
    free(*state);
    return 0;
}

static void apply_unseen(books_t *books, const ledger_entry_t *batch, uint64_t tick)
{
    ledger_witness_t *witness = &books->world[batch->witness - 1];
    *witness = (ledger_witness_t){witness->hp - batch->serial, batch->serial, tick + LEDGER_FADE_TICKS};
}

static void apply(books_t *books, const ledger_entry_t *batch, uint64_t tick)
{
    apply_unseen(books, batch, tick);
    agro_event_t event = {.kind = AGRO_EVENT_DAMAGED, .id = batch->witness, .amount = (int64_t)batch->serial};
    ledger_note_event(&books->ledger, tick, &event);
}

static void answer(books_t *books, agro_ack_t ack)
{
    ack.number = books->batch.number;
    ack.detail = "";
    ledger_note_ack(&books->ledger, SENDER, false, &ack);
}

static void assert_caught(books_t *books, const char *fault)
{
    assert_false(ledger_audit(&books->ledger, books->world));
    if (!strstr(books->findings.fault, fault))
        fail_msg("no '%s' in '%s'", fault, books->findings.fault);
}

static void the_truth_passes(void **state)
{
    books_t *books = *state;
    apply(books, &books->batch, TICK);
    answer(books, (agro_ack_t){.tick = TICK});
    send_batch(books);
    answer(books, (agro_ack_t){.refused = AGRO_REASON_NO_MEMORY});
    send_batch(books);
    apply_unseen(books, &books->batch, TICK + 1);
    ledger_note_gap(&books->ledger, (ledger_gap_t){TICK + 1, TICK + 2});
    answer(books, (agro_ack_t){.repeated = true});
    send_batch(books);
    assert_true(ledger_audit(&books->ledger, books->world));
    assert_int_equal(books->findings.applied, 2);
    assert_int_equal(ledger_open_count(&books->ledger), 1);
    ledger_note_replaced(&books->ledger, SENDER);
    assert_true(ledger_audit(&books->ledger, books->world));
    assert_int_equal(ledger_open_count(&books->ledger), 0);
}

static void an_acknowledged_batch_must_apply(void **state)
{
    answer(*state, (agro_ack_t){.repeated = true});
    assert_caught(*state, "never applied");
}

static void it_must_apply_in_the_tick_named(void **state)
{
    books_t *books = *state;
    apply(books, &books->batch, TICK + 1);
    answer(books, (agro_ack_t){.tick = TICK});
    assert_caught(books, "wrong tick");
}

static void it_must_apply_once_even_where_events_are_lost(void **state)
{
    books_t *books = *state;
    apply_unseen(books, &books->batch, TICK - 1);
    apply(books, &books->batch, TICK);
    answer(books, (agro_ack_t){.tick = TICK});
    assert_caught(books, "applied twice");
}

static void it_must_apply_whole(void **state)
{
    books_t *books = *state;
    apply(books, &books->batch, TICK);
    books->world[books->batch.witness - 1].fade = 0;
    answer(books, (agro_ack_t){.tick = TICK});
    assert_caught(books, "in part");
}

static void it_must_stay_applied(void **state)
{
    books_t *books = *state;
    apply(books, &books->batch, TICK);
    answer(books, (agro_ack_t){.tick = TICK});
    assert_true(ledger_audit(&books->ledger, books->world));
    books->world[books->batch.witness - 1].hp = LEDGER_WITNESS_HP;
    assert_caught(books, "undone");
}

static void its_event_may_be_missing_only_in_a_gap(void **state)
{
    books_t *books = *state;
    apply_unseen(books, &books->batch, TICK);
    ledger_note_gap(&books->ledger, (ledger_gap_t){1, TICK});
    answer(books, (agro_ack_t){.tick = TICK});
    assert_caught(books, "events and the world disagree");
}

static void batches_must_apply_in_order(void **state)
{
    books_t *books = *state;
    apply(books, &books->batch, TICK + 1);
    answer(books, (agro_ack_t){.tick = TICK + 1});
    send_batch(books);
    apply(books, &books->batch, TICK);
    answer(books, (agro_ack_t){.tick = TICK});
    assert_caught(books, "overtaken");
}

static void a_refused_batch_must_not_apply(void **state)
{
    books_t *books = *state;
    apply(books, &books->batch, TICK);
    answer(books, (agro_ack_t){.refused = AGRO_REASON_NO_MEMORY});
    assert_caught(books, "refused, but applied");
}

static void nor_may_it_apply_after_its_audit(void **state)
{
    books_t *books = *state;
    answer(books, (agro_ack_t){.refused = AGRO_REASON_NO_MEMORY});
    assert_true(ledger_audit(&books->ledger, books->world));
    apply_unseen(books, &books->batch, TICK);
    assert_caught(books, "late");
}

static void a_batch_gets_one_answer(void **state)
{
    answer(*state, (agro_ack_t){.refused = AGRO_REASON_NO_MEMORY});
    answer(*state, (agro_ack_t){.refused = AGRO_REASON_NO_MEMORY});
    assert_caught(*state, "an answer too many");
}

static void unknown_needs_a_rival(void **state)
{
    answer(*state, (agro_ack_t){.repeated = true, .unknown = true});
    assert_caught(*state, "unknown without cause");
}

static void a_sound_command_must_not_be_refused(void **state)
{
    agro_refusal_t refusal = {0, AGRO_REASON_UNKNOWN_ID};
    answer(*state, (agro_ack_t){.tick = TICK, .refusals = &refusal, .refusal_count = 1});
    assert_caught(*state, "wrong commands refused");
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, open_books, close_books)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_truth_passes),
        CASE(an_acknowledged_batch_must_apply),
        CASE(it_must_apply_in_the_tick_named),
        CASE(it_must_apply_once_even_where_events_are_lost),
        CASE(it_must_apply_whole),
        CASE(it_must_stay_applied),
        CASE(its_event_may_be_missing_only_in_a_gap),
        CASE(batches_must_apply_in_order),
        CASE(a_refused_batch_must_not_apply),
        CASE(nor_may_it_apply_after_its_audit),
        CASE(a_batch_gets_one_answer),
        CASE(unknown_needs_a_rival),
        CASE(a_sound_command_must_not_be_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
