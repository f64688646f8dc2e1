/* libagro with a list of addresses, against real clusters that are absent, frozen or killed. */
#include "client/agro.h"
#include "common/base/key_file.h"
#include "tests/cluster/next_message.h"
#include "tests/support/unit.h"
#include "tools/support/private_cluster.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zmq.h>

enum { HOSTS = 3, CLIENTS = 3, ADDRESS_BYTES = 32 };

typedef struct {
    int holder; /* keeps the port from others, and does not listen */
    char address[ADDRESS_BYTES];
    private_cluster_t cluster;
} host_t;

typedef struct {
    host_t hosts[HOSTS];
    char list[HOSTS * (ADDRESS_BYTES + 2)];
    agro_client_t *clients[CLIENTS];
} rig_t;

static void reserve_port(host_t *host)
{
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    host->holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(setsockopt(host->holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), 0);
    assert_int_equal(bind(host->holder, (struct sockaddr *)&place, sizeof place), 0);
    assert_int_equal(getsockname(host->holder, (struct sockaddr *)&place, &(socklen_t){sizeof place}), 0);
    snprintf(host->address, sizeof host->address, "tcp://127.0.0.1:%u", ntohs(place.sin_port));
}

static int set_up(void **state)
{
    rig_t *rig = *state = calloc(1, sizeof *rig);
    host_t *hosts = rig->hosts;
    for (int i = 0; i < HOSTS; i++)
        reserve_port(&hosts[i]);
    snprintf(rig->list, sizeof rig->list, "%s, %s,%s", hosts[0].address, hosts[1].address, hosts[2].address);
    return 0;
}

static void kill_cluster(host_t *host)
{
    if (!host->cluster.pid)
        return;
    kill(host->cluster.pid, SIGKILL);
    private_cluster_stop(&host->cluster);
    host->cluster.pid = 0;
}

static int tear_down(void **state)
{
    rig_t *rig = *state;
    for (int i = 0; i < CLIENTS; i++)
        agro_close(rig->clients[i]);
    for (int i = 0; i < HOSTS; i++) {
        kill_cluster(&rig->hosts[i]);
        close(rig->hosts[i].holder);
    }
    free(rig);
    return 0;
}

/* The files may be NULL. */
static void start_cluster(host_t *host, const char *key_file, const char *allow_file)
{
    const char *extra[] = {"--listen", host->address, key_file ? "--key" : NULL, key_file, "--allow", allow_file, NULL};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 1, .stepped = true, .extra = extra};
    assert_int_equal(private_cluster_start(&config, &host->cluster), 0);
}

static agro_client_t *open_client(agro_config_t config)
{
    config.size = sizeof config;
    agro_client_t *client = agro_open(&config, NULL);
    assert_non_null(client);
    return client;
}

/* A loaded machine may make any cluster look absent for a while. */
static const agro_message_t *expect_in_time(agro_client_t *client, agro_message_type_t type)
{
    const agro_message_t *message;
    do
        message = next_message(client);
    while (message->type == AGRO_MESSAGE_DISCONNECTED);
    assert_int_equal(message->type, type);
    return message;
}

static void expect_absence(agro_client_t *client, const char *words)
{
    const agro_message_t *message = next_message(client);
    assert_int_equal(message->type, AGRO_MESSAGE_DISCONNECTED);
    assert_non_null(strstr(message->error->message, words));
}

static void the_whole_list_is_absent_once_and_any_address_is_found(void **state)
{
    rig_t *rig = *state;
    agro_client_t *client = rig->clients[0] = open_client((agro_config_t){.address = rig->list});
    for (int i = HOSTS - 1; i >= 0; i--) {
        expect_absence(client, rig->list);
        assert_int_equal(agro_poll(client, 100)->type, AGRO_MESSAGE_NONE);
        start_cluster(&rig->hosts[i], NULL, NULL);
        assert_int_equal(next_message(client)->type, AGRO_MESSAGE_CONNECTED);
        if (i < HOSTS - 1)
            assert_int_equal(next_message(client)->type, AGRO_MESSAGE_NEW_WORLD);
        kill_cluster(&rig->hosts[i]);
        expect_absence(client, "lost the connection");
    }
}

static void a_frozen_cluster_is_left_but_a_quiet_one_is_not(void **state)
{
    rig_t *rig = *state;
    start_cluster(&rig->hosts[0], NULL, NULL);
    agro_client_t *asker = rig->clients[0] = open_client((agro_config_t){.address = rig->list});
    agro_client_t *idler = rig->clients[1] = open_client((agro_config_t){.address = rig->list});
    expect_in_time(idler, AGRO_MESSAGE_CONNECTED);
    expect_in_time(asker, AGRO_MESSAGE_CONNECTED);
    start_cluster(&rig->hosts[1], NULL, NULL);
    assert_int_equal(kill(rig->hosts[0].cluster.pid, SIGSTOP), 0);
    siginfo_t stop;
    assert_int_equal(waitid(P_PID, (id_t)rig->hosts[0].cluster.pid, &stop, WSTOPPED), 0);

    agro_client_t *newcomer = rig->clients[2] = open_client((agro_config_t){.address = rig->list});
    assert_int_equal(agro_hash(asker, NULL), AGRO_OK);
    expect_in_time(newcomer, AGRO_MESSAGE_CONNECTED);
    expect_absence(asker, "has fallen silent");
    expect_in_time(asker, AGRO_MESSAGE_CONNECTED);
    assert_int_equal(next_message(asker)->type, AGRO_MESSAGE_NEW_WORLD);
    assert_int_equal(agro_world(asker)->id, agro_world(newcomer)->id);
    assert_int_equal(agro_poll(idler, 0)->type, AGRO_MESSAGE_NONE);
}

/* As while it waits for a stream, only its tick thread stands still. The Hellos of connections that the client has
 * given up then wait to be read, and ZeroMQ gives the newest first. */
static void a_client_that_tries_a_stalled_cluster_again_and_again_keeps_its_name(void **state)
{
    rig_t *rig = *state;
    start_cluster(&rig->hosts[0], NULL, NULL);
    pid_t tick_thread = rig->hosts[0].cluster.pid;
    agro_client_t *client = rig->clients[0] = open_client((agro_config_t){.address = rig->list});
    expect_in_time(client, AGRO_MESSAGE_CONNECTED);
    agro_spawn(client, 1, "player", 0, 0);
    assert_int_equal(agro_send(client, NULL), AGRO_OK);
    assert_int_equal(agro_hash(client, NULL), AGRO_OK);
    while (next_message(client)->type != AGRO_MESSAGE_ANSWER)
        continue;
    if (ptrace(PTRACE_SEIZE, tick_thread, NULL, NULL) != 0)
        skip();
    assert_int_equal(ptrace(PTRACE_INTERRUPT, tick_thread, NULL, NULL), 0);
    assert_int_equal(waitpid(tick_thread, NULL, 0), tick_thread);

    expect_absence(client, "has fallen silent");
    expect_absence(client, "no cluster answers");
    assert_int_equal(agro_poll(client, 500)->type, AGRO_MESSAGE_NONE);
    assert_int_equal(ptrace(PTRACE_DETACH, tick_thread, NULL, NULL), 0);
    expect_in_time(client, AGRO_MESSAGE_CONNECTED);
    assert_int_equal(agro_step(client, 1, NULL), AGRO_OK);
    for (agro_message_type_t type = AGRO_MESSAGE_NONE; type != AGRO_MESSAGE_ACK;) {
        type = next_message(client)->type;
        assert_int_not_equal(type, AGRO_MESSAGE_FAILED);
    }
}

static key_pair_t new_keys(void)
{
    key_pair_t keys;
    assert_int_equal(zmq_curve_keypair(keys.public_key, keys.secret_key), 0);
    return keys;
}

static void start_with_keys(host_t *host, const key_pair_t *own, const key_pair_t *allowed)
{
    char key_file[] = "/tmp/agro-test.XXXXXX", allow_file[] = "/tmp/agro-test.XXXXXX";
    int key_fd = mkstemp(key_file), allow_fd = mkstemp(allow_file);
    dprintf(key_fd, "public %s\nsecret %s\n", own->public_key, own->secret_key);
    dprintf(allow_fd, "public %s\n", allowed->public_key);
    close(key_fd);
    close(allow_fd);
    start_cluster(host, key_file, allow_file);
    unlink(key_file);
    unlink(allow_file);
}

static void keys_go_to_every_address_and_wrong_ones_end_the_client(void **state)
{
    rig_t *rig = *state;
    key_pair_t server = new_keys(), friend = new_keys(), stranger = new_keys();
    start_with_keys(&rig->hosts[1], &server, &friend);
    const agro_config_t configs[CLIENTS] = {
        {.address = rig->list, .secret_key = friend.secret_key, .server_key = server.public_key},
        {.address = rig->list, .secret_key = stranger.secret_key, .server_key = server.public_key},
        {.address = rig->list, .secret_key = friend.secret_key, .server_key = stranger.public_key},
    };
    expect_in_time(rig->clients[0] = open_client(configs[0]), AGRO_MESSAGE_CONNECTED);
    for (int i = 1; i < CLIENTS; i++) {
        const agro_error_t *error =
            expect_in_time(rig->clients[i] = open_client(configs[i]), AGRO_MESSAGE_FAILED)->error;
        assert_int_equal(error->code, AGRO_ERROR_DENIED);
        assert_non_null(strstr(error->message, rig->hosts[1].address));
    }
}

static agro_status_t try_list(const char *list)
{
    agro_error_t error;
    agro_close(agro_open(&(agro_config_t){.size = sizeof(agro_config_t), .address = list}, &error));
    return error.code;
}

static void a_mistake_anywhere_in_a_list_shows_at_once(void **state)
{
    const char *good = ((rig_t *)*state)->hosts[0].address;
    const char *mistakes[] = {"",           " ",          "b:1",         "tcp://b",     "tcp://:1",    "tcp://b:",
                              "tcp://b:0",  "tcp://b:+1", "tcp://b:1x",  "tcp://b:*",   "tcp://*:1",   "tcp://b:65536",
                              "tcp://-b:1", "udp://b:1",  "tcp://b/c:1", "tcp://b c:1", "tcp://b\n:1", "ipc://"};
    char list[1024];
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        snprintf(list, sizeof list, "%s,%s", good, mistakes[i]);
        if (try_list(list) != AGRO_ERROR_ARGUMENT)
            fail_msg("'%s' was taken", list);
    }
    snprintf(list, sizeof list, "%s,ipc:///%0200d", good, 0);
    assert_int_equal(try_list(list), AGRO_ERROR_ARGUMENT);
    int bytes = snprintf(list, sizeof list, "%s", good);
    for (int count = 2; count <= 17; count++) {
        bytes += snprintf(list + bytes, sizeof list - (size_t)bytes, ",%s", good);
        assert_int_equal(try_list(list), count <= 16 ? AGRO_OK : AGRO_ERROR_ARGUMENT);
    }
}

static void a_password_in_an_address_is_not_repeated(void **state)
{
    (void)state;
    const char *addresses[] = {"nats://me:secret@127.0.0.1:1/realm", "nats://me:secret,2@127.0.0.1:1,127.0.0.1:2/realm",
                               "ipc://absent,nats://me:secret@127.0.0.1:1/realm"};
    for (size_t i = 0; i < sizeof addresses / sizeof *addresses; i++) {
        agro_error_t error;
        assert_null(agro_open(&(agro_config_t){.size = sizeof(agro_config_t), .address = addresses[i]}, &error));
        assert_int_equal(error.code, AGRO_ERROR_ARGUMENT);
        assert_null(strstr(error.message, "secret"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_whole_list_is_absent_once_and_any_address_is_found, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_frozen_cluster_is_left_but_a_quiet_one_is_not, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_client_that_tries_a_stalled_cluster_again_and_again_keeps_its_name, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(keys_go_to_every_address_and_wrong_ones_end_the_client, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_mistake_anywhere_in_a_list_shows_at_once, set_up, tear_down),
        cmocka_unit_test(a_password_in_an_address_is_not_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
