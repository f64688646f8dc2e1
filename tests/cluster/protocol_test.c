/* The cluster's side of the protocol: sessions, batch numbers, steps, resuming, and bad messages. */
#include "tests/support/unit.h"

#include "common/base/random.h"
#include "tests/cluster/raw_client.h"

static void bad_messages_are_refused_and_the_session_goes_on(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = raw_connect(&cluster);
    raw_send_batch(&game, 1, 0, 1);
    raw_expect_error(&game, REASON_HELLO_NEEDED);
    Agro__Hello future = AGRO__HELLO__INIT;
    future.version = 2;
    raw_send(&game, RAW_REQUEST(HELLO, hello, &future), false);
    raw_expect_error(&game, REASON_BAD_VERSION);
    raw_send_hello(&game, "game", EVENTS_DEFAULT, 0, 0);
    assert_int_equal(raw_expect(&game, AGRO__REPLY__BODY_WELCOME)->welcome->last_queued, 0);

    raw_send_bytes(&game, "", 0, false);
    raw_expect_error(&game, REASON_MALFORMED);
    for (unsigned frame = 0; frame < 10; frame++)
        raw_send_bytes(&game, "\xff\xff", 2, frame < 9);
    raw_expect_error(&game, REASON_MALFORMED);
    raw_send_batch(&game, 0, 0, 0);
    raw_expect_error(&game, REASON_MALFORMED);

    raw_send_commands(&game, 1, 0, OP_SPAWN, 1, 3);
    random_t random = {7};
    for (uint64_t number = 2; number < 50; number++) {
        uint64_t noise = random_next(&random);
        raw_send_batch(&game, number, 100, 0);
        raw_send_bytes(&game, &noise, sizeof noise, false);
    }
    raw_send_commands(&game, 50, 1, OP_SPAWN, 4, 2);
    for (uint64_t number = 1; number <= 50; number++)
        raw_expect_ack(&game, number, number == 1 || number == 50 ? REASON_NONE : REASON_MALFORMED);
    assert_int_equal(game.events[EVENT_SPAWNED], 5);
    assert_int_equal(raw_stat(&cluster, "request_refusals", "malformed"), 3 + 48);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void expect_second_row_refused(raw_client_t *client, uint64_t number, bool repeated)
{
    const Agro__Ack *ack = raw_expect_ack(client, number, REASON_NONE);
    assert_int_equal(ack->repeated, repeated);
    assert_int_equal(ack->tick, 1);
    assert_int_equal(ack->n_refused_command, 1);
    assert_int_equal(ack->refused_command[0], 1);
    assert_int_equal(ack->refused_reason[0], REASON_ID_IN_USE);
}

static void a_repeated_batch_gets_the_same_answer_and_applies_once(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = raw_join(&cluster, "game", EVENTS_DEFAULT);
    raw_send_commands(&game, 1, 1, OP_SPAWN, 2, 1);
    raw_expect_ack(&game, 1, REASON_NONE);

    raw_send_commands(&game, 5, 0, OP_SPAWN, 1, 3);
    raw_send_commands(&game, 5, 0, OP_SPAWN, 1, 3);
    raw_send_batch(&game, 6, 0, 2);
    expect_second_row_refused(&game, 5, false);
    expect_second_row_refused(&game, 5, true);
    raw_expect_ack(&game, 6, REASON_NONE);
    raw_send_commands(&game, 5, 0, OP_SPAWN, 1, 3);
    expect_second_row_refused(&game, 5, true);

    /* A repeat still takes its step, in case a restart cut that short. */
    raw_send_commands(&game, 6, 9, OP_SPAWN, 100, 1);
    assert_true(raw_expect_ack(&game, 6, REASON_NONE)->repeated);
    raw_read_until(&game, 9);
    assert_int_equal(game.events[EVENT_SPAWNED], 3);
    assert_int_equal(raw_stat(&cluster, "tick", NULL), 9);
    assert_int_equal(raw_stat(&cluster, "refusals", "id_in_use"), 1);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void a_name_is_taken_over_with_its_numbers_until_it_is_forgotten(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t old = raw_join(&cluster, "game", 0);
    raw_send_batch(&old, 7, 0, 1);
    raw_expect_ack(&old, 7, REASON_NONE);
    raw_send_commands(&old, 8, 0, OP_SPAWN, 1, 1);
    raw_await_stat(&cluster, "queue", "commands", 1);

    raw_client_t game = raw_join(&cluster, "game", 0);
    assert_int_equal(game.reply->welcome->last_batch, 7);
    assert_int_equal(game.reply->welcome->last_queued, 8);
    raw_expect_error(&old, REASON_REPLACED);
    raw_send_batch(&old, 9, 0, 2);
    raw_expect_error(&old, REASON_HELLO_NEEDED);

    Agro__Goodbye goodbye = AGRO__GOODBYE__INIT;
    goodbye.forget = true;
    raw_send(&game, RAW_REQUEST(GOODBYE, goodbye, &goodbye), false);
    raw_await_stat(&cluster, "clients", NULL, 0);
    raw_client_t clock = raw_join(&cluster, "clock", EVENTS_DEFAULT);
    raw_send_batch(&clock, 1, 0, 2);
    raw_expect_ack(&clock, 1, REASON_NONE);
    assert_int_equal(clock.events[EVENT_SPAWNED], 1);
    raw_send_hello(&game, "game", 0, 0, 0);
    assert_int_equal(raw_expect(&game, AGRO__REPLY__BODY_WELCOME)->welcome->last_queued, 0);
    raw_close(&old);
    raw_close(&game);
    raw_close(&clock);
    raw_cluster_stop(&cluster);
}

static raw_client_t attempt_hello(const raw_cluster_t *cluster, uint64_t sender_id, uint64_t attempt)
{
    raw_client_t client = raw_connect(cluster);
    Agro__Hello hello = AGRO__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.name = "game";
    hello.sender_id = sender_id;
    hello.attempt = attempt;
    raw_send(&client, RAW_REQUEST(HELLO, hello, &hello), false);
    return client;
}

static void only_an_earlier_attempt_of_the_same_sender_takes_no_name(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t holder = attempt_hello(&cluster, 5, 3);
    raw_expect(&holder, AGRO__REPLY__BODY_WELCOME);
    raw_client_t late = attempt_hello(&cluster, 5, 2);
    raw_expect_error(&late, REASON_REPLACED);
    raw_close(&late);
    raw_send_batch(&holder, 1, 0, 1);
    raw_expect_ack(&holder, 1, REASON_NONE);

    const uint64_t takers[][2] = {{5, 4}, {5, 0}, {6, 9}, {7, 1}, {0, 2}, {0, 1}};
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        raw_client_t taker = attempt_hello(&cluster, takers[i][0], takers[i][1]);
        raw_expect(&taker, AGRO__REPLY__BODY_WELCOME);
        raw_expect_error(&holder, REASON_REPLACED);
        raw_close(&holder);
        holder = taker;
    }
    raw_close(&holder);
    raw_cluster_stop(&cluster);
}

static void a_takeover_gets_the_ack_of_a_queued_batch_only_by_sending_that_batch(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t old = raw_join(&cluster, "game", 0);
    for (uint64_t number = 1; number <= 3; number++)
        raw_send_commands(&old, number, 0, OP_SPAWN, number, 1);
    raw_await_stat(&cluster, "queue", "commands", 3);

    raw_client_t game = raw_join(&cluster, "game", 0);
    raw_send_commands(&game, 2, 0, OP_SPAWN, 9, 1);
    assert_true(raw_expect_ack(&game, 2, REASON_NONE)->unknown);
    raw_send_commands(&game, 3, 0, OP_SPAWN, 3, 1);
    raw_send_batch(&game, 4, 0, 1);
    assert_false(raw_expect_ack(&game, 3, REASON_NONE)->unknown);
    assert_int_equal(raw_stat(&cluster, "entities", NULL), 3);
    raw_close(&old);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void an_equal_batch_from_a_session_that_began_later_is_not_ones_own(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = raw_join(&cluster, "clock", 0);
    uint64_t world = game.reply->welcome->world_id;
    raw_send_batch(&game, 1, 0, 5);
    raw_read_until(&game, 5);
    raw_send_hello(&game, "game", 0, 0, 0);
    raw_send_commands(&game, 1, 6, OP_SPAWN, 1, 1);
    raw_read_until(&game, 6);
    raw_close(&game);

    for (uint64_t from_tick = 4; from_tick <= 6; from_tick++) {
        game = raw_connect(&cluster);
        raw_send_hello(&game, "game", 0, world, from_tick);
        raw_expect(&game, AGRO__REPLY__BODY_WELCOME);
        raw_send_commands(&game, 1, 0, OP_SPAWN, 1, 1);
        assert_int_equal(raw_expect_ack(&game, 1, REASON_NONE)->unknown, from_tick < 5);
        raw_close(&game);
    }
    raw_cluster_stop(&cluster);
}

static void batches_behind_a_step_wait_for_its_end(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = raw_join(&cluster, "game", 0);
    raw_send_commands(&game, 1, 0, OP_SPAWN, 1, 1);
    raw_send_batch(&game, 2, 0, 10);
    raw_send_commands(&game, 3, 4, OP_SPAWN, 2, 1);
    raw_send_batch(&game, 4, 0, 12);
    raw_send_batch(&game, 5, 0, UINT64_MAX);
    uint64_t ticks[6] = {0};
    for (unsigned i = 0; i < 5; i++) {
        const Agro__Ack *ack = raw_expect(&game, AGRO__REPLY__BODY_ACK)->ack;
        assert_int_equal(ack->refused, ack->number == 5 ? REASON_OUT_OF_RANGE : REASON_NONE);
        ticks[ack->number] = ack->tick;
    }
    assert_memory_equal(ticks, ((uint64_t[]){0, 0, 0, 10, 10, 0}), sizeof ticks);
    raw_read_until(&game, 12);
    assert_int_equal(raw_stat(&cluster, "tick", NULL), 12);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void a_client_resumes_its_kinds_of_event_in_its_own_world_only(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = raw_join(&cluster, "game", 0);
    uint64_t world = game.reply->welcome->world_id;
    raw_send_commands(&game, 1, 2, OP_SPAWN, 1, 5);
    raw_send_commands(&game, 2, 4, OP_SPAWN, 6, 3);
    raw_send_commands(&game, 3, 6, OP_DESPAWN, 1, 2);
    raw_read_until(&game, 6);

    const struct {
        uint64_t kinds, world, spawned, despawned, gaps;
    } cases[] = {
        {EVENTS_DEFAULT, world, 3, 2, 0},
        {EVENT_BIT(EVENT_DESPAWNED), world, 0, 2, 0},
        {EVENTS_DEFAULT, world ^ 1, 0, 0, 0},
        {EVENTS_DEFAULT | EVENT_BIT(EVENT_MOVED), world, 0, 0, 1}, /* nobody had asked for these */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        raw_client_t watcher = raw_connect(&cluster);
        raw_send_hello(&watcher, "watcher", cases[i].kinds, cases[i].world, 1);
        assert_int_equal(raw_receive(&watcher)->body_case, AGRO__REPLY__BODY_WELCOME);
        raw_read_until(&watcher, 6);
        assert_int_equal(watcher.events[EVENT_SPAWNED], cases[i].spawned);
        assert_int_equal(watcher.events[EVENT_DESPAWNED], cases[i].despawned);
        assert_int_equal(watcher.gaps, cases[i].gaps);
        raw_close(&watcher);
    }
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void a_real_time_cluster_ticks_unasked_and_takes_no_step(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(false);
    raw_client_t game = raw_join(&cluster, "game", EVENTS_DEFAULT);
    assert_false(game.reply->welcome->stepped);
    raw_send_commands(&game, 1, 1000000, OP_SPAWN, 1, 1);
    raw_expect_ack(&game, 1, REASON_NOT_STEPPED);
    raw_send_commands(&game, 2, 0, OP_SPAWN, 2, 4);
    assert_true(raw_expect_ack(&game, 2, REASON_NONE)->tick > 0);
    assert_int_equal(game.events[EVENT_SPAWNED], 4);
    raw_ask_dump(&game, 9);
    while (!raw_expect(&game, AGRO__REPLY__BODY_ANSWER)->answer->last)
        continue;
    assert_int_equal(game.reply->answer->tag, 9);
    assert_int_equal(game.entities, 4);
    raw_close(&game);
    raw_await_stat(&cluster, "clients", NULL, 0);
    raw_cluster_stop(&cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_messages_are_refused_and_the_session_goes_on),
        cmocka_unit_test(a_repeated_batch_gets_the_same_answer_and_applies_once),
        cmocka_unit_test(a_name_is_taken_over_with_its_numbers_until_it_is_forgotten),
        cmocka_unit_test(only_an_earlier_attempt_of_the_same_sender_takes_no_name),
        cmocka_unit_test(a_takeover_gets_the_ack_of_a_queued_batch_only_by_sending_that_batch),
        cmocka_unit_test(an_equal_batch_from_a_session_that_began_later_is_not_ones_own),
        cmocka_unit_test(batches_behind_a_step_wait_for_its_end),
        cmocka_unit_test(a_client_resumes_its_kinds_of_event_in_its_own_world_only),
        cmocka_unit_test(a_real_time_cluster_ticks_unasked_and_takes_no_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
