/* libagro against real clusters that stop, die and come back. */
#include "client/agro.h"
#include "common/base/clock.h"
#include "tests/cluster/next_message.h"
#include "tests/support/unit.h"
#include "tools/support/private_cluster.h"

#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HP = 1000000 };

typedef struct {
    char root[64], dir[80], data[80];
    private_cluster_t cluster;
    agro_client_t *client, *other;
    uint64_t events[AGRO_EVENT_METER + 1]; /* seen by `await`, by kind */
} rig_t;

static void start_cluster(rig_t *rig, bool keeps_data)
{
    const char *extra[] = {"--dir", rig->dir, keeps_data ? "--data" : NULL, rig->data, NULL};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 2, .stepped = true, .extra = extra};
    assert_int_equal(private_cluster_start(&config, &rig->cluster), 0);
}

static void kill_cluster(rig_t *rig)
{
    assert_int_equal(kill(rig->cluster.pid, SIGKILL), 0);
    private_cluster_stop(&rig->cluster);
}

static int set_up(void **state)
{
    rig_t *rig = *state = calloc(1, sizeof *rig);
    snprintf(rig->root, sizeof rig->root, "/tmp/agro-test.XXXXXX");
    assert_non_null(mkdtemp(rig->root));
    snprintf(rig->dir, sizeof rig->dir, "%s/run", rig->root);
    snprintf(rig->data, sizeof rig->data, "%s/data", rig->root);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int tear_down(void **state)
{
    rig_t *rig = *state;
    agro_close(rig->client);
    agro_close(rig->other);
    int status = rig->cluster.pid ? private_cluster_stop(&rig->cluster) : 0;
    nftw(rig->root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(rig);
    return status;
}

/* Passes over routine messages, but not over news of loss. */
static const agro_message_t *await(rig_t *rig, agro_client_t *client, agro_message_type_t type)
{
    for (;;) {
        const agro_message_t *message = next_message(client);
        for (size_t i = 0; i < message->event_count; i++)
            rig->events[message->events[i].kind]++;
        if (message->type == type)
            return message;
        assert_in_range(message->type, AGRO_MESSAGE_TICK, AGRO_MESSAGE_DISCONNECTED);
    }
}

static agro_client_t *connect_with(rig_t *rig, agro_config_t config)
{
    config.size = sizeof config;
    config.dir = rig->dir;
    config.wait_ms = PATIENCE_MS;
    agro_client_t *client = agro_open(&config, NULL);
    assert_non_null(client);
    assert_int_equal(next_message(client)->type, AGRO_MESSAGE_CONNECTED);
    return client;
}

static const agro_ack_t *step(rig_t *rig, agro_client_t *client)
{
    uint64_t number;
    assert_int_equal(agro_step(client, 1, &number), AGRO_OK);
    const agro_ack_t *ack = await(rig, client, AGRO_MESSAGE_ACK)->ack;
    assert_int_equal(ack->number, number);
    assert_int_equal(ack->refused, AGRO_REASON_NONE);
    return ack;
}

static void start_with_a_dummy(rig_t *rig, bool keeps_data)
{
    start_cluster(rig, keeps_data);
    rig->client = connect_with(rig, (agro_config_t){.name = "game", .events = AGRO_EVENTS_DEFAULT});
    agro_spawn(rig->client, 1, "player", 0, 0);
    agro_with(rig->client, AGRO_OPTION_MAX_HP, HP);
    step(rig, rig->client);
}

/* 0 if the dummy is absent. */
static uint64_t dummy_hp(rig_t *rig)
{
    uint64_t hp = 0;
    const agro_answer_t *answer;
    assert_int_equal(agro_dump(rig->client, &(uint64_t){1}, 1, NULL), AGRO_OK);
    do {
        answer = await(rig, rig->client, AGRO_MESSAGE_ANSWER)->answer;
        hp = answer->entity_count ? answer->entities[0]->hp : hp;
    } while (!answer->last);
    return hp;
}

static void a_client_opened_first_finds_the_cluster_and_its_names(void **state)
{
    rig_t *rig = *state;
    agro_config_t config = agro_default_config();
    config.dir = rig->dir;
    rig->client = agro_open(&config, NULL);
    assert_int_equal(next_message(rig->client)->type, AGRO_MESSAGE_DISCONNECTED);
    start_cluster(rig, false);
    await(rig, rig->client, AGRO_MESSAGE_CONNECTED);
    const agro_world_t *world = agro_world(rig->client);
    assert_true(world->connected && world->stepped && world->id != 0);
    assert_int_equal(world->tick_us, 50000);
    assert_int_equal(world->template_count, 2);
    assert_string_equal(world->templates[0], "npc");
}

static void a_tick_comes_sorted_and_its_ack_names_the_refused_rows(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, false);
    for (int32_t id = 200; id > 100; id--)
        agro_spawn(rig->client, (uint64_t)id, "npc", id % 2 ? id * 100 : -id * 100, 0);
    agro_vanish(rig->client, 999);
    assert_int_equal(agro_step(rig->client, 1, NULL), AGRO_OK);
    const agro_message_t *tick = await(rig, rig->client, AGRO_MESSAGE_TICK);
    assert_int_equal(tick->event_count, 101);
    for (size_t i = 0; i < 100; i++)
        assert_int_equal(tick->events[i].id, 101 + i);
    assert_int_equal(tick->events[100].row, 100);
    const agro_ack_t *ack = await(rig, rig->client, AGRO_MESSAGE_ACK)->ack;
    assert_int_equal(ack->tick, 1);
    assert_int_equal(ack->refusal_count, 1);
    assert_int_equal(ack->refusals[0].row, 100);
    assert_int_equal(ack->refusals[0].reason, AGRO_REASON_UNKNOWN_ID);

    agro_survey_t survey = {sizeof survey, 0, 1, -1, 20000, 1, 1000, 4, 4, 0};
    assert_int_equal(agro_survey(rig->client, &survey, NULL), AGRO_OK);
    size_t rows = 0;
    const agro_answer_t *answer;
    do {
        answer = await(rig, rig->client, AGRO_MESSAGE_ANSWER)->answer;
        for (size_t i = 0; i < answer->picture_count; i++)
            for (size_t row = 0; row < answer->pictures[i]->row_count; row++, rows++)
                assert_int_equal(answer->pictures[i]->x[row], answer->pictures[i]->id[row] * 100);
    } while (!answer->last);
    assert_int_equal(rows, 50);
}

static void batches_and_events_count_once_across_kills(void **state)
{
    enum { KILLS = 3, BATCHES = 200 };
    rig_t *rig = *state;
    start_with_a_dummy(rig, true);
    for (int kills = 0; kills < KILLS; kills++) {
        for (int i = 0; i < BATCHES; i++) {
            agro_damage(rig->client, 0, 1, 1);
            assert_int_equal(agro_step(rig->client, 1, NULL), AGRO_OK);
        }
        await(rig, rig->client, AGRO_MESSAGE_ACK);
        kill_cluster(rig);
        start_cluster(rig, true);
        await(rig, rig->client, AGRO_MESSAGE_CONNECTED);
    }
    while (agro_unacknowledged(rig->client))
        assert_false(await(rig, rig->client, AGRO_MESSAGE_ACK)->ack->unknown);
    assert_int_equal(dummy_hp(rig), HP - KILLS * BATCHES);
    assert_int_equal(rig->events[AGRO_EVENT_DAMAGED], KILLS * BATCHES);
}

static void a_step_cut_short_by_a_restart_goes_on(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, true);
    assert_int_equal(agro_step(rig->client, 1000000000, NULL), AGRO_OK);
    await(rig, rig->client, AGRO_MESSAGE_ACK);
    kill_cluster(rig);
    start_cluster(rig, true);
    await(rig, rig->client, AGRO_MESSAGE_CONNECTED);
    const agro_world_t *world = agro_world(rig->client);
    int64_t deadline_ns = clock_now_ns() + PATIENCE_MS * MS_NS;
    uint64_t reached = 0;
    while (reached <= world->connected_tick && clock_now_ns() < deadline_ns) {
        assert_int_equal(agro_dump(rig->client, &(uint64_t){1}, 1, NULL), AGRO_OK);
        reached = await(rig, rig->client, AGRO_MESSAGE_ANSWER)->answer->next_tick;
    }
    assert_true(reached > world->connected_tick);
}

static void a_new_world_is_announced_and_gets_no_old_batch(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, false);
    uint64_t old_world = agro_world(rig->client)->id;
    kill_cluster(rig);
    uint64_t number;
    agro_spawn(rig->client, 1, "player", 0, 0);
    assert_int_equal(agro_step(rig->client, 1, &number), AGRO_OK);
    start_cluster(rig, false);
    await(rig, rig->client, AGRO_MESSAGE_NEW_WORLD);
    assert_int_not_equal(agro_world(rig->client)->id, old_world);
    const agro_ack_t *ack = await(rig, rig->client, AGRO_MESSAGE_ACK)->ack;
    assert_true(ack->lost && ack->number == number);
    assert_int_equal(step(rig, rig->client)->tick, 0);
    assert_int_equal(dummy_hp(rig), 0);
}

static void a_restarted_game_resumes_or_is_told_of_the_gap(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, false);
    agro_config_t config = {.events = AGRO_EVENTS_DEFAULT, .resume_world = agro_world(rig->client)->id};
    rig->other = connect_with(rig, config);
    const agro_message_t *tick = await(rig, rig->other, AGRO_MESSAGE_TICK);
    assert_true(tick->tick == 0 && tick->event_count == 1 && tick->events[0].kind == AGRO_EVENT_SPAWNED);
    agro_close(rig->other);

    /* More events than the cluster holds for a world this small. */
    for (int i = 0; i < 300000; i++)
        agro_vanish(rig->client, 999);
    step(rig, rig->client);
    agro_damage(rig->client, 0, 1, 1);
    step(rig, rig->client);
    rig->other = connect_with(rig, config);
    assert_int_equal(await(rig, rig->other, AGRO_MESSAGE_GAP)->tick, 0);
    assert_int_equal(agro_world(rig->other)->next_tick, 3);
    agro_close(rig->other);

    config.resume_world++;
    rig->other = connect_with(rig, config);
    assert_int_equal(next_message(rig->other)->type, AGRO_MESSAGE_NEW_WORLD);
}

static void a_namesake_takes_over_and_numbers_on(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, false);
    rig->other = connect_with(rig, (agro_config_t){.name = "game"});
    assert_int_equal(agro_world(rig->other)->last_batch, 1);
    assert_int_equal(step(rig, rig->other)->number, 2);
    assert_int_equal(await(rig, rig->client, AGRO_MESSAGE_FAILED)->error->code, AGRO_ERROR_REPLACED);
    assert_int_equal(agro_send(rig->client, NULL), AGRO_ERROR_REPLACED);
    assert_int_equal(agro_poll(rig->client, -1)->type, AGRO_MESSAGE_FAILED);
}

static void a_client_that_wakes_never_gets_the_ack_of_its_stand_in(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, true);
    kill_cluster(rig);
    start_cluster(rig, true);
    rig->other = connect_with(rig, (agro_config_t){.name = "game"});
    agro_damage(rig->other, 0, 1, 1);
    assert_false(step(rig, rig->other)->unknown);
    agro_damage(rig->client, 0, 1, 1);
    assert_true(step(rig, rig->client)->unknown);
    assert_int_equal(dummy_hp(rig), HP - 1);
}

static void run_ticks(rig_t *rig, agro_client_t *client, uint64_t ticks)
{
    uint64_t end = agro_world(client)->connected_tick + ticks;
    assert_int_equal(agro_step_until(client, end, NULL), AGRO_OK);
    while (agro_world(client)->next_tick < end)
        await(rig, client, AGRO_MESSAGE_TICK);
}

/* Starts the cluster, has a passing client run ticks, and stops it. */
static void run_unseen(rig_t *rig, uint64_t ticks)
{
    start_cluster(rig, true);
    agro_client_t *clock = connect_with(rig, (agro_config_t){0});
    run_ticks(rig, clock, ticks);
    agro_close(clock);
    assert_int_equal(private_cluster_stop(&rig->cluster), 0);
}

static void a_rewound_world_is_new_to_who_saw_more_however_far_it_has_run_since(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, true);
    rig->other = connect_with(rig, (agro_config_t){.events = AGRO_EVENTS_DEFAULT});
    char journal[sizeof rig->data + 32];
    struct stat backup;
    snprintf(journal, sizeof journal, "%s/journal-0000000000", rig->data);
    assert_int_equal(stat(journal, &backup), 0);
    agro_damage(rig->client, 0, 1, 1);
    step(rig, rig->client);
    while (agro_world(rig->other)->next_tick < 2)
        await(rig, rig->other, AGRO_MESSAGE_TICK);
    kill_cluster(rig);
    assert_int_equal(truncate(journal, backup.st_size), 0);
    run_unseen(rig, 10);
    start_cluster(rig, true);
    await(rig, rig->other, AGRO_MESSAGE_NEW_WORLD);
    await(rig, rig->client, AGRO_MESSAGE_NEW_WORLD);
    step(rig, rig->client);

    /* Nothing more is lost, and a start that runs no tick changes nothing. */
    for (int starts = 0; starts < 2; starts++) {
        kill_cluster(rig);
        start_cluster(rig, true);
        await(rig, rig->client, AGRO_MESSAGE_CONNECTED);
        assert_int_equal(dummy_hp(rig), HP);
    }
}

static void a_sender_is_held_back_before_the_cluster_must_refuse(void **state)
{
    rig_t *rig = *state;
    start_with_a_dummy(rig, false);
    agro_status_t status = AGRO_OK;
    while (status == AGRO_OK) {
        agro_damage(rig->client, 0, 1, 1);
        status = agro_send(rig->client, NULL);
    }
    assert_int_equal(status, AGRO_ERROR_BUSY);
    assert_int_equal(agro_unacknowledged(rig->client), 16384);
    assert_int_equal(agro_batch_size(rig->client), 1);

    /* The answer shows that the cluster has read all that came before the question. */
    assert_int_equal(dummy_hp(rig), HP);
    rig->other = connect_with(rig, (agro_config_t){0});
    step(rig, rig->other);
    while (agro_unacknowledged(rig->client))
        assert_int_equal(await(rig, rig->client, AGRO_MESSAGE_ACK)->ack->refused, AGRO_REASON_NONE);
    step(rig, rig->client);
    assert_int_equal(dummy_hp(rig), HP - 16385);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_client_opened_first_finds_the_cluster_and_its_names),
        TEST(a_tick_comes_sorted_and_its_ack_names_the_refused_rows),
        TEST(batches_and_events_count_once_across_kills),
        TEST(a_step_cut_short_by_a_restart_goes_on),
        TEST(a_new_world_is_announced_and_gets_no_old_batch),
        TEST(a_restarted_game_resumes_or_is_told_of_the_gap),
        TEST(a_namesake_takes_over_and_numbers_on),
        TEST(a_client_that_wakes_never_gets_the_ack_of_its_stand_in),
        TEST(a_rewound_world_is_new_to_who_saw_more_however_far_it_has_run_since),
        TEST(a_sender_is_held_back_before_the_cluster_must_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
