/* libagro's mirror against dumps of the same tick. */
#include "client/agro.h"
#include "client/lib/session.h"
#include "common/base/geometry.h"
#include "common/base/random.h"
#include "tests/support/unit.h"
#include "tools/support/private_cluster.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000, IDS = 24, FIRST_PLAYER = 17, TICKS = 400, SIDE = 30 * AGRO_UNIT, DRIFT_MAX = 60 };

static const char world_text[] = "[world]\ntick = 0.1\npreset = fair\n"
                                 "[map.yard]\nfile = yard.txt\ninstance = 0\ncell = 6\n"
                                 "[route.round]\npoints = 2 2, 28 2 wait=1, 28 28\n"
                                 "[ability.rage]\npick = self\nbelow_hp = 50\nbecome = giant\ncast_time = 0.5\n"
                                 "[template.player]\nmax_hp = 300\nregen_percent = 7\n"
                                 "[template.wolf]\naggro_radius = 7\nswing_damage = 30\nrespawn_after = 2\n"
                                 "leash_radius = 14\nabilities = rage\npatience = 0.5\n"
                                 "[template.giant]\nbase = wolf\nmax_hp = 400\nspeed = 8\n"
                                 "[template.boar]\nbase = wolf\nwander_radius = 6\nwander_every = 1\n"
                                 "[template.guard]\nbase = wolf\nroute = round\n"
                                 "[template.hound]\nbase = wolf\nhoming = none\nregen_percent = 3\n";

typedef struct {
    char root[32], world[64], map[64], dir[64];
    private_cluster_t cluster;
    agro_client_t *game, *viewer;
    size_t changes[AGRO_CHANGE_REMOVED + 1], gaps, new_worlds, walkers, regenerated;
} rig_t;

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void start_cluster(rig_t *rig)
{
    const char *extra[] = {"--dir", rig->dir, NULL};
    private_cluster_config_t config = {
        .programs = getenv("AGRO_BIN"), .world = rig->world, .workers = 2, .stepped = true, .extra = extra};
    assert_int_equal(private_cluster_start(&config, &rig->cluster), 0);
}

static agro_client_t *join(const rig_t *rig, bool mirror, uint64_t events)
{
    agro_config_t config = agro_default_config();
    config.dir = rig->dir;
    config.wait_ms = PATIENCE_MS;
    config.mirror = mirror;
    config.events = events;
    agro_client_t *client = agro_open(&config, NULL);
    assert_non_null(client);
    return client;
}

static int set_up(void **state)
{
    rig_t *rig = *state = calloc(1, sizeof *rig);
    snprintf(rig->root, sizeof rig->root, "/tmp/agro-test.XXXXXX");
    assert_non_null(mkdtemp(rig->root));
    snprintf(rig->world, sizeof rig->world, "%s/world.ini", rig->root);
    snprintf(rig->map, sizeof rig->map, "%s/yard.txt", rig->root);
    snprintf(rig->dir, sizeof rig->dir, "%s/run", rig->root);
    write_file(rig->world, world_text);
    write_file(rig->map, ".....\n.....\n.###.\n.....\n.....\n");
    start_cluster(rig);
    rig->game = join(rig, false, 0);
    return 0;
}

static int tear_down(void **state)
{
    rig_t *rig = *state;
    agro_close(rig->game);
    agro_close(rig->viewer);
    int status = private_cluster_stop(&rig->cluster);
    unlink(rig->world);
    unlink(rig->map);
    rmdir(rig->dir);
    rmdir(rig->root);
    free(rig);
    return status;
}

static const agro_message_t *take(rig_t *rig, agro_client_t *client)
{
    const agro_message_t *message = agro_poll(client, PATIENCE_MS);
    assert_true(message->type != AGRO_MESSAGE_NONE && message->type != AGRO_MESSAGE_FAILED);
    for (size_t i = 0; i < message->change_count; i++)
        rig->changes[message->changes[i].kind]++;
    for (size_t i = 0; i < message->event_count; i++)
        assert_int_equal(message->events[i].kind, AGRO_EVENT_MOVED); /* the only kind that any of these asks for */
    rig->gaps += client == rig->viewer && message->type == AGRO_MESSAGE_GAP;
    rig->new_worlds += client == rig->viewer && message->type == AGRO_MESSAGE_NEW_WORLD;
    return message;
}

static void step(rig_t *rig)
{
    assert_int_equal(agro_step(rig->game, 1, NULL), AGRO_OK);
    while (agro_unacknowledged(rig->game))
        take(rig, rig->game);
}

static const agro_answer_t *next_answer(rig_t *rig)
{
    const agro_message_t *message;
    while (!(message = take(rig, rig->viewer))->answer)
        continue;
    return message->answer;
}

static void assert_same_entity(rig_t *rig, const agro_entity_t *real, uint32_t drift)
{
    const agro_mirrored_t *copy = agro_mirror_find(rig->viewer, real->id);
    assert_non_null(copy);
    assert_int_equal(copy->state, real->state);
    assert_int_equal(copy->target, real->target);
    assert_int_equal(copy->combat, real->combat);
    assert_int_equal(copy->hp, real->hp);
    assert_int_equal(copy->max_hp, real->max_hp);
    assert_int_equal(copy->instance, real->instance);
    assert_int_equal(copy->speed, real->speed);
    assert_int_equal(copy->reach, real->reach);
    assert_int_equal(copy->leash_radius, real->leash_radius);
    assert_int_equal(copy->impatient, real->impatient);
    assert_int_equal(copy->slow_factor, real->slow_until ? real->slow_factor : AGRO_TIMES_ONE);
    assert_string_equal(copy->casting, real->casting);
    assert_string_equal(copy->template_name, real->template_name);
    assert_in_range(distance_between((point_t){copy->x, copy->y, copy->z}, (point_t){real->x, real->y, real->z}), 0,
                    drift);
    rig->walkers += real->leg_speed != 0;
    rig->regenerated += real->regen_percent && !real->combat && real->hp && real->hp < real->max_hp;
}

static bool is_in(const agro_area_t *area, const agro_entity_t *entity)
{
    return !area || (entity->instance == area->instances[0] && entity->x <= area->max_x);
}

/* An answer follows all the events so far. */
static void assert_mirrors_the_world(rig_t *rig, uint32_t drift)
{
    assert_int_equal(agro_dump(rig->viewer, &(uint64_t){IDS + 1}, 1, NULL), AGRO_OK);
    while (!next_answer(rig)->last)
        continue;
    while (!agro_mirror_is_current(rig->viewer))
        take(rig, rig->viewer);
    assert_int_equal(agro_dump_all(rig->viewer, NULL), AGRO_OK);
    size_t count = 0;
    for (bool last = false; !last;) {
        const agro_answer_t *answer = next_answer(rig);
        for (size_t i = 0; i < answer->entity_count; i++) {
            if (!is_in(agro_world(rig->viewer)->area, answer->entities[i]))
                continue;
            assert_same_entity(rig, answer->entities[i], drift);
            count++;
        }
        last = answer->last;
    }
    assert_int_equal(agro_mirror_count(rig->viewer), count);
    assert_true(!agro_mirror_at(rig->viewer, count) && (!count || agro_mirror_at(rig->viewer, count - 1)));
}

static void add_random_command(agro_client_t *game, random_t *random)
{
    static const char *const templates[] = {"wolf", "boar", "guard", "hound"};
    uint64_t id = 1 + random_below(random, IDS);
    uint64_t player = FIRST_PLAYER + random_below(random, IDS + 1 - FIRST_PLAYER);
    int32_t x = (int32_t)random_below(random, SIDE);
    int32_t y = (int32_t)random_below(random, SIDE);
    uint32_t roll = random_below(random, 100);
    if (roll < 20) {
        agro_spawn(game, id, id < FIRST_PLAYER ? templates[id % 4] : "player", x, y);
    } else if (roll < 45) {
        agro_move(game, player, x, y);
        agro_with(game, AGRO_OPTION_INSTANCE, roll < 28);
    } else if (roll < 70) {
        agro_damage(game, roll < 50 ? 0 : player, id, random_below(random, 70));
    } else if (roll < 76) {
        agro_despawn(game, id);
    } else if (roll < 84) {
        agro_revive(game, id);
        agro_with(game, AGRO_OPTION_HP, 20);
    } else if (roll < 88) {
        agro_update(game, id);
        agro_with(game, roll % 2 ? AGRO_OPTION_HP : AGRO_OPTION_SPEED, 90);
    } else if (roll < 92) {
        agro_goto(game, id, x, y);
    } else if (roll < 94) {
        agro_slow(game, id, AGRO_TIMES_ONE / 2, AGRO_SECOND);
    } else if (roll < 97) {
        agro_evade(game, id);
    } else {
        agro_vanish(game, player);
    }
}

static void play(rig_t *rig, uint64_t seed, unsigned ticks, bool checks, uint32_t drift)
{
    random_t random = {seed};
    for (unsigned tick = 0; tick < ticks; tick++) {
        for (unsigned commands = random_below(&random, 5); commands; commands--)
            add_random_command(rig->game, &random);
        step(rig);
        if (checks)
            assert_mirrors_the_world(rig, drift);
    }
}

static void it_follows_random_play_by_legs(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, 0);
    play(rig, 1, TICKS, true, DRIFT_MAX);
    assert_true(rig->changes[AGRO_CHANGE_ADDED] > IDS && rig->changes[AGRO_CHANGE_CHANGED] > 0);
    assert_true(rig->walkers > TICKS && rig->regenerated > 0);
}

static void with_moved_it_is_exact_even_if_it_joins_late(void **state)
{
    rig_t *rig = *state;
    play(rig, 2, TICKS / 4, false, 0);
    rig->viewer = join(rig, true, AGRO_EVENT_BIT(AGRO_EVENT_MOVED));
    play(rig, 3, TICKS / 2, true, 0);
}

static void it_holds_only_its_area_as_that_changes(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, AGRO_EVENT_BIT(AGRO_EVENT_MOVED));
    for (uint64_t turn = 0; turn < 3; turn++) {
        agro_area_t west = {sizeof west, &(uint64_t){turn % 2}, 1, -SIDE, -SIDE, SIDE / 2, 2 * SIDE, true, {0}};
        assert_int_equal(agro_watch(rig->viewer, &west, NULL), AGRO_OK);
        assert_true(next_answer(rig)->last);
        play(rig, 6 + turn, TICKS / 4, true, 0);
    }
    assert_true(rig->changes[AGRO_CHANGE_REMOVED] > 0);
}

static void it_follows_a_chase_round_a_corner_that_began_before_it_joined(void **state)
{
    rig_t *rig = *state;
    agro_client_t *earlier = join(rig, true, 0); /* so the cluster has announced the leg already */
    agro_spawn(rig->game, 1, "npc", 8 * AGRO_UNIT, 4 * AGRO_UNIT);
    agro_spawn(rig->game, FIRST_PLAYER, "player", 9 * AGRO_UNIT, 24 * AGRO_UNIT);
    agro_damage(rig->game, FIRST_PLAYER, 1, 5);
    step(rig);
    step(rig);
    rig->viewer = join(rig, true, 0);
    for (unsigned tick = 0; tick < 45; tick++) {
        assert_mirrors_the_world(rig, DRIFT_MAX);
        step(rig);
    }
    assert_true(rig->walkers > 30);
    agro_close(earlier);
}

static void by_legs_it_holds_only_its_area_as_that_changes(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, 0);
    for (int32_t turn = 0; turn < 20; turn++) {
        agro_area_t west = {sizeof west, &(uint64_t){0}, 1, -SIDE, -SIDE, SIDE / (1 + turn % 2), 2 * SIDE, true, {0}};
        assert_int_equal(agro_watch(rig->viewer, &west, NULL), AGRO_OK);
        assert_true(next_answer(rig)->last);
        play(rig, 9 + (uint64_t)turn, 15, true, AGRO_UNIT);
    }
}

static void reload_with(rig_t *rig, const char *more)
{
    char text[sizeof world_text + 128];
    snprintf(text, sizeof text, "%s[template.npc]\n%s", world_text, more);
    write_file(rig->world, text);
    assert_int_equal(agro_reload(rig->game, NULL), AGRO_OK);
    const agro_message_t *message;
    while (!(message = take(rig, rig->game))->answer)
        continue;
    assert_int_equal(message->answer->refused, AGRO_REASON_NONE);
}

static void it_follows_another_client_s_reload(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, 0);
    agro_spawn(rig->game, 1, "npc", AGRO_UNIT, AGRO_UNIT);
    agro_with(rig->game, AGRO_OPTION_HP, 1);
    static const char *const settings[] = {"regen_percent = 0\n", "regen_percent = 10\nspeed = 9\nreach = 1\n",
                                           "regen_percent = 0\nleash_radius = 5\n"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        reload_with(rig, settings[i]);
        for (unsigned tick = 0; tick < 12; tick++) {
            step(rig);
            assert_mirrors_the_world(rig, 0);
        }
    }
    assert_true(rig->regenerated > 0);
}

static void it_follows_a_reload_that_it_was_away_for(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, 0);
    agro_spawn(rig->game, 1, "npc", AGRO_UNIT, AGRO_UNIT);
    step(rig);
    assert_mirrors_the_world(rig, 0);
    lib_session_end(rig->viewer);
    reload_with(rig, "speed = 9\n");
    step(rig);
    assert_mirrors_the_world(rig, 0);
    assert_int_equal(rig->gaps + rig->new_worlds, 0);
}

static void a_step_by_runs_its_ticks_after_those_of_others(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, 0);
    for (unsigned tick = 0; tick < 5; tick++)
        step(rig);
    assert_int_equal(agro_step_by(rig->viewer, 2, NULL), AGRO_OK);
    assert_int_equal(agro_step_by(rig->viewer, 10, NULL), AGRO_OK);
    while (agro_world(rig->viewer)->next_tick < 17)
        take(rig, rig->viewer);
    assert_int_equal(agro_hash(rig->viewer, NULL), AGRO_OK);
    assert_int_equal(next_answer(rig)->next_tick, 17);
}

static void it_catches_up_after_a_gap(void **state)
{
    enum { HITS = 100000 };
    rig_t *rig = *state;
    rig->viewer = join(rig, true, AGRO_EVENT_BIT(AGRO_EVENT_MOVED));
    play(rig, 4, TICKS / 8, true, 0);
    uint64_t doomed = agro_mirror_at(rig->viewer, 0)->id;
    /* What is in transit holds some hundreds of ticks. The rest must outgrow the cluster's history. */
    agro_spawn(rig->game, IDS + 2, "player", 0, 0);
    for (unsigned tick = 0; tick < TICKS; tick++) {
        for (unsigned hit = 0; hit < (tick < TICKS - 4 ? HITS / 200 : HITS); hit++)
            agro_damage(rig->game, 0, IDS + 2, 0);
        step(rig);
    }
    agro_despawn(rig->game, doomed);
    step(rig);
    assert_mirrors_the_world(rig, 0);
    assert_int_equal(rig->gaps, 1);
    assert_int_equal(rig->changes[AGRO_CHANGE_REMOVED], 1);
    play(rig, 5, TICKS / 8, true, 0);
}

static void it_says_what_a_new_world_has_changed(void **state)
{
    rig_t *rig = *state;
    rig->viewer = join(rig, true, 0);
    for (uint64_t id = 1; id <= 3; id++)
        agro_spawn(rig->game, id, "player", 0, 0);
    step(rig);
    assert_mirrors_the_world(rig, 0);

    agro_close(rig->game);
    assert_int_equal(kill(rig->cluster.pid, SIGKILL), 0);
    private_cluster_stop(&rig->cluster);
    start_cluster(rig);
    rig->game = join(rig, false, 0);
    agro_spawn(rig->game, 1, "player", 0, 0);
    agro_spawn(rig->game, 2, "npc", 0, 0);
    agro_spawn(rig->game, 4, "player", 0, 0);
    step(rig);
    memset(rig->changes, 0, sizeof rig->changes);
    assert_mirrors_the_world(rig, 0);
    assert_int_equal(rig->new_worlds, 1);
    assert_memory_equal(rig->changes, ((size_t[]){1, 1, 1}), sizeof rig->changes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_follows_random_play_by_legs, set_up, tear_down),
        cmocka_unit_test_setup_teardown(with_moved_it_is_exact_even_if_it_joins_late, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_holds_only_its_area_as_that_changes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_follows_a_chase_round_a_corner_that_began_before_it_joined, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(by_legs_it_holds_only_its_area_as_that_changes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_follows_another_client_s_reload, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_follows_a_reload_that_it_was_away_for, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_step_by_runs_its_ticks_after_those_of_others, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_catches_up_after_a_gap, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_says_what_a_new_world_has_changed, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
