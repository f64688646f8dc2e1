/* The parts of the bots that need no cluster: the crowd, the task scheduler and the latency histogram. */
#include "common/base/random.h"
#include "tests/support/unit.h"
#include "tools/bots/crowd.h"
#include "tools/bots/results.h"
#include "tools/bots/tasks.h"

#include <string.h>

static agro_mirrored_t wolf(uint64_t id, int32_t x, int32_t y)
{
    return (agro_mirrored_t){.id = id,
                             .template_name = "wolf",
                             .faction = "monsters",
                             .casting = "",
                             .x = x,
                             .y = y,
                             .hp = 100,
                             .max_hp = 100,
                             .leash_radius = 6000,
                             .drop_distance = 10000};
}

static void load(crowd_t *crowd, agro_mirrored_t entity)
{
    crowd_follow_change(crowd, entity.id, &entity);
    crowd_settle(crowd);
}

static int32_t anywhere(random_t *random)
{
    return (int32_t)random_below(random, 200000) - 100000;
}

static size_t count_by_scan(const crowd_t *crowd, const search_t *search, uint64_t ids)
{
    size_t count = 0;
    for (uint64_t id = 1; id <= ids; id++) {
        const body_t *body = crowd_find(crowd, id);
        int64_t dx = body ? body->position.x - search->centre.x : 0,
                dy = body ? body->position.y - search->centre.y : 0;
        count += body && body->instance == search->instance && dx * dx + dy * dy <= search->radius * search->radius;
    }
    return count;
}

static void the_grid_finds_what_a_scan_finds(void **state)
{
    (void)state;
    enum { IDS = 3000 };
    crowd_t crowd = {0};
    findings_t found = {0};
    random_t random = {7};
    size_t total = 0;
    for (unsigned round = 0; round < 20000; round++) {
        uint64_t id = 1 + random_below(&random, IDS);
        agro_mirrored_t entity = wolf(id, anywhere(&random), anywhere(&random));
        entity.instance = id % 2;
        agro_event_t event = {.kind = round % 5 ? AGRO_EVENT_MOVED : AGRO_EVENT_DESPAWNED, .id = id};
        if (crowd_find(&crowd, id))
            crowd_follow_event(&crowd, &event, &entity);
        else
            load(&crowd, entity);
        if (round % 100)
            continue;
        search_t search = {
            {anywhere(&random), anywhere(&random), 0}, random_below(&random, 60000), id % 2, ~0U, 0, NULL};
        const body_t *nearest = crowd_nearest(&crowd, &search, &found);
        crowd_search(&crowd, &search, &found);
        assert_int_equal(found.count, count_by_scan(&crowd, &search, IDS));
        assert_ptr_equal(nearest, found.count ? found.at[0].body : NULL);
        for (size_t i = 1; i < found.count; i++)
            assert_true(found.at[i - 1].distance_squared <= found.at[i].distance_squared);
        total += found.count;
    }
    assert_true(total > 1000);
    VEC_FREE(&found);
    crowd_free(&crowd);
}

static void a_body_that_is_held_outlasts_its_entity(void **state)
{
    (void)state;
    crowd_t crowd = {0};
    load(&crowd, wolf(1, 0, 0));
    load(&crowd, wolf(2, 0, 0));
    body_t *held = crowd_find(&crowd, 1);
    held->holders++;
    crowd_follow_change(&crowd, 1, NULL);
    assert_null(crowd_find(&crowd, 1));
    assert_true(held->gone);
    assert_int_equal(crowd.npcs.count, 1);
    assert_int_equal(crowd.npcs.at[0]->id, 2);
    body_release(held);
    crowd_free(&crowd);
}

static void start(tasks_t *tasks, const char *code, int64_t due_us)
{
    assert_int_equal(luaL_loadbuffer(tasks->lua, code, strlen(code), "@test.lua"), LUA_OK);
    assert_non_null(tasks_start(tasks, tasks->lua, 0, due_us));
}

static void tasks_run_by_time_and_then_by_arrival(void **state)
{
    (void)state;
    tasks_t tasks;
    tasks_open(&tasks, "test.lua");
    start(&tasks, "log = log .. 'c'", 30);
    start(&tasks, "log = 'a'; coroutine.yield(); log = log .. 'e'", 10);
    start(&tasks, "log = log .. 'd'", 30);
    start(&tasks, "log = log .. 'b'", 20);
    while (tasks_first(&tasks))
        assert_true(tasks_run_first(&tasks, 30));
    lua_getglobal(tasks.lua, "log");
    assert_string_equal(lua_tostring(tasks.lua, -1), "abcde");
    tasks_close(&tasks);
}

static void a_runaway_cannot_catch_its_own_end(void **state)
{
    (void)state;
    static const char *const scripts[] = {
        "\nwhile true do pcall(function() while true do end end) end",
        "\nwhile true do xpcall(function() while true do end end, function() while true do end end) end",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        tasks_t tasks;
        tasks_open(&tasks, "test.lua");
        start(&tasks, scripts[i], 0);
        assert_false(tasks_run_first(&tasks, 0));
        assert_non_null(strstr(tasks.sandbox.runaway, "test.lua:2:"));
        tasks_close(&tasks);
    }
}

static void percentiles_count_commands_and_stay_close(void **state)
{
    (void)state;
    results_t *results = must_calloc(1, sizeof *results);
    assert_int_equal(results_latency_us(results, 50), 0);
    results_add_latency(results, 100, 50);
    results_add_latency(results, 30000, 49);
    results_add_latency(results, 7000001, 1);
    assert_int_equal(results_latency_us(results, 50), 100);
    assert_in_range(results_latency_us(results, 99), 30000, 30000 + 30000 / 64);
    assert_int_equal(results_latency_us(results, 100), 7000001);
    free(results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_finds_what_a_scan_finds),
        cmocka_unit_test(a_body_that_is_held_outlasts_its_entity),
        cmocka_unit_test(tasks_run_by_time_and_then_by_arrival),
        cmocka_unit_test(a_runaway_cannot_catch_its_own_end),
        cmocka_unit_test(percentiles_count_commands_and_stay_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
