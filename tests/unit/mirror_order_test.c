/* The mirror, when events overtake the parts of a long dump. */
#include "client/lib/client.h"
#include "client/lib/mirror.h"
#include "client/lib/mirror_copy.h"
#include "tests/support/unit.h"

static int set_up(void **state)
{
    agro_client_t *client = *state = calloc(1, sizeof *client);
    client->world = (agro_world_t){.tick_us = AGRO_SECOND / 20, .stepped = true};
    client->mirror = (lib_mirror_t){.is_on = true, .round = 1, .questions = 1, .round_questions = 1};
    return 0;
}

static int tear_down(void **state)
{
    lib_mirror_free(&((agro_client_t *)*state)->mirror);
    free(*state);
    return 0;
}

static void load(agro_client_t *client, uint64_t id, uint64_t next_tick, bool last)
{
    agro_entity_t entity = {
        .id = id, .template_name = "wolf", .faction = "", .map = "", .casting = "", .hp = 100, .max_hp = 100};
    const agro_entity_t *entities[] = {&entity};
    agro_answer_t part = {.next_tick = next_tick, .entities = entities, .entity_count = 1, .last = last};
    assert_true(lib_mirror_load(client, &part, true));
}

static void hear(agro_client_t *client, agro_event_kind_t kind, uint64_t id, uint64_t tick)
{
    agro_event_t event = {.kind = (uint16_t)kind, .id = id};
    event.hp = 40;
    assert_true(lib_mirror_hear(client, tick, &event, 1));
}

static void an_event_applies_only_after_the_dump_that_lacks_it(void **state)
{
    agro_client_t *client = *state;
    load(client, 1, 10, false);
    hear(client, AGRO_EVENT_DAMAGED, 1, 9);
    assert_int_equal(agro_mirror_find(client, 1)->hp, 100);
    hear(client, AGRO_EVENT_DAMAGED, 1, 12);
    assert_int_equal(client->mirror.stale.count, 0);
    load(client, 1, 11, true);
    assert_int_equal(agro_mirror_find(client, 1)->hp, 40);
}

static void one_whose_events_came_first_is_dumped_again(void **state)
{
    agro_client_t *client = *state;
    hear(client, AGRO_EVENT_DAMAGED, 1, 12);
    load(client, 1, 10, true);
    assert_false(agro_mirror_is_current(client));
    assert_int_equal(client->mirror.stale.at[0], 1);
}

static void a_late_part_brings_back_nobody_who_has_left(void **state)
{
    agro_client_t *client = *state;
    hear(client, AGRO_EVENT_DESPAWNED, 1, 12);
    hear(client, AGRO_EVENT_DESPAWNED, 2, 12);
    hear(client, AGRO_EVENT_SPAWNED, 2, 12);
    load(client, 1, 10, false);
    load(client, 2, 10, true);
    assert_int_equal(agro_mirror_count(client), 0);
    assert_int_equal(client->mirror.copies.count, 1);
}

static void a_leg_that_its_dump_overtook_still_says_where_it_is_going(void **state)
{
    agro_client_t *client = *state;
    client->mirror.follows_legs = true;
    load(client, 1, 10, true);
    agro_event_t leg = {.kind = AGRO_EVENT_LEG, .speed = 2000, .id = 1, .x = 900};
    assert_true(lib_mirror_hear(client, 8, &leg, 1) && lib_mirror_hear(client, 12, NULL, 0));
    assert_int_equal(agro_mirror_find(client, 1)->x, 300);
}

static void in_real_time_it_walks_on_from_its_dump_while_no_tick_is_announced(void **state)
{
    agro_client_t *client = *state;
    agro_event_t leg = {.kind = AGRO_EVENT_LEG, .speed = 2000, .id = 1, .x = 900};
    hear(client, AGRO_EVENT_SPAWNED, 1, 9);
    assert_true(lib_mirror_hear(client, 9, &leg, 1));
    load(client, 1, 10, true);
    uint64_t tick_us = client->world.tick_us;
    lib_copy_t *copy = lib_copies_find(&client->mirror.copies, 1);
    assert_int_equal(lib_copy_show(copy, (lib_moment_t){9, tick_us / 2, tick_us})->x, 0);
    assert_int_equal(lib_copy_show(copy, (lib_moment_t){9, 4 * tick_us, tick_us})->x, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(an_event_applies_only_after_the_dump_that_lacks_it, set_up, tear_down),
        cmocka_unit_test_setup_teardown(one_whose_events_came_first_is_dumped_again, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_late_part_brings_back_nobody_who_has_left, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_leg_that_its_dump_overtook_still_says_where_it_is_going, set_up, tear_down),
        cmocka_unit_test_setup_teardown(in_real_time_it_walks_on_from_its_dump_while_no_tick_is_announced, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
