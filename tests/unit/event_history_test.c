/* What the coordinator remembers for clients: recent events, and recent refusals. */
#include "tests/support/unit.h"

#include "coordinator/clients/event_history.h"
#include "coordinator/tick/receipts.h"

enum { ROWS = 20, FRAME_BYTES = 1024 };

/* The kinds alternate, and each event's id is its row. */
static frame_t pack_events(uint8_t packed[FRAME_BYTES], uint32_t even_kind, uint32_t odd_kind)
{
    uint32_t kinds[ROWS];
    uint64_t ids[ROWS];
    int64_t values[ROWS];
    for (unsigned row = 0; row < ROWS; row++) {
        kinds[row] = (row % 2 ? odd_kind : even_kind) | REASON_DAMAGE << 16;
        ids[row] = row;
        values[row] = -(int64_t)row;
    }
    Agro__Events events = {
        PROTOBUF_C_MESSAGE_INIT(&agro__events__descriptor),
        ROWS,
        kinds,
        ROWS,
        ids,
        ROWS,
        ids,
        ROWS,
        values,
        ROWS,
        values,
    };
    return (frame_t){packed, agro__events__pack(&events, packed)};
}

static void add_busy_tick(event_history_t *history, uint64_t on_request)
{
    uint8_t packed[2][FRAME_BYTES];
    frame_t events = pack_events(packed[0], EVENT_LISTED, EVENT_TARGET);
    frame_t requested = pack_events(packed[1], EVENT_MOVED, EVENT_METER);
    tick_outcome_t outcome = {.tick = history->next_tick,
                              .events = &events,
                              .event_frames = 1,
                              .requested = &requested,
                              .requested_frames = on_request != 0};
    event_history_add(history, &outcome, on_request);
}

static void add_quiet_tick(event_history_t *history)
{
    event_history_add(history, &(tick_outcome_t){.tick = history->next_tick}, 0);
}

static void readers_pass_over_quiet_ticks_and_share_one_copy(void **state)
{
    (void)state;
    event_history_t history = {0};
    add_quiet_tick(&history);
    add_busy_tick(&history, 0);
    add_quiet_tick(&history);
    tick_t cursor = 0;
    tick_t other_cursor = 0;
    assert_null(event_history_read(&history, &cursor, 1, EVENTS_DEFAULT, 0));
    assert_int_equal(cursor, 1);
    outgoing_t *outgoing = event_history_read(&history, &cursor, 3, EVENTS_DEFAULT, 0);
    outgoing_t *other = event_history_read(&history, &other_cursor, 3, EVENTS_DEFAULT, 0);
    assert_int_equal(cursor, 2);
    assert_int_equal(outgoing->count, 2);
    assert_ptr_equal(zmq_msg_data(&outgoing->parts[1]), zmq_msg_data(&other->parts[1]));
    assert_null(event_history_read(&history, &cursor, 3, EVENTS_DEFAULT, 0));
    assert_int_equal(cursor, 3);
    event_history_free(&history);
    outgoing_free(outgoing);
    outgoing_free(other);
}

static void a_reader_gets_only_the_kinds_it_chose(void **state)
{
    (void)state;
    event_history_t history = {0};
    add_busy_tick(&history, EVENTS_ON_REQUEST);
    tick_t cursor = 0;
    assert_null(event_history_read(&history, &cursor, 1, EVENT_BIT(EVENT_DIED), 0));
    cursor = 0;
    outgoing_t *outgoing =
        event_history_read(&history, &cursor, 1, EVENT_BIT(EVENT_TARGET) | EVENT_BIT(EVENT_METER), 0);
    assert_int_equal(outgoing->count, 3);
    for (size_t part = 1; part < 3; part++) {
        zmq_msg_t *frame = &outgoing->parts[part];
        Agro__Events *events = agro__events__unpack(NULL, zmq_msg_size(frame), zmq_msg_data(frame));
        assert_int_equal(events->n_value, ROWS / 2);
        for (size_t row = 0; row < ROWS / 2; row++) {
            assert_int_equal(events->kind[row], (part == 1 ? EVENT_TARGET : EVENT_METER) | REASON_DAMAGE << 16);
            assert_int_equal(events->id[row], 2 * row + 1);
            assert_int_equal(-events->value[row], 2 * row + 1);
        }
        agro__events__free_unpacked(events, NULL);
    }
    outgoing_free(outgoing);
    event_history_free(&history);
}

static void the_oldest_ticks_go_first_and_the_newest_stays(void **state)
{
    (void)state;
    event_history_t history = {0};
    add_busy_tick(&history, 0);
    size_t tick_bytes = history.bytes + 8;
    for (unsigned i = 1; i < 100; i++) {
        add_busy_tick(&history, 0);
        event_history_trim(&history, 10 * tick_bytes);
    }
    assert_true(event_history_holds(&history, 90, EVENTS_DEFAULT));
    assert_false(event_history_holds(&history, 89, EVENTS_DEFAULT));
    assert_true(event_history_holds(&history, 0, 0));
    for (tick_t cursor = 90, expected = 91; expected <= 100; expected++) {
        outgoing_free(event_history_read(&history, &cursor, 100, EVENTS_DEFAULT, 0));
        assert_int_equal(cursor, expected);
    }
    event_history_trim(&history, 0);
    assert_int_equal(history.first_tick, 99);
    event_history_free(&history);
}

static void a_kind_that_nobody_asked_for_is_not_held(void **state)
{
    (void)state;
    event_history_t history = {0};
    add_busy_tick(&history, 0);
    add_busy_tick(&history, EVENT_BIT(EVENT_MOVED));
    assert_true(event_history_holds(&history, 0, EVENTS_DEFAULT));
    assert_false(event_history_holds(&history, 0, EVENT_BIT(EVENT_MOVED)));
    assert_true(event_history_holds(&history, 1, EVENT_BIT(EVENT_MOVED)));
    assert_false(event_history_holds(&history, 1, EVENT_BIT(EVENT_METER)));
    event_history_skip_to(&history, 50);
    assert_false(event_history_holds(&history, 49, EVENTS_DEFAULT));
    assert_true(event_history_holds(&history, 50, EVENTS_DEFAULT | EVENTS_ON_REQUEST));
    event_history_free(&history);
}

static void receipts_are_kept_by_name_and_number_up_to_their_limit(void **state)
{
    (void)state;
    receipts_t *receipts = receipts_new();
    uint32_t row = 0;
    uint32_t reason = REASON_UNKNOWN_ID;
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.n_refused_command = ack.n_refused_reason = 1;
    ack.refused_command = &row;
    ack.refused_reason = &reason;
    for (row = 1; row <= RECEIPTS_MAX + 1; row++) {
        ack.number = row;
        receipts_keep(receipts, "game", &ack);
    }
    assert_null(receipts_find(receipts, "game", 1));
    assert_null(receipts_find(receipts, "bots", 2));
    assert_int_equal(receipts_find(receipts, "game", 2)->refused_command[0], 2);
    assert_int_equal(receipts_find(receipts, "game", 2)->refused_reason[0], REASON_UNKNOWN_ID);
    receipts_void(receipts, "game", 2);
    assert_null(receipts_find(receipts, "game", 2));
    assert_non_null(receipts_find(receipts, "game", 3));
    receipts_free(receipts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readers_pass_over_quiet_ticks_and_share_one_copy),
        cmocka_unit_test(a_reader_gets_only_the_kinds_it_chose),
        cmocka_unit_test(the_oldest_ticks_go_first_and_the_newest_stays),
        cmocka_unit_test(a_kind_that_nobody_asked_for_is_not_held),
        cmocka_unit_test(receipts_are_kept_by_name_and_number_up_to_their_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
