#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"

#include <stdlib.h>
#include <string.h>

static const template_t *template_of(const loading_t *loading, const char *name)
{
    if (!loading->loaded)
        fail_msg("%s", loading->messages);
    int number = settings_find_template(loading->world.settings, name);
    assert_int_not_equal(number, NAME_UNKNOWN);
    return &loading->world.settings->templates[number];
}

static void templates_inherit_whatever_their_order(void **state)
{
    (void)state;
    loading_t loading = worldfiles_load("[template.chief]\nbase = ogre\nlevel = 9\n"
                                        "[template.ogre]\nmax_hp = 500\nhostile_to = none\n"
                                        "[template.tank]\nbase = player\n"
                                        "[template.npc]\nspeed = 7.25\n",
                                        NULL);
    const template_t *chief = template_of(&loading, "chief");
    assert_int_equal(chief->level, 9);
    assert_int_equal(chief->max_hp, 500);
    assert_int_equal(chief->speed, 725);
    assert_int_equal(chief->hostile_to[0], 0);
    assert_false(chief->player);
    const template_t *tank = template_of(&loading, "tank");
    assert_true(tank->player);
    assert_int_equal(tank->speed, 500);
    assert_int_equal(tank->forget_after, 100);
    assert_string_equal(loading.world.settings->factions[tank->faction], "players");
    worldfiles_free(&loading);
}

static void derived_defaults_follow_until_a_base_sets_them(void **state)
{
    (void)state;
    loading_t loading = worldfiles_load("[template.a]\nswitch_percent = 20\nleash_radius = 10\n"
                                        "[template.b]\nbase = a\nswitch_percent_ranged = 30\nleash_limit = 15\n"
                                        "[template.c]\nbase = b\nswitch_percent = 5\nleash_radius = 12\n"
                                        "[template.far]\nleash_radius = 10000000\n",
                                        NULL);
    assert_int_equal(template_of(&loading, "a")->switch_percent_ranged, 2000);
    assert_int_equal(template_of(&loading, "a")->leash_limit, 2000);
    assert_int_equal(template_of(&loading, "c")->switch_percent_ranged, 3000);
    assert_int_equal(template_of(&loading, "c")->leash_limit, 1500);
    assert_int_equal(template_of(&loading, "far")->leash_limit, POSITION_MAX);
    worldfiles_free(&loading);
}

static void durations_round_up_to_the_worlds_tick(void **state)
{
    (void)state;
    loading_t loading = worldfiles_load(
        "[template.a]\nswing_every = 0.31\nrespawn_after = 0.3\nretarget_every = 0\n[world]\ntick = 0.1", NULL);
    assert_int_equal(template_of(&loading, "a")->swing_every, 4);
    assert_int_equal(template_of(&loading, "a")->respawn_after, 3);
    assert_int_equal(template_of(&loading, "a")->retarget_every, 1);
    assert_int_equal(template_of(&loading, "a")->forget_after, 300);
    assert_int_equal(loading.world.settings->notice_every, 3);
    worldfiles_free(&loading);
}

static void every_way_of_writing_it_gives_the_same_settings(void **state)
{
    (void)state;
    static const char *const files[] = {
        "\xef\xbb\xbf[TEMPLATE.Ogre_Chief]\r\nMAX_HP=1200.0\r\nheal_split=YES\r\nhoming=None\r\ndecay_percent=5\r\n",
        "# a\n  [ template . Ogre  Chief ] ; b\n\tMax HP\t=\t1200 # c\n  heal-split: on\n  homing = \"none\" // d\n"
        "  decay_percent = 5 %\n",
        "[template.ogre_chief];a\nmax_hp=1.2e3;b\n[world]\n[template.ogre_chief]\nheal_split=1\nhoming=none\n"
        "decay_percent=5",
    };
    loading_t plain = worldfiles_load(
        "[template.ogre_chief]\nmax_hp = 1200\nheal_split = true\nhoming = none\ndecay_percent = 5\n", NULL);
    assert_int_equal(template_of(&plain, "Ogre Chief")->homing, HOMING_NONE);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        loading_t loading = worldfiles_load(files[i], NULL);
        assert_string_equal(loading.messages, "");
        assert_memory_equal(loading.world.settings, plain.world.settings, settings_bytes(plain.world.settings));
        worldfiles_free(&loading);
    }
    worldfiles_free(&plain);
}

static void long_lines_and_names_are_read_whole(void **state)
{
    (void)state;
    static const char name[] = "a_name_of_sixty_three_bytes_which_is_the_most_that_one_may_have";
    for (int gap = 170; gap < 230; gap++) {
        char *text = NULL;
        assert_true(asprintf(&text,
                             "; %9000d\n[template.%s]\nlevel%*s=%*s77\nhostile_to = players,%*smonsters ; %900d\n", 0,
                             name, gap, "", gap, "", gap, "", 0) > 0);
        loading_t loading = worldfiles_load(text, NULL);
        assert_int_equal(template_of(&loading, name)->level, 77);
        assert_int_equal(template_of(&loading, name)->hostile_to[0], 3);
        worldfiles_free(&loading);
        free(text);
    }
}

static void each_mistake_gets_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"tick = 1", "world.ini:1: the key 'tick' comes before any section"},
        {"[wrold]", "world.ini:1: unknown section [wrold]; a section is [world], [template.NAME], [ability.NAME], "
                    "[route.NAME] or"},
        {"[template ogre]", "world.ini:1: unknown section [template ogre]"},
        {"[world", "world.ini:1: the heading '[world' does not end in ]"},
        {"[template.]", "world.ini:1: '' cannot name a template"},
        {"[world]\n\ntick 1", "world.ini:3: cannot read 'tick 1'"},
        {"[world]\nspeed = 1", "world.ini:2: the key 'speed' is in the wrong section"},
        {"[world]\ntick = 0", "world.ini:2: tick '0' is out of range; it must be a number from 0.001 to 60 (seconds)"},
        {"[world]\nfirst_spawn_id = 1.8E+19", "world.ini:2: first_spawn_id '1.8E+19' has an exponent"},
        {"[world]\nspawns = gone.csv", "world.ini:2: cannot read the spawn table 'gone.csv'"},
        {"[world]\nfallback_template = playr", "world.ini:2: unknown template 'playr' (did you mean 'player'?)"},
        {"[template.a]\nsped = 1", "world.ini:2: unknown key 'sped'; did you mean 'speed'?"},
        {"[template.a]\nspeed = 1\n[template.A]\nSpeed = 1", "world.ini:4: the key 'speed' is repeated; line 2"},
        {"[template.a]\nspeed =", "world.ini:2: speed has no value"},
        {"[template.a]\nspeed = 1,5", "world.ini:2: speed '1,5' has a comma"},
        {"[template.a]\nmax_hp = 2.000", "world.ini:2: max_hp '2.000' is ambiguous"},
        {"[template.a]\nmax_hp=1;200", "world.ini:2: max_hp '1;200' is ambiguous"},
        {"[template.a]\nspeed=1#5", "world.ini:2: speed '1#5' is ambiguous"},
        {"[template.a]\nmax_hp = 1.5", "world.ini:2: max_hp '1.5' is not a whole number"},
        {"[template.a]\nlist_limit = 1", "it must be a whole number from 2 to 4096"},
        {"[template.a]\nhoming = run", "it must be immune, reengage, vulnerable or none"},
        {"[template.a]\nheal_split = 2", "world.ini:2: heal_split '2' is not a flag"},
        {"[template.a]\nfaction = a,b", "world.ini:2: faction: 'a,b' cannot name a faction"},
        {"[template.a]\nbase = a", "world.ini:2: base makes a cycle: 'a' leads back to 'a';"},
        {"[template.a]\nbase = b\n[template.b]\nbase = a", "world.ini:4: base makes a cycle: 'a' leads back to 'b';"},
        {"[template.player]\nbase = npc", "world.ini:2: 'player' is built in and has no base"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loading_t loading = worldfiles_load(cases[i][0], NULL);
        assert_false(loading.loaded);
        worldfiles_expect_message(&loading, cases[i][1]);
        assert_string_equal(strchr(loading.messages, '\n'), "\n");
        worldfiles_free(&loading);
    }
}

static void doubtful_values_load_with_a_warning(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "world.ini: warning: the file is empty"},
        {"[template.a]\nhostile_to = player", "world.ini:2: warning: no template has the faction 'player' (did you"},
        {"[template.a]\nheal_threat = 0.0001", "world.ini:2: warning: heal_threat '0.0001' is rounded to 0;"},
        {"[world]\ntick = 0.001", "world.ini:2: warning: 'npc' is too slow to move"},
        {"[template.a]\nspeed = 0.19", "world.ini:2: warning: 'a' is too slow to move"},
        {"[template.a]\nleash_grace = 1\nleash_limit = 5", "world.ini:3: warning: leash_limit of 'a' is below"},
        {"[template.a]\nswing_damage = 1\nreach = 30\n[template.b]\ndrop_distance = 29.99",
         "world.ini:3: warning: reach of 'a' is beyond the drop_distance of 'b'"},
        {"[template.a]\nforget_after = 2\naggro_radius = 13.01",
         "world.ini:3: warning: 'a' cannot get from aggro_radius"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loading_t loading = worldfiles_load(cases[i][0], NULL);
        assert_true(loading.loaded);
        worldfiles_expect_message(&loading, cases[i][1]);
        worldfiles_free(&loading);
    }
}

static void values_that_only_come_near_a_problem_get_no_warning(void **state)
{
    (void)state;
    static const char *const files[] = {
        "[template.a]\nswing_damage = 1\nreach = 30\n[template.b]\ndrop_distance = 30",
        "[template.a]\nreach = 300",
        "[template.a]\nswing_damage = 1\nreach = 30\n[template.player]\ndrop_distance = 5",
        "[template.a]\nforget_after = 2\naggro_radius = 13",
        "[template.a]\nforget_after = 0\naggro_radius = 90\nspeed = 1",
        "[template.a]\nforget_after = 2\naggro_radius = 90\nmovement = host",
        "[template.a]\nforget_after = 2\naggro_radius = 90\nhostile_to = none",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        loading_t loading = worldfiles_load(files[i], NULL);
        assert_string_equal(loading.messages, "");
        worldfiles_free(&loading);
    }
}

static void overrides_win_over_the_file_but_may_not_repeat(void **state)
{
    (void)state;
    static const char file[] = "[world]\nspawns = gone.csv\n[template.a]\nlevel = 2\nspeed = 1\n";
    static const override_t overrides[] = {
        {"s.agro", 1, "Template.A", "LEVEL", "3"},
        {"s.agro", 2, "template.b", NULL, NULL},
        {"s.agro", 3, "template.a", "level", "4"},
    };
    worldfiles_write("world.ini", file, strlen(file));
    worldfile_request_t request = {
        .path = "world.ini", .overrides = overrides, .override_count = 2, .skip_spawns = true};
    loading_t loading = worldfiles_request(request);
    assert_int_equal(template_of(&loading, "a")->level, 3);
    assert_int_equal(template_of(&loading, "a")->speed, 100);
    assert_int_equal(template_of(&loading, "b")->level, 1);
    worldfiles_free(&loading);

    request.override_count = 3;
    loading = worldfiles_request(request);
    assert_false(loading.loaded);
    worldfiles_expect_message(&loading, "s.agro:3: the key 'level' is repeated; line 1");
    worldfiles_free(&loading);
}

static void only_what_passes_a_limit_is_refused(void **state)
{
    (void)state;
    char *text = NULL;
    size_t bytes = 0;
    FILE *file = open_memstream(&text, &bytes);
    for (int i = 2; i < TEMPLATES_MAX - 1; i++)
        fprintf(file, "[template.t%d]\nbase = t%d\nfaction = f%d\n", i, i + 1, i % (FACTIONS_MAX - 2));
    fprintf(file, "[template.t%d]\nfaction = spare\n[template.spare]\n", TEMPLATES_MAX - 1);
    fclose(file);
    loading_t loading = worldfiles_load(text, NULL);
    assert_string_equal(loading.messages,
                        "world.ini:149993: no room for faction 'spare'; a world has at most 256\n"
                        "world.ini:149994: no room for template 'spare'; a world has at most 50000\n");
    worldfiles_free(&loading);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(templates_inherit_whatever_their_order),
        cmocka_unit_test(derived_defaults_follow_until_a_base_sets_them),
        cmocka_unit_test(durations_round_up_to_the_worlds_tick),
        cmocka_unit_test(every_way_of_writing_it_gives_the_same_settings),
        cmocka_unit_test(long_lines_and_names_are_read_whole),
        cmocka_unit_test(each_mistake_gets_its_line_and_cause),
        cmocka_unit_test(doubtful_values_load_with_a_warning),
        cmocka_unit_test(values_that_only_come_near_a_problem_get_no_warning),
        cmocka_unit_test(overrides_win_over_the_file_but_may_not_repeat),
        cmocka_unit_test(only_what_passes_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, worldfiles_leave);
}
