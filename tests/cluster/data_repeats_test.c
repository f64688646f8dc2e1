/* A batch that is sent again after a restart gets the answer that it had, from the journal or from a snapshot.
 * Another batch with its number never does, and a client that saw more than the folder holds is told. */
#include "tests/support/unit.h"

#include "coordinator/store/folder.h"
#include "tests/cluster/raw_client.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

static raw_cluster_t start(const char *data)
{
    const char *extra[] = {"--data", data, NULL};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 1, .stepped = true, .extra = extra};
    raw_cluster_t cluster = {.context = zmq_ctx_new()};
    assert_int_equal(private_cluster_start(&config, &cluster.cluster), 0);
    return cluster;
}

static void remove_folder(const char *path)
{
    folder_t folder;
    files_t files;
    assert_true(folder_open(&folder, path, false));
    assert_true(folder_list(&folder, &files));
    for (size_t i = 0; i < files.count; i++)
        unlinkat(folder.fd, files.at[i].name.text, 0);
    files_free(&files);
    folder_close(&folder);
    assert_int_equal(rmdir(path), 0);
}

static const Agro__Ack *expect(raw_client_t *game, uint64_t number, reason_t refused, bool repeated)
{
    const Agro__Ack *ack = raw_expect_ack(game, number, refused);
    assert_int_equal(ack->repeated, repeated);
    assert_int_equal(strlen(ack->detail) > 0, refused != REASON_NONE);
    assert_false(ack->unknown);
    return ack;
}

/* Number 1 is left out. */
static void send_batches(const raw_cluster_t *cluster, bool repeated)
{
    raw_client_t game = raw_join(cluster, "game", 0);
    raw_send_commands(&game, 2, 1, OP_SPAWN, 2, 1);
    assert_int_equal(expect(&game, 2, REASON_NONE, repeated)->n_refused_command, 0);

    raw_send_batch(&game, 3, 1, 2);
    raw_send_bytes(&game, "\xff", 1, false);
    expect(&game, 3, REASON_MALFORMED, repeated);

    raw_send_batch(&game, 4, BATCH_COMMANDS_MAX + 1, 0);
    raw_send_bytes(&game, "\xff", 1, false);
    expect(&game, 4, REASON_BATCH_TOO_LARGE, repeated);

    raw_send_commands(&game, 5, 3, OP_SPAWN, 1, 3);
    const Agro__Ack *ack = expect(&game, 5, REASON_NONE, repeated);
    assert_int_equal(ack->tick, 2);
    assert_int_equal(ack->n_refused_command, 1);
    assert_int_equal(ack->refused_command[0], 1);
    assert_int_equal(ack->refused_reason[0], REASON_ID_IN_USE);

    raw_send_commands(&game, 1, 0, OP_SPAWN, 9, 1);
    assert_true(raw_expect_ack(&game, 1, REASON_NONE)->unknown);
    assert_int_equal(raw_stat(cluster, "entities", NULL), 3);
    raw_close(&game);
}

static void refusals_outlast_a_kill_and_a_clean_stop(void **state)
{
    (void)state;
    char data[] = "/tmp/agro-test.XXXXXX";
    assert_non_null(mkdtemp(data));
    raw_cluster_t cluster = start(data);
    send_batches(&cluster, false);
    assert_int_equal(kill(cluster.cluster.pid, SIGKILL), 0);
    zmq_ctx_term(cluster.context);
    assert_int_not_equal(private_cluster_stop(&cluster.cluster), 0);

    for (uint64_t snapshot_tick = 0; snapshot_tick <= 3; snapshot_tick += 3) {
        cluster = start(data);
        assert_int_equal(raw_stat(&cluster, "data", "snapshot_tick"), snapshot_tick);
        send_batches(&cluster, true);
        raw_cluster_stop(&cluster);
    }
    remove_folder(data);
}

static void restart(raw_cluster_t *cluster, const char *data, int signal)
{
    assert_int_equal(kill(cluster->cluster.pid, signal), 0);
    zmq_ctx_term(cluster->context);
    private_cluster_stop(&cluster->cluster);
    *cluster = start(data);
}

static void thousands_in_flight_get_their_own_answers_and_no_other_batch_does(void **state)
{
    (void)state;
    enum { BATCHES = 5000 };
    char data[] = "/tmp/agro-test.XXXXXX";
    assert_non_null(mkdtemp(data));
    raw_cluster_t cluster = start(data);
    raw_client_t game = raw_join(&cluster, "game", 0);
    raw_send_batch(&game, 1, 0, 1);
    for (uint64_t number = 2; number <= BATCHES; number++)
        raw_send_commands(&game, number, number == BATCHES ? 2 : 0, OP_SPAWN, number, 1);
    raw_read_until(&game, 2);

    for (int round = 0; round < 2; round++) {
        raw_close(&game);
        restart(&cluster, data, round == 0 ? SIGKILL : SIGTERM);
        game = raw_join(&cluster, "game", 0);
        for (uint64_t number = 2; number <= BATCHES; number++) {
            raw_send_commands(&game, number, 0, OP_SPAWN, number, 1);
            raw_send_commands(&game, number, 0, OP_SPAWN, BATCHES + number, 1);
        }
        for (uint64_t number = 2; number <= BATCHES; number++) {
            assert_int_equal(expect(&game, number, REASON_NONE, true)->tick, 1);
            assert_true(raw_expect_ack(&game, number, REASON_NONE)->unknown);
        }
    }
    assert_int_equal(raw_stat(&cluster, "entities", NULL), BATCHES - 1);
    raw_close(&game);
    raw_cluster_stop(&cluster);
    remove_folder(data);
}

static uint64_t id_on_resuming(const raw_cluster_t *cluster, const char *name, uint64_t world, uint64_t from_tick)
{
    raw_client_t client = raw_connect(cluster);
    raw_send_hello(&client, name, 0, world, from_tick);
    uint64_t id = raw_expect(&client, AGRO__REPLY__BODY_WELCOME)->welcome->world_id;
    raw_close(&client);
    return id;
}

static void a_client_that_gives_only_a_tick_learns_that_it_saw_another_future(void **state)
{
    (void)state;
    char data[] = "/tmp/agro-test.XXXXXX";
    assert_non_null(mkdtemp(data));
    raw_cluster_t cluster = start(data);
    raw_client_t game = raw_join(&cluster, "game", 0);
    uint64_t world = game.reply->welcome->world_id;
    raw_send_batch(&game, 1, 0, 5);
    raw_read_until(&game, 5);
    raw_close(&game);
    restart(&cluster, data, SIGTERM);
    assert_int_not_equal(id_on_resuming(&cluster, "watcher", world, 6), world);

    raw_client_t clock = raw_join(&cluster, "clock", 0);
    assert_int_equal(clock.reply->welcome->world_id, world);
    raw_send_batch(&clock, 1, 0, 20);
    raw_read_until(&clock, 20);
    raw_close(&clock);
    uint64_t renewed = id_on_resuming(&cluster, "game", world, 6);
    assert_int_not_equal(renewed, world);
    assert_int_equal(id_on_resuming(&cluster, "clock", world, 20), world);
    assert_int_equal(id_on_resuming(&cluster, "game", renewed, 20), renewed);
    restart(&cluster, data, SIGTERM);
    assert_int_equal(id_on_resuming(&cluster, "game", renewed, 20), renewed);
    raw_cluster_stop(&cluster);
    remove_folder(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refusals_outlast_a_kill_and_a_clean_stop),
        cmocka_unit_test(thousands_in_flight_get_their_own_answers_and_no_other_batch_does),
        cmocka_unit_test(a_client_that_gives_only_a_tick_learns_that_it_saw_another_future),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
