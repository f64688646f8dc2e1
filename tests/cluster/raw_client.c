#include "tests/cluster/raw_client.h"

#include "common/base/clock.h"
#include "common/base/rundir.h"
#include "tests/support/unit.h"
#include "tools/support/stats_query.h"

#include <unistd.h>
#include <zmq.h>

enum { PATIENCE_MS = 60000, SPACING = 100000 };

raw_cluster_t raw_cluster_start(bool stepped)
{
    raw_cluster_t cluster = {.context = zmq_ctx_new()};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 1, .stepped = stepped};
    assert_int_equal(zmq_ctx_set(cluster.context, ZMQ_MAX_SOCKETS, 2 * CLIENTS_MAX), 0);
    assert_int_equal(private_cluster_start(&config, &cluster.cluster), 0);
    return cluster;
}

void raw_cluster_stop(raw_cluster_t *cluster)
{
    zmq_ctx_term(cluster->context);
    assert_int_equal(private_cluster_stop(&cluster->cluster), 0);
}

uint64_t raw_stat(const raw_cluster_t *cluster, const char *field, const char *inner)
{
    agro_error_t error;
    json_t *stats = stats_query(cluster->cluster.dir, &error);
    json_t *value = json_object_get(stats, field);
    assert_non_null(value);
    uint64_t number = (uint64_t)json_integer_value(inner ? json_object_get(value, inner) : value);
    json_decref(stats);
    return number;
}

void raw_await_stat(const raw_cluster_t *cluster, const char *field, const char *inner, uint64_t value)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_MS * MS_NS;
    while (raw_stat(cluster, field, inner) != value && clock_now_ns() < deadline_ns)
        usleep(5000);
    assert_int_equal(raw_stat(cluster, field, inner), value);
}

raw_client_t raw_open(const raw_cluster_t *cluster)
{
    static const int options[][2] = {
        {ZMQ_LINGER, 0}, {ZMQ_RCVHWM, 1}, {ZMQ_RCVTIMEO, PATIENCE_MS}, {ZMQ_SNDTIMEO, PATIENCE_MS}};
    raw_client_t client = {.socket = zmq_socket(cluster->context, ZMQ_DEALER)};
    assert_non_null(client.socket);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        assert_int_equal(zmq_setsockopt(client.socket, options[i][0], &options[i][1], sizeof(int)), 0);
    return client;
}

void raw_dial(raw_client_t *client, const raw_cluster_t *cluster, const char *address)
{
    char local[PATH_MAX + 32];
    snprintf(local, sizeof local, "ipc://%s/" RUNDIR_CLIENT_SOCKET, cluster->cluster.dir);
    assert_int_equal(zmq_connect(client->socket, address ? address : local), 0);
}

raw_client_t raw_connect(const raw_cluster_t *cluster)
{
    raw_client_t client = raw_open(cluster);
    raw_dial(&client, cluster, NULL);
    return client;
}

void raw_close(raw_client_t *client)
{
    if (client->reply)
        agro__reply__free_unpacked(client->reply, NULL);
    zmq_close(client->socket);
}

/* ---- Sending ---- */

void raw_send_bytes(raw_client_t *client, const void *bytes, size_t count, bool more)
{
    assert_int_equal(zmq_send(client->socket, bytes, count, more ? ZMQ_SNDMORE : 0), count);
}

static void send_message(raw_client_t *client, const ProtobufCMessage *message, bool more)
{
    uint8_t *packed = must_calloc(protobuf_c_message_get_packed_size(message), 1);
    raw_send_bytes(client, packed, protobuf_c_message_pack(message, packed), more);
    free(packed);
}

void raw_send(raw_client_t *client, const Agro__Request *request, bool more)
{
    send_message(client, &request->base, more);
}

void raw_send_hello(raw_client_t *client, const char *name, uint64_t events, uint64_t world_id, uint64_t from_tick)
{
    Agro__Hello hello = AGRO__HELLO__INIT;
    hello.version = PROTOCOL_VERSION;
    hello.name = (char *)name;
    hello.events = events;
    hello.resume = world_id != 0;
    hello.world_id = world_id;
    hello.from_tick = from_tick;
    raw_send(client, RAW_REQUEST(HELLO, hello, &hello), false);
}

raw_client_t raw_join(const raw_cluster_t *cluster, const char *name, uint64_t events)
{
    raw_client_t client = raw_connect(cluster);
    raw_send_hello(&client, name, events, 0, 0);
    raw_expect(&client, AGRO__REPLY__BODY_WELCOME);
    return client;
}

void raw_send_batch(raw_client_t *client, uint64_t number, uint32_t count, uint64_t step_until)
{
    Agro__Batch batch = AGRO__BATCH__INIT;
    batch.number = number;
    batch.count = count;
    batch.step_until = step_until;
    raw_send(client, RAW_REQUEST(BATCH, batch, &batch), count > 0);
}

void raw_send_commands(raw_client_t *client, uint64_t number, uint64_t step_until, op_t op, uint64_t first_id,
                       uint32_t count)
{
    Agro__Commands commands = AGRO__COMMANDS__INIT;
    void *columns[] = {
        commands.op = must_calloc(count, sizeof *commands.op),
        commands.id = must_calloc(count, sizeof *commands.id),
        commands.x = must_calloc(count, sizeof *commands.x),
        commands.option_command = must_calloc(count, sizeof *commands.option_command),
        commands.option_key = must_calloc(count, sizeof *commands.option_key),
        commands.option_value = must_calloc(count, sizeof *commands.option_value),
    };
    for (uint32_t row = 0; row < count; row++) {
        commands.op[row] = op;
        commands.id[row] = first_id + row;
        commands.x[row] = (int32_t)(row % 10000) * SPACING;
        commands.option_command[row] = row;
        commands.option_key[row] = OPTION_TEMPLATE;
    }
    commands.n_op = commands.n_id = count;
    char *names[] = {"player"};
    if (op == OP_SPAWN) {
        commands.n_x = commands.n_option_command = commands.n_option_key = commands.n_option_value = count;
        commands.names = names;
        commands.n_names = 1;
    }
    raw_send_batch(client, number, count, step_until);
    send_message(client, &commands.base, false);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        free(columns[i]);
}

void raw_ask_dump(raw_client_t *client, uint64_t tag)
{
    Agro__Dump dump = AGRO__DUMP__INIT;
    Agro__Question question = AGRO__QUESTION__INIT;
    question.tag = tag;
    question.about_case = AGRO__QUESTION__ABOUT_DUMP;
    question.dump = &dump;
    raw_send(client, RAW_REQUEST(QUESTION, question, &question), false);
}

/* ---- Receiving ---- */

static void count_rows(raw_client_t *client, zmq_msg_t *frame)
{
    client->frame_bytes += zmq_msg_size(frame);
    if (client->reply->body_case == AGRO__REPLY__BODY_ANSWER) {
        Agro__Entities *entities = agro__entities__unpack(NULL, zmq_msg_size(frame), zmq_msg_data(frame));
        assert_non_null(entities);
        client->entities += entities->n_entities;
        agro__entities__free_unpacked(entities, NULL);
        return;
    }
    assert_int_equal(client->reply->body_case, AGRO__REPLY__BODY_TICK);
    assert_true(client->reply->tick->tick >= client->next_tick);
    Agro__Events *events = agro__events__unpack(NULL, zmq_msg_size(frame), zmq_msg_data(frame));
    assert_non_null(events);
    for (size_t row = 0; row < events->n_kind; row++)
        client->events[(events->kind[row] & UINT16_MAX) % EVENT_COUNT]++;
    agro__events__free_unpacked(events, NULL);
}

const Agro__Reply *raw_receive(raw_client_t *client)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    assert_true(zmq_msg_recv(&frame, client->socket, 0) >= 0);
    if (client->reply)
        agro__reply__free_unpacked(client->reply, NULL);
    const Agro__Reply *reply = client->reply = agro__reply__unpack(NULL, zmq_msg_size(&frame), zmq_msg_data(&frame));
    assert_non_null(reply);
    if (reply->body_case == AGRO__REPLY__BODY_ANSWER && reply->answer->first)
        client->entities = 0;
    while (zmq_msg_more(&frame)) {
        assert_true(zmq_msg_recv(&frame, client->socket, 0) >= 0);
        count_rows(client, &frame);
    }
    zmq_msg_close(&frame);

    if (reply->body_case == AGRO__REPLY__BODY_TICK) {
        assert_true(reply->tick->tick + 1 >= client->next_tick);
        client->next_tick = reply->tick->tick + 1;
    } else if (reply->body_case == AGRO__REPLY__BODY_GAP) {
        client->next_tick = reply->gap->next_tick;
        client->gaps++;
    }
    return reply;
}

const Agro__Reply *raw_expect(raw_client_t *client, Agro__Reply__BodyCase kind)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_MS * MS_NS;
    const Agro__Reply *reply = raw_receive(client);
    while ((reply->body_case == AGRO__REPLY__BODY_TICK || reply->body_case == AGRO__REPLY__BODY__NOT_SET) &&
           clock_now_ns() < deadline_ns)
        reply = raw_receive(client);
    assert_int_equal(reply->body_case, kind);
    return reply;
}

const Agro__Ack *raw_expect_ack(raw_client_t *client, uint64_t number, reason_t refused)
{
    const Agro__Ack *ack = raw_expect(client, AGRO__REPLY__BODY_ACK)->ack;
    assert_int_equal(ack->number, number);
    assert_string_equal(reason_name(ack->refused), reason_name(refused));
    assert_true(!refused || ack->detail[0]);
    return ack;
}

void raw_expect_error(raw_client_t *client, reason_t reason)
{
    const Agro__Error *error = raw_expect(client, AGRO__REPLY__BODY_ERROR)->error;
    assert_string_equal(reason_name(error->reason), reason_name(reason));
    assert_true(error->detail[0]);
}

void raw_read_until(raw_client_t *client, uint64_t next_tick)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_MS * MS_NS;
    while (client->next_tick < next_tick && clock_now_ns() < deadline_ns)
        raw_receive(client);
    assert_true(client->next_tick >= next_tick);
}

const Agro__Reply *raw_skip_to(raw_client_t *client, Agro__Reply__BodyCase kind)
{
    int64_t deadline_ns = clock_now_ns() + PATIENCE_MS * MS_NS;
    while (raw_receive(client)->body_case != kind)
        assert_true(clock_now_ns() < deadline_ns);
    return client->reply;
}
