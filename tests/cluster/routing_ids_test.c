/* Clients that choose the same ZeroMQ routing id. */
#include "tests/support/unit.h"

#include "common/base/key_file.h"
#include "tests/cluster/raw_client.h"
#include "tools/support/stats_query.h"

#include <unistd.h>
#include <zmq.h>

enum { VIEWERS = 50 };

static raw_client_t open_with_the_id(const raw_cluster_t *cluster)
{
    raw_client_t client = raw_open(cluster);
    assert_int_equal(zmq_setsockopt(client.socket, ZMQ_ROUTING_ID, "same", 4), 0);
    return client;
}

static key_pair_t new_keys(void)
{
    key_pair_t keys;
    assert_int_equal(zmq_curve_keypair(keys.public_key, keys.secret_key), 0);
    return keys;
}

static raw_client_t join_with_keys(const raw_cluster_t *cluster, const key_pair_t *server, const key_pair_t *own)
{
    raw_client_t client = open_with_the_id(cluster);
    assert_int_equal(zmq_setsockopt(client.socket, ZMQ_CURVE_SERVERKEY, server->public_key, KEY_TEXT_BYTES), 0);
    assert_int_equal(zmq_setsockopt(client.socket, ZMQ_CURVE_PUBLICKEY, own->public_key, KEY_TEXT_BYTES), 0);
    assert_int_equal(zmq_setsockopt(client.socket, ZMQ_CURVE_SECRETKEY, own->secret_key, KEY_TEXT_BYTES), 0);
    agro_error_t error;
    json_t *stats = stats_query(cluster->cluster.dir, &error);
    raw_dial(&client, cluster, json_string_value(json_object_get(stats, "listen")));
    json_decref(stats);
    raw_send_hello(&client, "game", 0, 0, 0);
    raw_expect(&client, AGRO__REPLY__BODY_WELCOME);
    return client;
}

static void with_keys_each_connection_keeps_its_own_session(void **state)
{
    (void)state;
    key_pair_t server = new_keys();
    key_pair_t full = new_keys();
    key_pair_t read_only = new_keys();
    char key_path[] = "/tmp/agro-test.XXXXXX";
    char allow_path[] = "/tmp/agro-test.XXXXXX";
    int key_fd = mkstemp(key_path);
    int allow_fd = mkstemp(allow_path);
    dprintf(key_fd, "public %s\nsecret %s\n", server.public_key, server.secret_key);
    dprintf(allow_fd, "public %s\npublic %s read-only\n", full.public_key, read_only.public_key);
    assert_true(close(key_fd) == 0 && close(allow_fd) == 0);
    const char *extra[] = {"--listen", "tcp://127.0.0.1:*", "--key", key_path, "--allow", allow_path, NULL};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 1, .stepped = true, .extra = extra};
    raw_cluster_t cluster = {.context = zmq_ctx_new()};
    assert_int_equal(private_cluster_start(&config, &cluster.cluster), 0);
    assert_true(unlink(key_path) == 0 && unlink(allow_path) == 0);

    raw_client_t game = join_with_keys(&cluster, &server, &full);
    for (uint64_t number = 1; number <= VIEWERS; number++) {
        raw_client_t viewer = join_with_keys(&cluster, &server, &read_only);
        raw_send_commands(&game, number, number, OP_SPAWN, number, 1);
        raw_expect_ack(&game, number, REASON_NONE);
        raw_send_batch(&viewer, number, 0, 0);
        raw_expect_ack(&viewer, number, REASON_READ_ONLY);
        raw_close(&viewer);
    }

    /* A game that reconnects need not wait for its old connection to go. */
    raw_client_t again = join_with_keys(&cluster, &server, &full);
    raw_expect_error(&game, REASON_REPLACED);
    raw_close(&again);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

static void without_keys_the_id_does_not_bring_the_session_with_it(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t game = open_with_the_id(&cluster);
    raw_dial(&game, &cluster, NULL);
    raw_send_hello(&game, "game", 0, 0, 0);
    raw_expect(&game, AGRO__REPLY__BODY_WELCOME);
    raw_client_t other = open_with_the_id(&cluster);
    raw_dial(&other, &cluster, NULL);
    raw_send_batch(&other, 1, 0, 1);
    raw_expect_error(&other, REASON_HELLO_NEEDED);
    raw_close(&other);
    raw_close(&game);
    raw_cluster_stop(&cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_keys_each_connection_keeps_its_own_session),
        cmocka_unit_test(without_keys_the_id_does_not_bring_the_session_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
