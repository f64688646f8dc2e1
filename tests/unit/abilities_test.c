/* Abilities in a world's settings: reading, inheriting, storing and merging them, and what is said of bad ones. */
#include "common/model/setting_keys.h"
#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"

#include <stdlib.h>
#include <string.h>

#define LICHES                                                                                                         \
    "[template.heir]\nbase = lich\n[template.lich]\nabilities = Molt , Frost Bolt,\n"                                  \
    "[template.shade]\nbase = lich\nabilities = frost_bolt\n[template.husk]\nbase = lich\nabilities = none\n"          \
    "[ability.Frost Bolt]\nfirst = 2..4\nevery = 0.01 .. 8\ncast_time = 1.5\nrange = 30.5\ndamage = 120\n"             \
    "[ability.molt]\npick = Self\nbelow_hp = 12.5%\nheal = 7\nbecome = Shade\nwipe_threat = yes\n[ability.bare]\n"

static settings_t *settings_from(const char *ini)
{
    loading_t loading = worldfiles_load(ini, NULL);
    assert_string_equal(loading.messages, "");
    settings_t *settings = loading.world.settings;
    loading.world.settings = NULL;
    worldfiles_free(&loading);
    return settings;
}

static const template_t *template_of(const settings_t *settings, const char *name)
{
    int number = settings_find_template(settings, name);
    assert_int_not_equal(number, NAME_UNKNOWN);
    return &settings->templates[number];
}

static void assert_abilities_are(const settings_t *settings, const char *template_name, const char *expected)
{
    const template_t *template = template_of(settings, template_name);
    char names[TEMPLATE_ABILITIES_MAX * (NAME_BYTES + 1)] = "";
    for (unsigned i = 0; i < template->ability_count; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? " " : "",
                 settings_abilities(settings)[template->abilities[i]].name);
    assert_string_equal(names, expected);
}

/* The text must give exactly one message, which holds `part`. */
static void assert_says(const char *ini, bool loads, const char *part)
{
    loading_t loading = worldfiles_load(ini, NULL);
    worldfiles_expect_message(&loading, part);
    assert_string_equal(strchr(loading.messages, '\n'), "\n");
    assert_int_equal(loading.loaded, loads);
    worldfiles_free(&loading);
}

static void every_key_is_read_in_its_unit(void **state)
{
    (void)state;
    settings_t *settings = settings_from(LICHES);
    const ability_t *bolt = &settings_abilities(settings)[0];
    const ability_t *molt = bolt + 1;
    const ability_t *bare = bolt + 2;
    assert_int_equal(bolt->first, span_between(40, 80));
    assert_int_equal(bolt->every, span_between(1, 160));
    assert_int_equal(bolt->cast_time, 30);
    assert_int_equal(bolt->range, 3050);
    assert_int_equal(bolt->damage, 120);
    assert_int_equal(molt->pick, PICK_SELF);
    assert_int_equal(molt->below_hp, 1250);
    assert_int_equal(molt->heal, 7);
    assert_string_equal(settings->templates[molt->become - 1].name, "shade");
    assert_true(molt->wipe_threat);
    assert_int_equal(bare->pick, PICK_TARGET);
    assert_int_equal(bare->below_hp, PERCENT_ALL);
    assert_false(bare->first || bare->every || bare->range || bare->become);
    free(settings);
}

static void a_list_is_inherited_whole_or_replaced_whole(void **state)
{
    (void)state;
    settings_t *settings = settings_from(LICHES);
    assert_abilities_are(settings, "lich", "molt frost_bolt");
    assert_abilities_are(settings, "heir", "molt frost_bolt");
    assert_abilities_are(settings, "shade", "frost_bolt");
    assert_abilities_are(settings, "husk", "");
    assert_abilities_are(settings, "npc", "");
    free(settings);
}

static void each_error_names_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[ability.a]\nevery = 4..2", ":2: every '4..2' ends before it begins"},
        {"[ability.a]\nevery = 2...4", "has three dots"},
        {"[ability.a]\nevery = 2-4", "needs two dots between its ends"},
        {"[ability.a]\nevery = 2 \u2013 4", "needs two dots between its ends"},
        {"[ability.a]\nevery = 2\u20264", "needs two dots between its ends"},
        {"[ability.a]\nevery = 2 to 4", "needs two dots between its ends"},
        {"[ability.a]\nevery = 2..", "lacks one of its ends"},
        {"[ability.a]\nevery = ..4", "lacks one of its ends"},
        {"[ability.a]\nevery = 1..2..3", "is not a number"},
        {"[ability.a]\nevery = -1..2", "is out of range"},
        {"[ability.a]\ncast_time = 1..2", "is not a number"},
        {"[ability.a]\nrange = 0", "is out of range"},
        {"[ability.a]\npick = tank", "it must be target, second"},
        {"[ability.a]\nevry = 1", "did you mean 'every'"},
        {"[ability.a]\nspeed = 1", "it belongs in [template.NAME]"},
        {"[ability.none]", "cannot name an ability"},
        {"[ability.a]\nbecome = shad\n[template.shade]", "unknown template 'shad' (did you mean 'shade'"},
        {"[ability.a]\nbecome = player", "is a player's template"},
        {"[ability.bolt]\n[template.t]\nabilities = blot", ":3: unknown ability 'blot' (did you mean 'bolt'"},
        {"[ability.a]\n[ability.b]\n[template.t]\nabilities = a b", "put commas between names"},
        {"[ability.a]\n[ability.b]\n[template.t]\nabilities = a;b", "put commas between names"},
        {"[ability.a]\n[template.t]\nabilities = a, A", "'a' is listed twice"},
        {"[ability.a]\n[template.player]\nabilities = a", "only NPCs have abilities"},
        {"[ability.1]\n[ability.2]\n[ability.3]\n[ability.4]\n[ability.5]\n[ability.6]\n[ability.7]\n[ability.8]\n"
         "[ability.9]\n[template.t]\nabilities = 1,2,3,4,5,6,7,8,9",
         "no room for the ability '9'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_says(cases[i][0], false, cases[i][1]);
}

#define TWO_HAVE_IT "[template.t]\nabilities = a\n[template.u]\nbase = t\n"
#define TWO_FORMS "[template.t]\nabilities = a\n[template.u]\nabilities = b\n[ability.a]\nbecome = u\n"

static void what_cannot_work_gets_one_warning(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[ability.a]\nbelow_hp = 0\n" TWO_HAVE_IT, "'a' is never used"},
        {"[ability.a]\nheal = 5\n" TWO_HAVE_IT, "heals its caster's enemy"},
        {"[ability.a]\nrange = 100.01\n" TWO_HAVE_IT, "range of 'a' is beyond the drop_distance of 't'"},
        {"[ability.a]\npick = random\n[template.npc]\nspeed = 0\n" TWO_HAVE_IT, "picks nobody beyond the reach of 't'"},
        {"[ability.a]\nevery = 2\ncast_time = 2\n[ability.b]\n[template.t]\nabilities = a, b", "does not get to"},
        {"[ability.a]\nbecome = u\n[template.t]\nmax_hp = 500\nabilities = a\n[template.u]", "`base = t`"},
        {TWO_FORMS "[ability.b]\nbecome = t\nevery = 60", "become makes a loop: 'b' turns 'u' back into 't'"},
        {"[route.r]\npoints = 0 0, 1 1\n[template.t]\nroute = r\nwalk_speed = 0", "never walks its route"},
        {"[route.r]\npoints = 0 0, 1 1\n[template.t]\nroute = r\nmovement = host", "never walks its route"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_says(cases[i][0], true, cases[i][1]);
}

static void what_can_work_gets_none(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "[ability.a]\nheal = 5\npick = target\nrange = 100\n" TWO_HAVE_IT,
        "[ability.a]\npick = weakest_ally\nrange = 500\n[template.npc]\nspeed = 0\n" TWO_HAVE_IT,
        "[ability.a]\npick = random\nrange = 3\n[template.npc]\nspeed = 0\n" TWO_HAVE_IT,
        "[ability.a]\nevery = 2\ncast_time = 2\n[ability.b]\n[template.t]\nabilities = b, a",
        "[ability.a]\nbecome = u\n[template.t]\nmax_hp = 500\nabilities = a\n[template.u]\nmax_hp = 50",
        TWO_FORMS "[ability.b]\nbecome = t\nfirst = 5",
        "[ability.a]\nbecome = u\n[ability.b]\nbecome = t\n[template.t]\nabilities = a, b\n[template.u]\nbase = t",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        free(settings_from(cases[i]));
}

static settings_t *stored_and_restored(const settings_t *settings)
{
    size_t bytes = 0;
    uint8_t *packed = settings_pack(settings, &bytes);
    settings_t *restored = settings_unpack(packed, bytes);
    free(packed);
    return restored;
}

static void the_stored_form_gives_them_back_and_is_checked(void **state)
{
    (void)state;
    settings_t *settings = settings_from(LICHES);
    assert_same_then_free(settings, stored_and_restored(settings));
    ability_t *bolt = (ability_t *)settings_abilities(settings);
    bolt->become = TEMPLATE_PLAYER + 1;
    assert_null(stored_and_restored(settings));
    bolt->become = 0;
    bolt->every = span_between(2, 1);
    assert_null(stored_and_restored(settings));
    bolt->every = 0;
    assert_true(template_add_ability(&settings->templates[TEMPLATE_NPC], settings->ability_count));
    assert_null(stored_and_restored(settings));
    free(settings);
}

static void a_merge_keeps_their_numbers(void **state)
{
    (void)state;
    char why[200];
    settings_t *current = settings_from(LICHES);
    settings_t *wanted = settings_from("[ability.wail]\nbecome = banshee\nfirst = 1\n[ability.frost_bolt]\ndamage = 5\n"
                                       "[template.banshee]\n[template.shade]\nabilities = wail, frost_bolt\n");
    settings_t *merged = settings_merge(current, wanted, why, sizeof why);
    const ability_t *abilities = settings_abilities(merged);
    assert_int_equal(merged->ability_count, 4);
    assert_string_equal(abilities[0].name, "frost_bolt");
    assert_int_equal(abilities[0].damage, 5);
    assert_int_equal(abilities[0].cast_time, 0);
    assert_memory_equal(&abilities[1], &settings_abilities(current)[1], 2 * sizeof *abilities);
    assert_string_equal(merged->templates[abilities[3].become - 1].name, "banshee");
    assert_abilities_are(merged, "shade", "wail frost_bolt");
    assert_abilities_are(merged, "lich", "molt frost_bolt");
    assert_same_then_free(merged, settings_merge(merged, wanted, why, sizeof why));
    assert_same_then_free(merged, stored_and_restored(merged));
    free(merged);
    free(wanted);
    free(current);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_is_read_in_its_unit),
        cmocka_unit_test(a_list_is_inherited_whole_or_replaced_whole),
        cmocka_unit_test(each_error_names_its_cause),
        cmocka_unit_test(what_cannot_work_gets_one_warning),
        cmocka_unit_test(what_can_work_gets_none),
        cmocka_unit_test(the_stored_form_gives_them_back_and_is_checked),
        cmocka_unit_test(a_merge_keeps_their_numbers),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, worldfiles_leave);
}
