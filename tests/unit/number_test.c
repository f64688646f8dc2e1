#include "common/base/nearest.h"
#include "common/base/number.h"

#include "common/base/random.h"
#include "common/base/units.h"
#include "tests/support/unit.h"

static void decimals_are_exact_and_round_as_asked(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int decimals;
        number_rounding_t rounding;
        int64_t value;
    } cases[] = {
        {"0.07", 2, ROUND_UP, 7},
        {"1.005", 2, ROUND_NEAREST, 101},
        {"-1.005", 2, ROUND_NEAREST, -101},
        {"1.00499999999999999999999", 2, ROUND_NEAREST, 100},
        {"0.0000001", 6, ROUND_UP, 1},
        {"5e-3", 2, ROUND_NEAREST, 1},
        {"5e-4", 2, ROUND_NEAREST, 0},
        {"+.5", 3, ROUND_NEVER, 500},
        {"7.", 0, ROUND_NEVER, 7},
        {"1200.000", 0, ROUND_NEVER, 1200},
        {"1.5E+3", 0, ROUND_NEVER, 1500},
        {"0e99999999999999999999", 0, ROUND_NEVER, 0},
        {"000000000000000000000000010", 0, ROUND_NEVER, 10},
        {"9223372036854775807", 0, ROUND_NEVER, INT64_MAX},
        {"-9223372036854775808", 0, ROUND_NEVER, INT64_MIN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        number_format_t format = {cases[i].decimals, INT64_MIN, INT64_MAX, cases[i].rounding};
        int64_t value = -1;
        assert_int_equal(number_parse(cases[i].text, &format, &value), NUMBER_OK);
        assert_int_equal(value, cases[i].value);
    }
}

static void failures_are_told_apart_and_leave_the_result_alone(void **state)
{
    (void)state;
    static const char *const invalid[] = {"", "-", ".", "1 ", " 1", "1,5", "1.2.3", "0x10", "nan", "inf", "1e", "e1"};
    static const char *const beyond[] = {"101", "-1", "-0.001", "18446744073709551617", "1e999999999999999999999"};
    number_format_t format = {0, 0, 100, ROUND_NEVER};
    int64_t value = 7;
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_int_equal(number_parse(invalid[i], &format, &value), NUMBER_INVALID);
    for (size_t i = 0; i < COUNT_OF(beyond); i++)
        assert_int_equal(number_parse(beyond[i], &format, &value), NUMBER_OUT_OF_RANGE);
    assert_int_equal(number_parse("1.5", &format, &value), NUMBER_TOO_PRECISE);
    assert_int_equal(value, 7);
}

static void ids_use_all_64_bits_and_no_exponent(void **state)
{
    (void)state;
    uint64_t id = 0;
    assert_int_equal(number_parse_id("18446744073709551615.0", &id), NUMBER_OK);
    assert_int_equal(id, UINT64_MAX);
    assert_int_equal(number_parse_id("18446744073709551616", &id), NUMBER_OUT_OF_RANGE);
    assert_int_equal(number_parse_id("-1", &id), NUMBER_OUT_OF_RANGE);
    assert_int_equal(number_parse_id("1.8E+19", &id), NUMBER_INVALID);
    assert_int_equal(number_parse_id("1.5", &id), NUMBER_TOO_PRECISE);
}

static void flags_take_any_letter_case(void **state)
{
    (void)state;
    static const char *const words[] = {"False", "TRUE", "no", "Yes", "OFF", "oN", "0", "1"};
    bool flag = true;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        assert_true(number_parse_flag(words[i], &flag));
        assert_int_equal(flag, i % 2);
    }
    assert_false(number_parse_flag("maybe", &flag));
}

static void what_is_printed_parses_back(void **state)
{
    (void)state;
    char text[NUMBER_TEXT_BYTES];
    assert_string_equal(number_print(text, -50, 2), "-0.5");
    assert_string_equal(number_print(text, 1000, 2), "10");
    assert_string_equal(number_print_padded(text, 0, 2), "0.00");
    assert_string_equal(number_print(text, INT64_MIN, 18), "-9.223372036854775808");
    random_t random = {1};
    for (int i = 0; i < 10000; i++) {
        number_format_t format = {(int)random_below(&random, 19), INT64_MIN, INT64_MAX, ROUND_NEVER};
        int64_t value = (int64_t)random_next(&random);
        value /= INT64_C(1) << random_below(&random, 63);
        int64_t parsed = 0;
        assert_int_equal(number_parse(number_print(text, value, format.decimals), &format, &parsed), NUMBER_OK);
        assert_int_equal(parsed, value);
    }
}

static const char *suggestion_for(const char *word)
{
    static const char *const names[] = {"speed", "reach", "leash_radius", "leash_limit", "max_hp"};
    nearest_t nearest = {.word = word};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        nearest_offer(&nearest, names[i]);
    return nearest.name;
}

static void only_a_near_name_is_suggested(void **state)
{
    (void)state;
    assert_string_equal(suggestion_for("SPEDE"), "speed");
    assert_string_equal(suggestion_for("leash_raduis"), "leash_radius");
    assert_string_equal(suggestion_for("hp"), "max_hp");
    assert_null(suggestion_for("colour"));
    assert_null(suggestion_for(""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_exact_and_round_as_asked),
        cmocka_unit_test(failures_are_told_apart_and_leave_the_result_alone),
        cmocka_unit_test(ids_use_all_64_bits_and_no_exponent),
        cmocka_unit_test(flags_take_any_letter_case),
        cmocka_unit_test(what_is_printed_parses_back),
        cmocka_unit_test(only_a_near_name_is_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
