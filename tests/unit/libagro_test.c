/* What libagro does with no cluster: configuration, building batches, and ordering events. */
#include "client/lib/client.h"
#include "common/base/random.h"
#include "tests/support/unit.h"
#include "tools/support/text/command_text.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

static agro_config_t nowhere(void)
{
    agro_config_t config = agro_default_config();
    config.dir = "tests/no-such-run-folder";
    return config;
}

static agro_client_t *open_nowhere(void)
{
    agro_config_t config = nowhere();
    agro_client_t *client = agro_open(&config, NULL);
    assert_non_null(client);
    return client;
}

static void expect_no_client(agro_config_t config, agro_status_t code, const char *part)
{
    agro_error_t error;
    assert_null(agro_open(&config, &error));
    assert_int_equal(error.code, code);
    if (!strstr(error.message, part))
        fail_msg("no \"%s\" in: %s", part, error.message);
}

static void a_bad_configuration_gets_a_code_and_a_message(void **state)
{
    (void)state;
    const size_t size = sizeof(agro_config_t);
    const char *dir = nowhere().dir;
    expect_no_client((agro_config_t){.dir = dir}, AGRO_ERROR_ARGUMENT, "agro_default_config");
    expect_no_client((agro_config_t){size, dir, .name = "a\nb"}, AGRO_ERROR_ARGUMENT, "printable ASCII");
    expect_no_client((agro_config_t){size, dir, .address = "nonsense"}, AGRO_ERROR_ARGUMENT, "not both");
    expect_no_client((agro_config_t){size, .address = "nonsense"}, AGRO_ERROR_ARGUMENT, "tcp://HOST:PORT");
    expect_no_client((agro_config_t){size, .address = "nonsense", .server_key = "short"}, AGRO_ERROR_ARGUMENT, "Z85");
    expect_no_client((agro_config_t){size, .address = "nonsense", .server_key_file = "no.pub"}, AGRO_ERROR_ARGUMENT,
                     "no.pub: No such file");
    expect_no_client((agro_config_t){size, .address = "nonsense", .key_file = "no.key"}, AGRO_ERROR_ARGUMENT,
                     "give the cluster's public key once");
    expect_no_client((agro_config_t){size, dir, .key_file = "no.key"}, AGRO_ERROR_ARGUMENT, "keys are for an address");
    expect_no_client((agro_config_t){size, dir, .reserved = {0, 0, 1}}, AGRO_ERROR_ARGUMENT, "sets a field");
    expect_no_client((agro_config_t){SIZE_MAX, .dir = dir}, AGRO_ERROR_ARGUMENT, "agro_default_config");
    expect_no_client((agro_config_t){size, dir, .wait_ms = 20}, AGRO_ERROR_NOT_CONNECTED, "no cluster is running in");
}

static void a_configuration_of_another_size_is_read_only_as_far_as_it_goes(void **state)
{
    (void)state;
    struct {
        agro_config_t known;
        uint64_t later;
    } grown = {nowhere(), 0};
    grown.known.unordered = true;
    const size_t sizes[] = {offsetof(agro_config_t, unordered), sizeof grown};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        grown.known.size = sizes[i];
        agro_client_t *client = agro_open(&grown.known, NULL);
        assert_non_null(client);
        assert_int_equal(client->unordered, i == 1);
        agro_close(client);
    }
    agro_error_t error;
    grown.later = UINT64_C(1) << 63;
    assert_null(agro_open(&grown.known, &error));
    assert_int_equal(error.code, AGRO_ERROR_ARGUMENT);
}

static void a_survey_may_be_larger_but_set_nothing_unknown(void **state)
{
    (void)state;
    agro_client_t *client = open_nowhere();
    struct {
        agro_survey_t known;
        uint64_t later;
    } grown = {.known.size = sizeof grown};
    assert_int_equal(agro_survey(client, &grown.known, NULL), AGRO_OK);
    grown.later = 1;
    assert_int_equal(agro_survey(client, &grown.known, NULL), AGRO_ERROR_ARGUMENT);
    agro_survey_t reserved = {.size = sizeof reserved, .reserved = 1};
    assert_int_equal(agro_survey(client, &reserved, NULL), AGRO_ERROR_ARGUMENT);
    agro_close(client);
}

static void a_call_that_would_mean_something_else_spoils_the_batch(void **state)
{
    (void)state;
    agro_client_t *client = open_nowhere();
    agro_update(client, 1);
    agro_with_name(client, AGRO_OPTION_HP, "50");
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_ARGUMENT);
    agro_scale_threat(client, 0, 1, 0);
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_ARGUMENT);

    agro_scale_all_threat(client, 7, 500);
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_NOT_CONNECTED);
    const Agro__Commands *row = &client->batch.columns;
    assert_true(row->op[0] == AGRO_OP_SCALE_THREAT && row->id[0] == 7 && row->other[0] == 0 && row->amount[0] == 500);
    agro_close(client);
}

static void an_absent_cluster_is_reported_once_and_the_batch_is_kept(void **state)
{
    (void)state;
    agro_client_t *client = open_nowhere();
    assert_int_equal(poll(&(struct pollfd){agro_fd(client), POLLIN, 0}, 1, 0), 1);
    assert_int_equal(agro_poll(client, 0)->type, AGRO_MESSAGE_DISCONNECTED);
    assert_int_equal(agro_poll(client, 50)->type, AGRO_MESSAGE_NONE);
    agro_vanish(client, 1);
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_NOT_CONNECTED);
    assert_int_equal(agro_batch_size(client), 1);
    agro_close(client);
}

static void a_spoiled_batch_is_reported_and_discarded(void **state)
{
    (void)state;
    agro_client_t *client = open_nowhere();
    agro_with(client, AGRO_OPTION_HP, 1);
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_ARGUMENT);
    for (int i = 0; i <= AGRO_BATCH_COMMANDS_MAX; i++)
        agro_vanish(client, 1);
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_TOO_LARGE);
    assert_non_null(strstr(agro_last_error(client)->message, "at most 1000000 commands"));
    assert_int_equal(agro_batch_size(client), 0);
    agro_vanish(client, 1);
    assert_int_equal(agro_send(client, NULL), AGRO_ERROR_NOT_CONNECTED);
    agro_close(client);
}

static void open_questions_are_limited(void **state)
{
    (void)state;
    agro_client_t *client = open_nowhere();
    for (int i = 0; i < 128; i++)
        assert_int_equal(agro_hash(client, NULL), AGRO_OK);
    assert_int_equal(agro_hash(client, NULL), AGRO_ERROR_BUSY);
    assert_int_equal(agro_dump(client, &(uint64_t){1}, 0, NULL), AGRO_ERROR_ARGUMENT);
    agro_close(client);
}

static void names_are_sent_once_and_zero_columns_not_at_all(void **state)
{
    (void)state;
    agro_client_t *client = open_nowhere();
    for (uint64_t id = 1; id <= 1000; id++)
        agro_spawn(client, id, id % 2 ? "wolf" : "ogre", 0, id == 1000);
    Agro__Commands message = lib_batch_message(&client->batch);
    assert_int_equal(message.n_names, 2);
    assert_int_equal(message.option_command[999], 999);
    assert_string_equal(message.names[message.option_value[999]], "ogre");
    assert_int_equal(message.n_x + message.n_other + message.n_amount, 0);
    assert_int_equal(message.n_y, 1000);
    agro_close(client);
}

/* Those of release 1.0.0, which between them have every shape that a row of the table can give. */
static void add_each_command(agro_client_t *client)
{
    agro_spawn(client, 1, "wolf", 200, 300);
    agro_move(client, 1, 200, 300);
    agro_revive(client, 1);
    agro_sanctuary(client, 1, AGRO_SECOND);
    agro_cooldown(client, 1, 2, AGRO_SECOND);
    agro_update(client, 1);
    agro_with_name(client, AGRO_OPTION_FACTION, "elves");
    agro_fade(client, 1, 2 * AGRO_POINT, AGRO_SECOND);
    agro_redirect(client, 1, 2, 3 * AGRO_PERCENT, AGRO_SECOND);
    agro_immune(client, 1, AGRO_SECOND);
    agro_damage(client, 1, 2, 3);
    agro_with(client, AGRO_OPTION_KIND, AGRO_DAMAGE_SPELL);
    agro_heal(client, 1, 2, 3);
    agro_assist(client, 1, 2, 3);
    agro_vanish(client, 1);
    agro_threat(client, 1, 2, -3 * AGRO_POINT);
    agro_scale_threat(client, 1, 2, 3 * AGRO_TIMES_ONE);
    agro_join(client, 1, 2);
    agro_evade(client, 1);
    agro_taunt(client, 1, 2, AGRO_SECOND);
    agro_fixate(client, 1, 2, AGRO_SECOND);
    agro_detaunt(client, 1, 2, AGRO_SECOND);
    agro_unreachable(client, 1, 2, AGRO_SECOND);
    agro_control(client, 1, AGRO_CONTROL_INCAPACITATE, AGRO_SECOND);
    agro_kill(client, 1, 2);
    agro_despawn(client, 1);
    agro_clear(client, AGRO_SCOPE_INSTANCE, 2);
}

static void each_function_adds_the_same_as_its_text(void **state)
{
    (void)state;
    char lines[] = "spawn 1 wolf 2 3|move 1 2 3|revive 1|sanctuary 1 1|cooldown 1 2 1|update 1 faction=elves|"
                   "fade 1 2 1|redirect 1 2 3 1|immune 1 1|damage 1 2 3 kind=spell|heal 1 2 3|assist 1 2 3|vanish 1|"
                   "threat 1 2 -3|scale_threat 1 2 3|join 1 2|evade 1|taunt 1 2 1|fixate 1 2 1|detaunt 1 2 1|"
                   "unreachable 1 2 1|control 1 incapacitate 1|kill 1 killer=2|despawn 1|clear instance=2";
    agro_client_t *clients[] = {open_nowhere(), open_nowhere()};
    add_each_command(clients[0]);
    for (char *rest = lines; rest;) {
        text_command_t command;
        problem_t problem;
        assert_true(command_parse(strsep(&rest, "|"), &command, &problem));
        command_add(clients[1], &command);
    }
    uint8_t packed[2][2048] = {0};
    for (size_t i = 0; i < 2; i++) {
        Agro__Commands message = lib_batch_message(&clients[i]->batch);
        assert_int_equal(message.n_op, OP_CLEAR);
        assert_in_range(agro__commands__get_packed_size(&message), 1, sizeof packed[i]);
        agro__commands__pack(&message, packed[i]);
        agro_close(clients[i]);
    }
    assert_memory_equal(packed[0], packed[1], sizeof packed[0]);
}

static void events_sort_by_id_and_keep_their_order_within_one(void **state)
{
    (void)state;
    enum { ROWS_MAX = 600 };
    uint32_t kinds[ROWS_MAX];
    uint64_t ids[ROWS_MAX];
    uint64_t rows[ROWS_MAX];
    int64_t zeros[ROWS_MAX] = {0};
    random_t seed = {7};
    lib_events_t events = {0};
    for (size_t count = 0; count < ROWS_MAX; count += 1 + count / 8) {
        size_t wanted = 0;
        for (size_t i = 0; i < count; i++) {
            kinds[i] = i % 5 ? EVENT_HOME : i % 2 ? EVENT_MOVED : 64 + EVENT_HOME;
            ids[i] = random_next(&seed) & UINT64_C(0x8000000100000103);
            rows[i] = i;
            wanted += i % 5 != 0;
        }
        Agro__Events frame = {.n_kind = count, kinds, count, ids, count, rows, count, zeros, count, zeros};
        events.count = 0;
        assert_int_equal(lib_events_add(&events, &frame, EVENTS_DEFAULT), AGRO_OK);
        assert_true(lib_events_sort(&events));
        assert_int_equal(events.count, wanted);
        for (size_t i = 0; i < events.count; i++) {
            const agro_event_t *event = &events.at[i];
            assert_int_equal(event->id, ids[event->other]);
            assert_true(i == 0 || event[-1].id < event->id ||
                        (event[-1].id == event->id && event[-1].other < event->other));
        }
        frame.n_value++;
        assert_int_equal(lib_events_add(&events, &frame, EVENTS_DEFAULT), AGRO_ERROR_PROTOCOL);
    }
    lib_events_free(&events);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_configuration_gets_a_code_and_a_message),
        cmocka_unit_test(a_configuration_of_another_size_is_read_only_as_far_as_it_goes),
        cmocka_unit_test(a_survey_may_be_larger_but_set_nothing_unknown),
        cmocka_unit_test(a_call_that_would_mean_something_else_spoils_the_batch),
        cmocka_unit_test(an_absent_cluster_is_reported_once_and_the_batch_is_kept),
        cmocka_unit_test(a_spoiled_batch_is_reported_and_discarded),
        cmocka_unit_test(open_questions_are_limited),
        cmocka_unit_test(names_are_sent_once_and_zero_columns_not_at_all),
        cmocka_unit_test(each_function_adds_the_same_as_its_text),
        cmocka_unit_test(events_sort_by_id_and_keep_their_order_within_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
