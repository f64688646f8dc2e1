/* Clients that send too much, read too little, or are too many. */
#include "tests/support/unit.h"

#include "coordinator/clients/sessions.h"
#include "tests/cluster/raw_client.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each refused command is an event of 36 bytes, so this makes 14 MB of them, where the cluster holds 8 MiB. */
enum { FLOOD_TICKS = 800, FLOOD_COMMANDS = 500 };

static void send_unreadable_batch(raw_client_t *client, uint64_t number, uint32_t count, uint64_t step_until)
{
    raw_send_batch(client, number, count, step_until);
    raw_send_bytes(client, "\xff", 1, false);
}

static void input_above_the_limits_is_refused_at_once_and_a_step_still_runs(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = raw_join(&cluster, "game", 0);
    send_unreadable_batch(&game, 1, BATCH_COMMANDS_MAX + 1, 0);
    raw_expect_ack(&game, 1, REASON_BATCH_TOO_LARGE);
    void *zeros = must_calloc(BATCH_BYTES_MAX + 1, 1);
    raw_send_batch(&game, 2, 1, 0);
    raw_send_bytes(&game, zeros, BATCH_BYTES_MAX + 1, false);
    free(zeros);
    raw_expect_ack(&game, 2, REASON_BATCH_TOO_LARGE);

    for (uint64_t number = 3; number < 7; number++)
        send_unreadable_batch(&game, number, BATCH_COMMANDS_MAX, 0);
    raw_send_commands(&game, 7, 0, OP_SPAWN, 1, 1);
    raw_expect_ack(&game, 7, REASON_QUEUE_FULL);
    raw_send_commands(&game, 7, 0, OP_SPAWN, 1, 1);
    assert_true(raw_expect_ack(&game, 7, REASON_QUEUE_FULL)->repeated);
    assert_int_equal(raw_stat(&cluster, "queue", "commands"), QUEUE_COMMANDS_MAX);

    raw_send_commands(&game, 8, 1, OP_SPAWN, 1, 1);
    raw_expect_ack(&game, 8, REASON_QUEUE_FULL);
    for (uint64_t number = 3; number < 7; number++)
        raw_expect_ack(&game, number, REASON_MALFORMED);
    raw_send_commands(&game, 9, 2, OP_SPAWN, 1, 1);
    assert_int_equal(raw_expect_ack(&game, 9, REASON_NONE)->n_refused_command, 0);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

/* More waits than one late tick takes. The batches differ in size, so that their Acks can be told apart. */
static void input_that_piled_up_is_run_whole_and_in_order(void **state)
{
    (void)state;
    enum { BATCHES = 16, COMMANDS = 20000, STALL_US = 1000000 };
    raw_cluster_t cluster = raw_cluster_start(false);
    raw_client_t game = raw_join(&cluster, "game", 0);
    assert_int_equal(kill(cluster.cluster.pid, SIGSTOP), 0);
    for (uint32_t number = 1; number <= BATCHES; number++)
        raw_send_commands(&game, number, 0, OP_DESPAWN, 1, COMMANDS + number);
    usleep(STALL_US);
    assert_int_equal(kill(cluster.cluster.pid, SIGCONT), 0);

    uint64_t tick = 0;
    for (uint32_t number = 1; number <= BATCHES; number++) {
        const Agro__Ack *ack = raw_expect_ack(&game, number, REASON_NONE);
        assert_int_equal(ack->n_refused_command, COMMANDS + number);
        assert_true(ack->tick >= tick);
        tick = ack->tick;
    }
    assert_true(raw_stat(&cluster, "late_ticks", NULL) > 0);
    assert_int_equal(raw_stat(&cluster, "queue", "commands"), 0);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void a_stalled_watcher_gets_a_gap_but_a_stalled_stepper_only_holds_its_own_steps(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t watcher = raw_join(&cluster, "watcher", EVENTS_DEFAULT);
    uint64_t world = watcher.reply->welcome->world_id;
    raw_client_t game = raw_join(&cluster, "game", EVENTS_DEFAULT);
    for (uint64_t tick = 1; tick <= FLOOD_TICKS; tick++)
        raw_send_commands(&game, tick, tick, OP_DESPAWN, 1, FLOOD_COMMANDS);
    raw_client_t late = raw_join(&cluster, "late", 0);
    assert_true(raw_stat(&cluster, "tick", NULL) < FLOOD_TICKS);

    raw_read_until(&game, FLOOD_TICKS);
    assert_int_equal(game.gaps, 0);
    assert_int_equal(game.events[EVENT_REFUSED], FLOOD_TICKS * FLOOD_COMMANDS);
    assert_in_range(raw_stat(&cluster, "history_bytes", NULL), 7 << 20, 8 << 20);

    const Agro__Gap *gap = raw_skip_to(&watcher, AGRO__REPLY__BODY_GAP)->gap;
    assert_int_equal(watcher.events[EVENT_REFUSED], gap->from_tick * FLOOD_COMMANDS);
    assert_int_equal(gap->next_tick, FLOOD_TICKS);

    raw_send_hello(&late, "late", EVENTS_DEFAULT, world, 0);
    raw_expect(&late, AGRO__REPLY__BODY_WELCOME);
    assert_int_equal(raw_receive(&late)->body_case, AGRO__REPLY__BODY_GAP);
    assert_int_equal(late.reply->gap->from_tick, 0);
    raw_close(&late);
    raw_close(&watcher);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void a_client_that_leaves_its_replies_unread_loses_its_session(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t deaf = raw_join(&cluster, "deaf", 0);
    raw_send_batch(&deaf, 1, 0, 1);
    raw_expect_ack(&deaf, 1, REASON_NONE);
    unsigned sent = 0;
    while (raw_stat(&cluster, "request_refusals", "too_slow") == 0) {
        assert_true(sent < 4 * OUTBOX_REPLIES_MAX);
        for (unsigned i = 0; i < 10000; i++, sent++)
            raw_send_batch(&deaf, 1, 0, 0);
    }
    assert_true(sent > OUTBOX_REPLIES_MAX);
    assert_int_equal(raw_skip_to(&deaf, AGRO__REPLY__BODY_ERROR)->error->reason, REASON_TOO_SLOW);
    raw_close(&deaf);
    raw_cluster_stop(&cluster);
}

static void a_stalled_reader_of_dumps_holds_up_other_clients_only_for_a_while(void **state)
{
    (void)state;
    enum { ENTITIES = 300 };
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t deaf = raw_join(&cluster, "deaf", 0);
    raw_send_commands(&deaf, 1, 1, OP_SPAWN, 1, ENTITIES);
    raw_expect_ack(&deaf, 1, REASON_NONE);
    for (uint64_t tag = 0; tag < 4 * QUESTIONS_MAX; tag++)
        raw_ask_dump(&deaf, tag);

    raw_client_t game = raw_join(&cluster, "game", 0);
    raw_send_batch(&deaf, 2, 0, 0);
    raw_await_stat(&cluster, "queue", "batches", 1);
    assert_true(raw_stat(&cluster, "request_refusals", "queue_full") > 0);
    const Agro__Answer *answer = NULL;
    for (unsigned tries = 0; tries < 600 && (!answer || answer->refused); tries++) {
        usleep(100000);
        raw_ask_dump(&game, 1);
        do
            answer = raw_expect(&game, AGRO__REPLY__BODY_ANSWER)->answer;
        while (!answer->last);
    }
    assert_int_equal(game.entities, ENTITIES);
    assert_true(raw_stat(&cluster, "request_refusals", "too_slow") > 0);
    raw_close(&deaf);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void one_client_too_many_is_refused_until_another_goes(void **state)
{
    (void)state;
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    limit.rlim_cur = 3 * CLIENTS_MAX;
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &limit), 0);
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t *crowd = must_calloc(CLIENTS_MAX, sizeof *crowd);
    for (unsigned i = 0; i < CLIENTS_MAX; i++) {
        char name[CLIENT_NAME_BYTES];
        snprintf(name, sizeof name, "client %u", i);
        crowd[i] = raw_connect(&cluster);
        raw_send_hello(&crowd[i], name, 0, 0, 0);
    }
    raw_await_stat(&cluster, "clients", NULL, CLIENTS_MAX);
    raw_client_t extra = raw_connect(&cluster);
    raw_send_hello(&extra, "extra", 0, 0, 0);
    raw_expect_error(&extra, REASON_TOO_MANY_CLIENTS);

    raw_send(&crowd[0], RAW_REQUEST(GOODBYE, goodbye, &(Agro__Goodbye)AGRO__GOODBYE__INIT), false);
    raw_await_stat(&cluster, "clients", NULL, CLIENTS_MAX - 1);
    raw_send_hello(&extra, "extra", 0, 0, 0);
    raw_expect(&extra, AGRO__REPLY__BODY_WELCOME);
    for (unsigned i = 0; i < CLIENTS_MAX; i++)
        raw_close(&crowd[i]);
    free(crowd);
    raw_close(&extra);
    raw_cluster_stop(&cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_above_the_limits_is_refused_at_once_and_a_step_still_runs),
        cmocka_unit_test(input_that_piled_up_is_run_whole_and_in_order),
        cmocka_unit_test(a_stalled_watcher_gets_a_gap_but_a_stalled_stepper_only_holds_its_own_steps),
        cmocka_unit_test(a_client_that_leaves_its_replies_unread_loses_its_session),
        cmocka_unit_test(a_stalled_reader_of_dumps_holds_up_other_clients_only_for_a_while),
        cmocka_unit_test(one_client_too_many_is_refused_until_another_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
