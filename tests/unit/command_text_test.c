/* Commands and events as text. */
#include "tests/support/unit.h"
#include "tools/support/text/command_text.h"
#include "tools/support/text/event_text.h"

#include <string.h>

static bool try_parse(const char *text, text_command_t *command, problem_t *problem)
{
    char line[256];
    snprintf(line, sizeof line, "%s", text);
    return command_parse(words_tidy(line), command, problem);
}

static text_command_t parse(const char *text)
{
    text_command_t command;
    problem_t problem;
    if (!try_parse(text, &command, &problem))
        fail_msg("%s: %s", text, problem.text);
    return command;
}

static void arguments_land_in_their_columns_and_units(void **state)
{
    (void)state;
    text_command_t damage = parse("damage 101 18446744073709551615 50 kind=spell threat_mult=1.5 threat_bonus=-4");
    const int64_t *value = damage.arguments.value;
    assert_int_equal(damage.op, OP_DAMAGE);
    assert_int_equal(value[FIELD_OTHER], 101);
    assert_int_equal(value[FIELD_ID], UINT64_MAX);
    assert_int_equal(value[FIELD_AMOUNT], 50);
    assert_int_equal(value[OPTION_KIND], DAMAGE_SPELL);
    assert_int_equal(value[OPTION_THREAT_MULT], 1500);
    assert_int_equal(value[OPTION_THREAT_BONUS], -400);
    assert_int_equal(damage.arguments.given, 1 << OPTION_KIND | 1 << OPTION_THREAT_MULT | 1 << OPTION_THREAT_BONUS);

    text_command_t update = parse("update 1 faction=elves template=ogre");
    assert_string_equal(command_given_name(&update, OPTION_FACTION), "elves");
    assert_string_equal(command_given_name(&update, OPTION_TEMPLATE), "ogre");

    text_command_t clear = parse("clear instance=7");
    assert_int_equal(clear.arguments.value[FIELD_AMOUNT], SCOPE_INSTANCE);
    assert_int_equal(clear.arguments.value[OPTION_INSTANCE], 7);
    assert_int_equal(parse("kill 1 killer=5").arguments.value[FIELD_OTHER], 5);
    assert_int_equal(parse("immune 1 0.0000001").arguments.value[OPTION_DURATION], 1);
    assert_int_equal(parse("move 1 -0.125 0").arguments.value[FIELD_X], -13);
}

static void case_spacing_and_comments_change_nothing(void **state)
{
    (void)state;
    text_command_t plain = parse("update 1 template=ogre hidden=true hp=1200");
    text_command_t loose = parse("\tUPDATE  1\tTemplate = OGRE  Hidden= yes HP =1200.0 # hp=5");
    assert_string_equal(command_given_name(&loose, OPTION_TEMPLATE), "ogre");
    assert_int_equal(loose.arguments.given, plain.arguments.given);
    assert_memory_equal(loose.arguments.value, plain.arguments.value, sizeof plain.arguments.value);
}

static void numbers_out_of_range_are_left_for_the_cluster_to_refuse(void **state)
{
    (void)state;
    const char *const refused[] = {
        "damage 1 2 -5",      "damage 1 2 9007199254740992", "damage 1 2 1e30",      "damage 1 0 5",
        "move 1 10000001 0",  "move 1 0 42949672.96",        "immune 1 -0.00000001", "heal 1 2 5 threat_mult=1001",
        "redirect 1 2 101 1", "scale_threat 0 1 2",          "update 1 hp=0",        "taunt 0 1 3",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        text_command_t command = parse(refused[i]);
        if (command_check(command.op, &command.arguments) != REASON_BAD_VALUE)
            fail_msg("not refused: %s", refused[i]);
    }
    text_command_t wipe = parse("scale_threat all 1 0");
    assert_int_equal(command_check(wipe.op, &wipe.arguments), REASON_NONE);
}

static void what_cannot_be_read_names_its_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"damge 1 2 3", "did you mean 'damage'"},
        {"damage 1 2", "lacks its amount; write damage SOURCE TARGET AMOUNT [kind=melee|ranged|spell|periodic"},
        {"damage 1 2 kind=spell", "lacks its amount"},
        {"damage 1 2 lots", "amount must be a whole number from 0 to 9007199254740991, not 'lots'"},
        {"damage 1 2 1.5", "amount must be a whole number"},
        {"damage 1 2 3 4", "'4' is one word too many"},
        {"damage 1 2 3 kind=fire", "unknown kind 'fire'; use melee, ranged, spell or periodic"},
        {"damage 1 2 3 knd=spell", "did you mean 'kind'"},
        {"move 1 1,200 0", "without commas"},
        {"vanish 1.8E+19", "written in full"},
        {"vanish 18446744073709551616", "below 2^64"},
        {"vanish 1 hp=3", "write vanish ID"},
        {"update 1 hp=1 hp=2", "hp is given twice"},
        {"update 1 hidden=maybe", "true or false"},
        {"update 1 faction=", "1 to 63 bytes"},
        {"clear instance=1 instance=2", "given twice"},
        {"clear everyone", "use players, all, instance=N or client=NAME"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text_command_t command;
        problem_t problem;
        assert_false(try_parse(cases[i][0], &command, &problem));
        if (!strstr(problem.text, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], problem.text);
    }
}

static void events_print_with_their_own_field_names(void **state)
{
    (void)state;
    const struct {
        agro_event_t event;
        const char *text;
    } cases[] = {
        {{.kind = AGRO_EVENT_TARGET, .id = 1, .target = 102, .reason = AGRO_REASON_THREAT},
         "target id=1 target=102 reason=threat"},
        {{.kind = AGRO_EVENT_DAMAGED, .id = 1, .amount = 5, .hp = 95}, "damaged id=1 source=0 amount=5 hp=95"},
        {{.kind = AGRO_EVENT_COMBAT, .id = 2, .on = 1}, "combat id=2 on=true"},
        {{.kind = AGRO_EVENT_DIED, .id = 1, .killer = 2, .tap = UINT64_MAX, .top = 3},
         "died id=1 killer=2 tap=18446744073709551615 top=3"},
        {{.kind = AGRO_EVENT_REFUSED, .id = 9, .op = AGRO_OP_HEAL, .reason = AGRO_REASON_DEAD},
         "refused command=heal id=9 reason=dead"},
        {{.kind = AGRO_EVENT_MOVED, .id = 1, .x = -5, .y = 150}, "moved id=1 x=-0.05 y=1.5 z=0"},
        {{.kind = AGRO_EVENT_HOMING, .id = 1, .reason = 999}, "homing id=1 reason=unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[EVENT_TEXT_BYTES];
        assert_int_equal(event_format(&cases[i].event, NULL, text), strlen(cases[i].text));
        assert_string_equal(text, cases[i].text);
    }
    for (unsigned kind = EVENT_NONE + 1; kind < EVENT_COUNT; kind++) {
        assert_non_null(event_fields(kind)[0].name);
        assert_int_equal(event_named(agro_event_name(kind)), kind);
    }
}

static void every_row_fits_the_room_for_its_text(void **state)
{
    (void)state;
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        char synopsis[SYNOPSIS_BYTES];
        assert_in_range(strlen(command_synopsis((op_t)op, synopsis)), 1, SYNOPSIS_BYTES - 2);
        unsigned names = 0;
        for (const argument_t *argument = command_spec(op)->arguments; argument->name; argument++)
            names += argument->value->type == VALUE_NAME;
        assert_in_range(names, 0, COMMAND_NAMES_MAX);
    }
    for (unsigned kind = EVENT_NONE + 1; kind < EVENT_COUNT; kind++) {
        size_t bytes = strlen(event_name(kind)) + 1;
        for (const event_field_t *field = event_fields(kind); field->name; field++)
            bytes += strlen(" =") + strlen(field->name) + NUMBER_TEXT_BYTES;
        assert_in_range(bytes, 1, EVENT_TEXT_BYTES);
    }
}

static void times_tell_every_tick_apart(void **state)
{
    (void)state;
    char text[TIME_TEXT_BYTES];
    assert_string_equal(time_format(40, 50000, text), "2.00");
    assert_string_equal(time_format(3, 1000000, text), "3.00");
    assert_string_equal(time_format(3, 25000, text), "0.075");
}

static void lists_of_kinds_are_read(void **state)
{
    (void)state;
    uint64_t kinds;
    problem_t problem;
    assert_true(events_parse("Target,died", &kinds, &problem));
    assert_int_equal(kinds, EVENT_BIT(EVENT_TARGET) | EVENT_BIT(EVENT_DIED));
    assert_true(events_parse("default,moved", &kinds, &problem));
    assert_int_equal(kinds, EVENTS_PRINTED | EVENT_BIT(EVENT_MOVED));
    assert_false(events_parse("dide,target", &kinds, &problem));
    assert_non_null(strstr(problem.text, "'dide'"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_land_in_their_columns_and_units),
        cmocka_unit_test(case_spacing_and_comments_change_nothing),
        cmocka_unit_test(numbers_out_of_range_are_left_for_the_cluster_to_refuse),
        cmocka_unit_test(what_cannot_be_read_names_its_cause),
        cmocka_unit_test(events_print_with_their_own_field_names),
        cmocka_unit_test(every_row_fits_the_room_for_its_text),
        cmocka_unit_test(times_tell_every_tick_apart),
        cmocka_unit_test(lists_of_kinds_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
