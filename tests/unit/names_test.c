#include "common/model/names.h"

#include "common/base/utf8.h"
#include "tests/support/unit.h"
#include "tests/support/worldfiles.h"

#include <string.h>

enum { CHARACTER_MAX = 0x10ffff };

/* What format 1 stores for a character, written out so that no library can change it. */
static uint32_t stored_case(uint32_t character)
{
    static const struct {
        uint32_t first, last, step;
        int shift;
    } capitals[] = {
        {'A', 'Z', 1, 32},     {0xc0, 0xd6, 1, 32},   {0xd8, 0xde, 1, 32},   {0x100, 0x12e, 2, 1},
        {0x132, 0x136, 2, 1},  {0x139, 0x147, 2, 1},  {0x14a, 0x176, 2, 1},  {0x178, 0x178, 1, -121},
        {0x179, 0x17d, 2, 1},  {0x218, 0x21a, 2, 1},  {0x386, 0x386, 1, 38}, {0x388, 0x38a, 1, 37},
        {0x38c, 0x38c, 1, 64}, {0x38e, 0x38f, 1, 63}, {0x391, 0x3a1, 1, 32}, {0x3a3, 0x3ab, 1, 32},
        {0x3c2, 0x3c2, 1, 1},  {0x400, 0x40f, 1, 80}, {0x410, 0x42f, 1, 32}, {0x490, 0x4be, 2, 1},
    };
    for (size_t i = 0; i < COUNT_OF(capitals); i++)
        if (character >= capitals[i].first && character <= capitals[i].last &&
            (character - capitals[i].first) % capitals[i].step == 0)
            return (uint32_t)((int)character + capitals[i].shift);
    return character;
}

static bool is_refused(uint32_t character)
{
    static const uint32_t ranges[][2] = {{0, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}, {0xd800, 0xdfff}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (character >= ranges[i][0] && character <= ranges[i][1])
            return true;
    return false;
}

static void every_character_folds_as_format_1_stores_it(void **state)
{
    (void)state;
    for (uint32_t character = 1; character <= CHARACTER_MAX; character++) {
        char text[8] = "a";
        char expected[NAME_BYTES] = "a";
        char name[NAME_BYTES];
        bool is_space = character == ' ' || character == '\t' || character == '\n';
        text[1 + utf8_write(text + 1, character)] = 'Z';
        expected[1 + utf8_write(expected + 1, is_space ? '_' : stored_case(character))] = 'z';
        bool valid = name_fold(text, name);
        if (valid != (is_space || !is_refused(character)) || (valid && memcmp(name, expected, NAME_BYTES) != 0))
            fail_msg("U+%04X", character);
    }
}

static void broken_utf8_is_no_name(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "\x80",         "\xc3",         "\xc1\x81",         "\xe0\x81\x81",     "\xe2\x82",
        "\xed\xa0\x80", "\xf0\x9f\x90", "\xf0\x80\x81\x81", "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80",
    };
    char name[NAME_BYTES];
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(name_fold(texts[i], name));
}

/* Pairs of a capital and its lower case in Unicode. In the last three, the two have different lengths in bytes. */
static void names_that_differ_in_another_capital_stay_apart_when_stored(void **state)
{
    (void)state;
    static const char *const names[] = {"\u1ea0", "\u1ea1", "\u0531", "\u0561", "\u0130",
                                        "i",      "\u023a", "\u2c65", "\u212a", "k"};
    char ini[1024] = "";
    for (size_t i = 0, used = 0; i < COUNT_OF(names); i++)
        used += (size_t)snprintf(ini + used, sizeof ini - used, "[template.%s]\nfaction = %s\n", names[i], names[i]);
    loading_t loading = worldfiles_load(ini, NULL);
    assert_string_equal(loading.messages, "");
    size_t bytes = 0;
    uint8_t *packed = settings_pack(loading.world.settings, &bytes);
    settings_t *settings = settings_unpack(packed, bytes);
    assert_non_null(settings);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(settings_find_template(settings, names[i]), 2 + i);
        assert_int_equal(settings_add_faction(settings, names[i]), 2 + i);
        assert_string_equal(settings->templates[2 + i].name, names[i]);
    }
    free(settings);
    free(packed);
    worldfiles_free(&loading);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_character_folds_as_format_1_stores_it),
        cmocka_unit_test(broken_utf8_is_no_name),
        cmocka_unit_test(names_that_differ_in_another_capital_stay_apart_when_stored),
    };
    return cmocka_run_group_tests(tests, worldfiles_enter, worldfiles_leave);
}
