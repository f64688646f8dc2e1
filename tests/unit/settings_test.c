#include "common/model/settings.h"

#include "common/base/random.h"
#include "common/model/setting_keys.h"
#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"

#include <stdlib.h>
#include <string.h>

#define OGRES                                                                                                          \
    "[world]\ntick = 0.1\ncapacity = 9\n[template.ogre]\nfaction = ogres\nhostile_to = town\nmax_hp = "                \
    "9007199254740991\n"                                                                                               \
    "homing = none\npack_leader = yes\nrespawn_after = 1000000000\n[template.guard]\nbase = player\nfaction = town\n"

static settings_t *settings_from(const char *ini)
{
    loading_t loading = worldfiles_load(ini, NULL);
    assert_string_equal(loading.messages, "");
    settings_t *settings = loading.world.settings;
    loading.world.settings = NULL;
    worldfiles_free(&loading);
    return settings;
}

static void a_file_that_sets_nothing_gives_the_built_in_settings(void **state)
{
    (void)state;
    settings_t *settings = settings_default();
    assert_int_equal(settings->tick_us, 50000);
    assert_int_equal(settings_find_template(settings, "Player"), TEMPLATE_PLAYER);
    assert_int_equal(settings_find_template(settings, "ogre"), NAME_UNKNOWN);
    assert_same_then_free(settings, settings_from("[world]"));
    free(settings);
}

static void factions_are_added_until_the_table_is_full(void **state)
{
    (void)state;
    settings_t *settings = settings_default();
    assert_int_equal(settings_add_faction(settings, "a\x1b"), NAME_UNKNOWN);
    assert_int_equal(settings_add_faction(settings, "\xff"), NAME_UNKNOWN);
    assert_int_equal(settings_add_faction(settings, ""), NAME_UNKNOWN);
    for (int i = 2; i <= FACTIONS_MAX; i++) {
        char name[NUMBER_TEXT_BYTES];
        assert_int_equal(settings_add_faction(settings, number_print(name, i, 0)), i < FACTIONS_MAX ? i : NAME_UNKNOWN);
    }
    assert_int_equal(settings_add_faction(settings, "PLAYERS"), FACTION_PLAYERS);
    free(settings);
}

static void a_merge_keeps_every_number(void **state)
{
    (void)state;
    char why[200];
    settings_t *current = settings_from(OGRES);
    assert_int_equal(settings_add_faction(current, "charmed"), 4);
    settings_t *wanted = settings_from("[world]\ntick = 0.1\n[template.wolf]\nfaction = beasts\nhostile_to = town\n"
                                       "[template.guard]\nbase = player\nfaction = town\nlevel = 5\n");
    settings_t *merged = settings_merge(current, wanted, why, sizeof why);
    assert_int_equal(merged->capacity, 8000000);
    assert_int_equal(merged->template_count, 5);
    assert_memory_equal(&merged->templates[2], &current->templates[2], sizeof(template_t));
    assert_int_equal(merged->templates[3].level, 5);
    assert_int_equal(merged->templates[3].faction, current->templates[3].faction);
    assert_string_equal(merged->factions[4], "charmed");
    assert_string_equal(merged->factions[merged->templates[4].faction], "beasts");
    assert_int_equal(merged->templates[4].hostile_to[0], UINT64_C(1) << current->templates[3].faction);
    assert_same_then_free(merged, settings_merge(merged, wanted, why, sizeof why));
    free(merged);
    free(wanted);
    free(current);
}

static void a_merge_refuses_what_a_running_world_cannot_take(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"[world]\ntick = 0.2", "tick is 0.1 in this world"},
        {"[world]\ntick = 0.1\n[template.guard]", "template 'guard' is a player in this world"},
        {"[world]\ntick = 0.1\n[template.ogre]\nfaction = new", "no room for faction 'new'"},
    };
    settings_t *current = settings_from(OGRES);
    char why[200];
    for (int i = 0; i < FACTIONS_MAX; i++)
        settings_add_faction(current, number_print(why, i, 0));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        settings_t *wanted = settings_from(cases[i][0]);
        assert_null(settings_merge(current, wanted, why, sizeof why));
        assert_non_null(strstr(why, cases[i][1]));
        free(wanted);
    }
    free(current);
}

static settings_t *repack(const settings_t *settings)
{
    size_t bytes = 0;
    uint8_t *packed = settings_pack(settings, &bytes);
    settings_t *unpacked = settings_unpack(packed, bytes);
    free(packed);
    return unpacked;
}

static void the_stored_form_gives_back_every_byte(void **state)
{
    (void)state;
    settings_t *settings = settings_from(OGRES);
    assert_same_then_free(settings, repack(settings));
    free(settings);
}

static void a_key_that_was_not_stored_has_its_default(void **state)
{
    (void)state;
    static const char stored[] = "\x0a\x04tick\x12\x03\xa0\x8d\x06"
                                 "\x1a\x08monsters\x1a\x07players\x22\x05level"
                                 "\x2a\x0b\x0a\x03npc\x1a\x01\x07\x22\x01\x01"
                                 "\x2a\x10\x0a\x06player\x10\x01\x1a\x01\x01\x22\x01\x01";
    settings_t *settings = settings_unpack((const uint8_t *)stored, sizeof stored - 1);
    assert_non_null(settings);
    assert_int_equal(settings->notice_every, 3);
    assert_memory_equal(&settings->corrected, &(corrections_t){0}, sizeof(corrections_t));
    assert_int_equal(settings->templates[TEMPLATE_NPC].level, 7);
    assert_int_equal(settings->templates[TEMPLATE_NPC].forget_after, 300);
    assert_int_equal(settings->templates[TEMPLATE_NPC].leash_limit, 12000);
    assert_int_equal(settings->templates[TEMPLATE_PLAYER].forget_after, 50);
    assert_same_then_free(settings, repack(settings));
    free(settings);
}

static void stored_settings_accept_only_the_commands_that_they_did(void **state)
{
    (void)state;
    settings_t *older = settings_default();
    older->accepted.by_op[OP_TAUNT] = 0;
    older->accepted.by_op[OP_DAMAGE] &= ~FIELD_BIT(OPTION_KIND);
    settings_t *stored = repack(older);
    assert_memory_equal(&stored->accepted, &older->accepted, sizeof older->accepted);

    char why[256];
    assert_same_then_free(stored, repack(stored));
    settings_t *today = settings_default();
    assert_same_then_free(today, settings_merge(stored, stored, why, sizeof why));

    today->accepted.by_op[OP_DESPAWN] |= UINT64_C(1) << 63; /* as a later release might */
    assert_null(repack(today));
    free(today);
    free(stored);
    free(older);
}

static void corrections_are_stored_and_taken_up_but_no_world_file_names_them(void **state)
{
    (void)state;
    char why[256];
    corrections_t all = corrections_all(true);
    settings_t *today = settings_from(OGRES);
    assert_memory_equal(&today->corrected, &all, sizeof all);
    settings_t *older = settings_from(OGRES);
    older->corrected.every_attacker_has_credit = false;
    assert_same_then_free(older, repack(older));
    assert_same_then_free(today, settings_merge(older, older, why, sizeof why));
    free(older);
    free(today);

    loading_t loading = worldfiles_load("[world]\nevery_attacker_has_credit = false\n", NULL);
    assert_non_null(strstr(loading.messages, "unknown key"));
    worldfiles_free(&loading);
}

static int64_t half_of_reach(const template_t *template)
{
    return template->reach / 2;
}

#define ROW(field) .name = #field, offsetof(template_t, field), sizeof(uint32_t)

static void a_key_that_was_not_stored_can_differ_from_its_default(void **state)
{
    (void)state;
    static const number_format_t any = {0, 0, INT32_MAX, ROUND_NEVER};
    const setting_key_t rows[] = {
        {ROW(help_radius), SETTING_NUMBER, &any, .derive = half_of_reach},
        {ROW(aggro_radius), SETTING_NUMBER, &any, .derive = half_of_reach, IF_NOT_STORED(1)},
        {ROW(speed), SETTING_NUMBER, &any, 500, IF_NOT_STORED(0)},
        {ROW(swing_every), SETTING_DURATION, &any, 2 * SECOND_US, IF_NOT_STORED(SECOND_US)},
        {ROW(level), SETTING_NUMBER, &any, 1, IF_NOT_STORED(9)},
        {ROW(reach), SETTING_NUMBER, &any, 300},
    };
    const int positions[] = {NAME_UNKNOWN, NAME_UNKNOWN, NAME_UNKNOWN, NAME_UNKNOWN, 1, 0};
    const int64_t values[] = {800, 7};
    settings_t *settings = settings_default();
    template_t *npc = &settings->templates[TEMPLATE_NPC];
    assert_true(setting_keys_restore(&(setting_keys_t){rows, COUNT_OF(rows)}, positions, values, settings, npc));
    assert_int_equal(npc->help_radius, 400);
    assert_int_equal(npc->aggro_radius, 1);
    assert_int_equal(npc->speed, 0);
    assert_int_equal(npc->swing_every, 20);
    assert_int_equal(npc->level, 7);
    free(settings);
}

/* A value that its key does not allow would be stored, and the world would then not open. */
static void check_rows(const setting_keys_t *table, const settings_t *settings, void *holder)
{
    for (const setting_key_t *key = table->at; key < table->at + table->count; key++) {
        if (key->bytes == 0)
            continue;
        int64_t initial = setting_get(key, holder);
        int64_t not_stored = key->if_not_stored ? setting_keep(key, *key->if_not_stored, settings->tick_us) : initial;
        int64_t most = key->format ? setting_keep(key, key->format->max, settings->tick_us) : 1;
        setting_put(key, holder, most);
        bool fits = setting_get(key, holder) == most;
        setting_put(key, holder, initial);
        if (!fits || !setting_allows(key, initial, settings) || !setting_allows(key, not_stored, settings))
            fail_msg("%s", key->name);
    }
}

static void every_key_fits_its_field_and_allows_its_defaults(void **state)
{
    (void)state;
    settings_t *settings = settings_default();
    check_rows(&stored_world_keys, settings, settings);
    check_rows(&template_keys, settings, &settings->templates[TEMPLATE_NPC]);
    free(settings);
}

static void stored_values_are_checked(void **state)
{
    (void)state;
    assert_null(settings_unpack((const uint8_t *)"", 0));
    for (int fault = 0; fault < 7; fault++) {
        settings_t *settings = settings_from(OGRES);
        template_t *ogre = &settings->templates[2];
        settings->tick_us *= fault != 0;
        ogre->retarget_every *= fault != 1;
        ogre->list_limit += fault == 2 ? 4096 : 0;
        ogre->faction = fault == 3 ? 4 : 0;
        ogre->homing = fault == 4 ? 4 : 0;
        settings->templates[TEMPLATE_NPC].player = fault == 5;
        if (fault == 6)
            memcpy(ogre->name, settings->templates[3].name, NAME_BYTES);
        assert_null(repack(settings));
        free(settings);
    }
}

static void damaged_bytes_are_refused_or_valid(void **state)
{
    (void)state;
    settings_t *settings = settings_from(OGRES);
    size_t bytes = 0;
    uint8_t *packed = settings_pack(settings, &bytes);
    random_t random = {3};
    for (size_t at = 0; at < bytes; at++) {
        uint8_t flipped = (uint8_t)(1U << random_below(&random, 8));
        packed[at] ^= flipped;
        settings_t *unpacked = settings_unpack(packed, bytes);
        if (unpacked)
            assert_same_then_free(unpacked, repack(unpacked));
        free(unpacked);
        packed[at] ^= flipped;
    }
    free(packed);
    free(settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_sets_nothing_gives_the_built_in_settings),
        cmocka_unit_test(factions_are_added_until_the_table_is_full),
        cmocka_unit_test(a_merge_keeps_every_number),
        cmocka_unit_test(a_merge_refuses_what_a_running_world_cannot_take),
        cmocka_unit_test(the_stored_form_gives_back_every_byte),
        cmocka_unit_test(a_key_that_was_not_stored_has_its_default),
        cmocka_unit_test(stored_settings_accept_only_the_commands_that_they_did),
        cmocka_unit_test(corrections_are_stored_and_taken_up_but_no_world_file_names_them),
        cmocka_unit_test(a_key_that_was_not_stored_can_differ_from_its_default),
        cmocka_unit_test(every_key_fits_its_field_and_allows_its_defaults),
        cmocka_unit_test(stored_values_are_checked),
        cmocka_unit_test(damaged_bytes_are_refused_or_valid),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, worldfiles_leave);
}
