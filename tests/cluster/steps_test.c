/* A step lasts as long as its client. */
#include "tests/support/unit.h"

#include "tests/cluster/raw_client.h"
#include "tools/support/stats_query.h"

#include <unistd.h>
#include <zmq.h>

enum { FAR_TICK = 2000000000 };

typedef enum { HANGS_UP, SAYS_GOODBYE, IS_REPLACED, ENDING_COUNT } ending_t;

/* With another such step queued behind. */
static raw_client_t join_and_step_far(const raw_cluster_t *cluster)
{
    raw_client_t game = raw_join(cluster, "game", 0);
    uint64_t number = game.reply->welcome->last_queued + 1;
    raw_send_batch(&game, number, 0, FAR_TICK);
    raw_send_commands(&game, number + 1, FAR_TICK + 1, OP_SPAWN, number, 1);
    raw_expect_ack(&game, number, REASON_NONE);
    raw_await_stat(cluster, "queue", "commands", 1);
    return game;
}

static void a_step_ends_with_its_session_and_the_next_one_runs(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    for (ending_t ending = 0; ending < ENDING_COUNT; ending++) {
        raw_client_t game = join_and_step_far(&cluster);
        if (ending == SAYS_GOODBYE)
            raw_send(&game, RAW_REQUEST(GOODBYE, goodbye, &(Agro__Goodbye)AGRO__GOODBYE__INIT), false);
        if (ending == HANGS_UP)
            raw_close(&game);

        /* The abandoned step may well have passed this tick before it stops. */
        raw_client_t next = raw_join(&cluster, ending == IS_REPLACED ? "game" : "next", 0);
        const Agro__Welcome *welcome = next.reply->welcome;
        uint64_t number = welcome->last_queued + 1;
        raw_send_batch(&next, number, 0, welcome->next_tick + 1);
        uint64_t tick = raw_expect_ack(&next, number, REASON_NONE)->tick;
        raw_send_batch(&next, number + 1, 0, tick + 2);
        assert_int_equal(raw_expect_ack(&next, number + 1, REASON_NONE)->tick, tick + 1);
        assert_int_equal(raw_stat(&cluster, "entities", NULL), ending + 1);
        raw_close(&next);
        if (ending != HANGS_UP)
            raw_close(&game);
    }
    raw_cluster_stop(&cluster);
}

static void a_client_that_reconnects_gets_the_same_ticks(void **state)
{
    (void)state;
    enum { TICKS = 3000 };
    raw_cluster_t cluster = raw_cluster_start(true);
    for (uint64_t resumes = 0; resumes <= 1; resumes++) {
        uint64_t end = (resumes + 1) * TICKS;
        raw_client_t game = raw_join(&cluster, "game", 0);
        uint64_t world = game.reply->welcome->world_id;
        uint64_t number = game.reply->welcome->last_queued + 1;
        raw_send_batch(&game, number, 0, end);
        raw_send_commands(&game, number + 1, end + 1, OP_SPAWN, number, 1);
        raw_expect_ack(&game, number, REASON_NONE);

        raw_send_hello(&game, "game", 0, resumes ? world : 0, game.next_tick);
        raw_skip_to(&game, AGRO__REPLY__BODY_WELCOME);
        if (!resumes)
            raw_send_batch(&game, number, 0, end);
        raw_send_commands(&game, number + 1, end + 1, OP_SPAWN, number, 1);
        const Agro__Ack *ack;
        do
            ack = raw_expect(&game, AGRO__REPLY__BODY_ACK)->ack;
        while (ack->number == number);
        assert_int_equal(ack->tick, end);
        raw_close(&game);
    }
    raw_cluster_stop(&cluster);
}

/* The kernel would drop such a connection after 20 s, so this runs only with SLOW=1. */
static void a_step_waits_for_a_tcp_client_that_stops_reading(void **state)
{
    (void)state;
    enum { PLAYERS = 20000, ROUNDS = 40, PAUSE_SECONDS = 30 };
    if (!getenv("SLOW"))
        skip();
    const char *extra[] = {"--listen", "tcp://127.0.0.1:*", NULL};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 1, .stepped = true, .extra = extra};
    raw_cluster_t cluster = {.context = zmq_ctx_new()};
    assert_int_equal(private_cluster_start(&config, &cluster.cluster), 0);
    agro_error_t error;
    json_t *stats = stats_query(cluster.cluster.dir, &error);
    raw_client_t game = raw_open(&cluster);
    raw_dial(&game, &cluster, json_string_value(json_object_get(stats, "listen")));
    json_decref(stats);
    raw_send_hello(&game, "game", EVENTS_DEFAULT, 0, 0);
    for (uint64_t number = 1; number <= ROUNDS; number++)
        raw_send_commands(&game, number, number, number % 2 ? OP_SPAWN : OP_DESPAWN, 1, PLAYERS);
    sleep(PAUSE_SECONDS);
    raw_read_until(&game, ROUNDS);
    assert_int_equal(game.events[EVENT_SPAWNED] + game.events[EVENT_DESPAWNED], PLAYERS * ROUNDS);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_ends_with_its_session_and_the_next_one_runs),
        cmocka_unit_test(a_client_that_reconnects_gets_the_same_ticks),
        cmocka_unit_test(a_step_waits_for_a_tcp_client_that_stops_reading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
