/* Clients that watch an area, against one that watches everything. */
#include "client/agro.h"
#include "common/base/random.h"
#include "tests/cluster/raw_client.h"
#include "tests/support/unit.h"
#include "tools/support/stats_query.h"

#include <signal.h>
#include <string.h>

enum { PATIENCE_MS = 60000, IDS = 40, INSTANCES = 3, SIDE = 20 * AGRO_UNIT, WATCHERS = 5, TICKS = 60 };

static const agro_message_t *await(agro_client_t *client, agro_message_type_t type)
{
    for (;;) {
        const agro_message_t *message = agro_poll(client, PATIENCE_MS);
        if (message->type == type)
            return message;
        assert_in_range(message->type, AGRO_MESSAGE_TICK, AGRO_MESSAGE_CONNECTED);
    }
}

static agro_client_t *join(const raw_cluster_t *cluster, uint64_t events, const agro_area_t *area)
{
    agro_config_t config = agro_default_config();
    config.dir = cluster->cluster.dir;
    config.wait_ms = PATIENCE_MS;
    config.events = events;
    config.area = area;
    agro_client_t *client = agro_open(&config, NULL);
    assert_non_null(client);
    return client;
}

static void step(agro_client_t *client, uint64_t ticks)
{
    uint64_t end = agro_world(client)->next_tick + ticks;
    assert_int_equal(agro_step(client, ticks, NULL), AGRO_OK);
    while (agro_world(client)->next_tick < end)
        await(client, AGRO_MESSAGE_TICK);
}

/* ---- Random play ---- */

typedef struct {
    bool exists;
    uint64_t instance;
    int32_t x, y;
} whereabouts_t;

typedef struct {
    random_t random;
    agro_client_t *driver, *watchers[WATCHERS];
    whereabouts_t before[IDS + 1], after[IDS + 1];
    VEC(agro_event_t) all, expected;
    uint64_t digest, crossings;
} play_t;

static int32_t any_coordinate(play_t *play)
{
    return ((int32_t)random_below(&play->random, SIDE / AGRO_UNIT) - SIDE / AGRO_UNIT / 2) * AGRO_UNIT;
}

static void add_command(play_t *play)
{
    uint64_t id = 1 + random_below(&play->random, IDS);
    int32_t x = any_coordinate(play);
    int32_t y = any_coordinate(play);
    uint32_t choice = random_below(&play->random, 10);
    if (choice < 2)
        agro_despawn(play->driver, id);
    if (choice >= 1 && choice < 4)
        agro_spawn(play->driver, id, id % 2 ? "npc" : "player", x, y);
    else if (choice >= 4 && choice < 7)
        agro_move(play->driver, id, x, y);
    else if (choice >= 7)
        agro_damage(play->driver, 1 + random_below(&play->random, IDS), id, 5);
    if (choice >= 1 && choice < 5)
        agro_with(play->driver, AGRO_OPTION_INSTANCE, random_below(&play->random, INSTANCES));
}

static void change_area(play_t *play, agro_client_t *watcher)
{
    uint64_t instances[] = {random_below(&play->random, INSTANCES), random_below(&play->random, INSTANCES)};
    agro_area_t area = {sizeof area, instances, .instance_count = random_below(&play->random, 3)};
    if (random_below(&play->random, 3)) {
        area.has_rectangle = true;
        area.max_x = (area.min_x = any_coordinate(play) - SIDE / 4) + SIDE / 2;
        area.max_y = (area.min_y = any_coordinate(play) - SIDE / 2) + SIDE;
    }
    assert_int_equal(agro_watch(watcher, &area, NULL), AGRO_OK);
    assert_int_equal(await(watcher, AGRO_MESSAGE_ANSWER)->answer->next_tick, agro_world(play->driver)->next_tick);
    assert_int_equal(agro_world(watcher)->area != NULL, area.has_rectangle || area.instance_count);
}

static void run_tick(play_t *play)
{
    assert_int_equal(agro_step(play->driver, 1, NULL), AGRO_OK);
    const agro_message_t *tick = await(play->driver, AGRO_MESSAGE_TICK);
    play->all.count = 0;
    for (size_t i = 0; i < tick->event_count; i++)
        *VEC_ADD(&play->all) = tick->events[i];
    memcpy(play->before, play->after, sizeof play->after);
    memset(play->after, 0, sizeof play->after);
    assert_int_equal(agro_dump_all(play->driver, NULL), AGRO_OK);
    for (const agro_answer_t *part = NULL; !part || !part->last;) {
        part = await(play->driver, AGRO_MESSAGE_ANSWER)->answer;
        for (size_t i = 0; i < part->entity_count; i++) {
            const agro_entity_t *entity = part->entities[i];
            play->after[entity->id] = (whereabouts_t){true, entity->instance, entity->x, entity->y};
        }
    }
}

static bool holds(const agro_area_t *area, whereabouts_t one)
{
    bool in_instance = !area->instance_count;
    for (size_t i = 0; i < area->instance_count; i++)
        in_instance |= area->instances[i] == one.instance;
    return one.exists && in_instance &&
           (!area->has_rectangle ||
            (one.x >= area->min_x && one.x <= area->max_x && one.y >= area->min_y && one.y <= area->max_y));
}

static void check_watcher(play_t *play, agro_client_t *watcher)
{
    const agro_area_t *area = agro_world(watcher)->area;
    play->expected.count = 0;
    for (uint64_t id = 1, next = 0; id <= IDS; id++) {
        bool was_in = !area || holds(area, play->before[id]);
        bool is_in = !area || holds(area, play->after[id]);
        for (; next < play->all.count && play->all.at[next].id == id; next++)
            if (was_in || is_in)
                *VEC_ADD(&play->expected) = play->all.at[next];
        if (was_in != is_in && play->before[id].exists && play->after[id].exists) {
            *VEC_ADD(&play->expected) = (agro_event_t){.kind = is_in ? AGRO_EVENT_ENTERED : AGRO_EVENT_LEFT, .id = id};
            play->crossings++;
        }
    }
    const agro_message_t *tick = await(watcher, AGRO_MESSAGE_TICK);
    assert_int_equal(tick->event_count, play->expected.count);
    for (size_t i = 0; i < tick->event_count; i++) {
        assert_memory_equal(&tick->events[i], &play->expected.at[i], sizeof(agro_event_t));
        play->digest = random_mix(play->digest + tick->events[i].id * EVENT_COUNT + tick->events[i].kind);
    }
}

static void kill_a_worker(const raw_cluster_t *cluster)
{
    agro_error_t error;
    json_t *stats = stats_query(cluster->cluster.dir, &error);
    pid_t pid = (pid_t)json_integer_value(json_object_get(json_array_get(json_object_get(stats, "zones"), 0), "pid"));
    json_decref(stats);
    assert_true(pid > 0 && kill(pid, SIGKILL) == 0);
}

static uint64_t play_with(unsigned workers)
{
    raw_cluster_t cluster = {0};
    private_cluster_config_t config = {
        .programs = getenv("AGRO_BIN"), .workers = workers, .stepped = true, .shuffle_zones = workers > 1};
    assert_int_equal(private_cluster_start(&config, &cluster.cluster), 0);
    play_t play = {.random = {14}, .driver = join(&cluster, EVENTS_ALL, NULL)};
    for (size_t i = 0; i < WATCHERS; i++)
        change_area(&play, play.watchers[i] = join(&cluster, EVENTS_ALL, NULL));
    for (unsigned tick = 0; tick < TICKS; tick++) {
        if (tick % 4 == 0)
            change_area(&play, play.watchers[random_below(&play.random, WATCHERS)]);
        if (tick == TICKS / 2 && workers > 1)
            kill_a_worker(&cluster);
        for (int i = 0; i < IDS; i++)
            add_command(&play);
        run_tick(&play);
        for (size_t i = 0; i < WATCHERS; i++)
            check_watcher(&play, play.watchers[i]);
    }
    assert_true(play.crossings > TICKS);
    for (size_t i = 0; i < WATCHERS; i++)
        agro_close(play.watchers[i]);
    agro_close(play.driver);
    VEC_FREE(&play.all);
    VEC_FREE(&play.expected);
    assert_int_equal(private_cluster_stop(&cluster.cluster), 0);
    return play.digest;
}

static void each_gets_the_events_of_its_area_whatever_the_zones(void **state)
{
    (void)state;
    assert_int_equal(play_with(1), play_with(4));
}

/* ---- On the wire ---- */

static raw_client_t say_hello(const raw_cluster_t *cluster, Agro__Hello hello, uint64_t instance)
{
    Agro__Area area = AGRO__AREA__INIT;
    area.instances = &instance;
    area.n_instances = 1;
    hello.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&agro__hello__descriptor);
    hello.version = PROTOCOL_VERSION;
    hello.events = EVENTS_DEFAULT;
    hello.area = &area;
    raw_client_t client = raw_connect(cluster);
    raw_send(&client, RAW_REQUEST(HELLO, hello, &hello), false);
    assert_true(raw_expect(&client, AGRO__REPLY__BODY_WELCOME)->welcome->has_area);
    return client;
}

/* The same fights in each instance. */
static void start_fights(agro_client_t *driver, int64_t instances, int32_t fights)
{
    uint64_t id = 1;
    for (int32_t fight = 0; fight < fights; fight++) {
        for (int64_t instance = 0; instance < instances; instance++, id += 2) {
            agro_spawn(driver, id, "npc", fight * SIDE, 0);
            agro_with(driver, AGRO_OPTION_INSTANCE, instance);
            agro_spawn(driver, id + 1, "player", fight * SIDE, AGRO_UNIT);
            agro_with(driver, AGRO_OPTION_INSTANCE, instance);
            agro_damage(driver, id + 1, id, 1);
        }
    }
}

/* The first tick has more events than one frame holds. */
static void one_instance_of_100_takes_a_hundredth_of_the_bytes(void **state)
{
    (void)state;
    enum { FIGHTS = 100 };
    raw_cluster_t cluster = raw_cluster_start(true);
    agro_client_t *driver = join(&cluster, 0, NULL);
    raw_client_t all = raw_join(&cluster, "all", EVENTS_DEFAULT);
    raw_client_t one = say_hello(&cluster, (Agro__Hello){.name = "one"}, 7);
    start_fights(driver, 100, FIGHTS);
    step(driver, 2);
    raw_read_until(&all, 2);
    raw_read_until(&one, 2);
    print_message("%zu bytes of %zu\n", (size_t)one.frame_bytes, (size_t)all.frame_bytes);
    assert_int_equal(one.events[EVENT_SPAWNED], 2 * FIGHTS);
    for (unsigned kind = 0; kind < EVENT_COUNT; kind++)
        assert_int_equal(100 * one.events[kind], all.events[kind]);
    assert_in_range(all.frame_bytes / one.frame_bytes, 95, 100);
    raw_close(&all);
    raw_close(&one);
    agro_close(driver);
    raw_cluster_stop(&cluster);
}

static void only_an_area_that_was_watched_can_be_resumed(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    agro_client_t *driver = join(&cluster, 0, NULL);
    raw_client_t first = say_hello(&cluster, (Agro__Hello){.name = "first"}, 1);
    start_fights(driver, 3, 4);
    step(driver, 2);
    Agro__Hello resume = {.name = "first", .resume = true, .world_id = agro_world(driver)->id};
    raw_client_t again = say_hello(&cluster, resume, 1);
    raw_read_until(&again, 2);
    assert_int_equal(again.events[EVENT_SPAWNED], 8);
    assert_int_equal(again.gaps, 0);

    resume.name = "other";
    raw_client_t other = say_hello(&cluster, resume, 2);
    assert_int_equal(raw_expect(&other, AGRO__REPLY__BODY_GAP)->gap->next_tick, 2);
    assert_int_equal(raw_stat(&cluster, "areas", NULL), 2);
    raw_close(&first);
    raw_close(&again);
    raw_close(&other);
    agro_close(driver);
    raw_cluster_stop(&cluster);
}

/* Changes arrive in the middle of ticks, and while earlier ticks are unread. Its pieces hold an unwanted kind too. */
static void a_change_of_area_falls_between_two_ticks(void **state)
{
    (void)state;
    raw_cluster_t cluster = raw_cluster_start(true);
    uint64_t instance = 0;
    agro_area_t area = {sizeof area, &instance, .instance_count = 1};
    agro_client_t *driver = join(&cluster, AGRO_EVENT_BIT(AGRO_EVENT_CONTROLLED), NULL);
    agro_client_t *watcher = join(&cluster, AGRO_EVENT_BIT(AGRO_EVENT_UPDATED), &area);
    start_fights(driver, 100, 1);
    step(driver, 1);
    await(watcher, AGRO_MESSAGE_TICK);
    for (int tick = 0; tick < 99; tick++) {
        for (uint64_t id = 1; id < 200; id += 2) {
            agro_update(driver, id);
            agro_control(driver, id, AGRO_CONTROL_ROOT, AGRO_SECOND);
        }
        assert_int_equal(agro_step(driver, 1, NULL), AGRO_OK);
    }
    for (uint64_t next_tick = 1; next_tick < 100; next_tick++) {
        instance = next_tick;
        assert_int_equal(agro_watch(watcher, &area, NULL), AGRO_OK);
        while (agro_world(driver)->next_tick <= next_tick) /* the cluster waits for a stepper that does not read */
            await(driver, AGRO_MESSAGE_TICK);
        const agro_message_t *tick = await(watcher, AGRO_MESSAGE_TICK);
        assert_int_equal(tick->tick, next_tick);
        assert_int_equal(tick->event_count, 1);
        assert_int_equal(tick->events[0].id, 2 * agro_world(watcher)->area->instances[0] + 1);
    }
    agro_close(watcher);
    agro_close(driver);
    raw_cluster_stop(&cluster);
}

static void a_wrong_area_is_refused(void **state)
{
    (void)state;
    agro_config_t config = agro_default_config();
    agro_error_t error;
    config.dir = "/nonexistent";
    config.area = &(agro_area_t){sizeof(agro_area_t), .min_x = 1, .has_rectangle = true};
    assert_null(agro_open(&config, &error));
    assert_non_null(strstr(error.message, "minimum is above"));

    raw_cluster_t cluster = raw_cluster_start(true);
    raw_client_t client = raw_join(&cluster, "raw", EVENTS_DEFAULT);
    Agro__Area area = AGRO__AREA__INIT;
    area.instances = (uint64_t[AREA_INSTANCES_MAX + 1]){0};
    area.n_instances = AREA_INSTANCES_MAX + 1;
    Agro__Question question = AGRO__QUESTION__INIT;
    question.about_case = AGRO__QUESTION__ABOUT_WATCH;
    question.watch = &area;
    raw_send(&client, RAW_REQUEST(QUESTION, question, &question), false);
    assert_int_equal(raw_expect(&client, AGRO__REPLY__BODY_ANSWER)->answer->refused, REASON_TOO_MANY);
    raw_close(&client);
    raw_cluster_stop(&cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gets_the_events_of_its_area_whatever_the_zones),
        cmocka_unit_test(one_instance_of_100_takes_a_hundredth_of_the_bytes),
        cmocka_unit_test(only_an_area_that_was_watched_can_be_resumed),
        cmocka_unit_test(a_change_of_area_falls_between_two_ticks),
        cmocka_unit_test(a_wrong_area_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
