/* Reading scenario files, and judging their expectations. */
#include "common/base/random.h"
#include "tests/support/unit.h"
#include "tools/support/text/scenario.h"

#include <string.h>

static scenario_t parse(const char *text)
{
    scenario_t scenario;
    diagnostics_t report = {.stream = stderr};
    assert_true(scenario_parse("s.agro", text, strlen(text), &report, &scenario));
    return scenario;
}

static void a_file_is_read_however_it_was_saved(void **state)
{
    (void)state;
    scenario_t scenario = parse("\xef\xbb\xbf# A title\r\n\r\n"
                                "SET template.Ogre\tmax_hp = 5 hostile_to=a, b faction= speed=2 # more\r\n"
                                "set template.bare\r\n"
                                "set world spawns=\"My #1.csv\"\r\n"
                                "  0.5\tSpawn 1 ogre 0 0 ; here\r\n"
                                "2 END");
    const char *const wanted[][2] = {{"max_hp", "5"}, {"hostile_to", "a,b"}, {"faction", ""}, {"speed", "2"}};
    assert_int_equal(scenario.settings.count, 6);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        assert_string_equal(scenario.settings.at[i].section, "template.Ogre");
        assert_string_equal(scenario.settings.at[i].key, wanted[i][0]);
        assert_string_equal(scenario.settings.at[i].value, wanted[i][1]);
        assert_int_equal(scenario.settings.at[i].line, 3);
    }
    assert_null(scenario.settings.at[4].key);
    assert_string_equal(scenario.settings.at[5].value, "My #1.csv");
    assert_int_equal(scenario.lines.count, 2);
    assert_int_equal(scenario.lines.at[0].time_us, 500000);
    assert_int_equal(scenario.lines.at[0].number, 6);
    assert_string_equal(scenario.lines.at[0].text, "Spawn 1 ogre 0 0");
    assert_int_equal(scenario.lines.at[1].kind, LINE_END);
    scenario_free(&scenario);
}

static void every_wrong_line_is_reported_with_its_cause(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"\033[1m# A title", "a line starts with `set` or a time"},
        {"set max_hp=5", "`set` lacks its section"},
        {"set world tick", "expected key=value, not 'tick'"},
        {"spawn 1 npc 0 0", "a line starts with `set` or a time"},
        {"5", "nothing follows the time"},
        {"4 end", "the time 4 is earlier than 5"},
        {"-1 end", "the time in seconds must be"},
        {"set world tick=1", "`set` lines must come before"},
        {"5 expct 1 hp=1", "unknown command 'expct'; did you mean 'expect'"},
        {"5 expect 1", "nothing is expected"},
        {"5 expect 1 state=angry", "unknown state 'angry'"},
        {"5 expect 1 targt=2", "unknown key 'targt'; did you mean 'target'"},
        {"5 expect 1 target=2,3", "an id must be"},
        {"5 expect 1 hates=2,", "an id must be"},
        {"5 expect 1 threat.x=2", "an id must be"},
        {"5 expect-event dide", "unknown event 'dide'"},
        {"5 expect-event died reason=dead", "unknown field 'reason'"},
        {"5 expect-event homing reason=lesh", "unknown reason 'lesh'; did you mean 'leash'"},
        {"5 expect-event died count=1 count=2", "count is given twice"},
        {"5 end now", "nothing may follow"},
    };
    char text[1024];
    char *end = text;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        end = stpcpy(stpcpy(end, cases[i][0]), "\n");
    char messages[4096] = "";
    diagnostics_t report = {.stream = fmemopen(messages, sizeof messages, "w")};
    scenario_t scenario;
    assert_false(scenario_parse("s.agro", text, strlen(text), &report, &scenario));
    fclose(report.stream);
    assert_int_equal(report.errors, COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char wanted[128];
        snprintf(wanted, sizeof wanted, "s.agro:%zu: %s", i + 1, cases[i][1]);
        if (!strstr(messages, wanted))
            fail_msg("no \"%s\" in:\n%s", wanted, messages);
    }
}

static size_t failures_of(const char *line, const agro_entity_t *entity)
{
    scenario_t scenario = parse(line);
    diagnostics_t report = {0};
    entity_expectation_check(&scenario.entity_expectations.at[0], entity, &report, (file_line_t){"s.agro", 1});
    scenario_free(&scenario);
    return report.errors;
}

static void each_key_passes_when_right_and_fails_when_wrong(void **state)
{
    (void)state;
    const agro_entry_t *hates[] = {&(agro_entry_t){.id = 102, .threat = 2050}, &(agro_entry_t){.id = 101}};
    const agro_entity_t npc = {.state = AGRO_STATE_COMBAT,
                               .combat = true,
                               .target = 102,
                               .hp = 90,
                               .x = 1710,
                               .y = -5,
                               .hates = hates,
                               .hates_count = 2};
    assert_int_equal(failures_of("0 expect 1 state=Combat combat=yes target=102 hp=90.0 x=17 y=0 z=0 threat.102=20.50 "
                                 "threat.101=0 threat.7=none hates=102, 101 hated_by=none",
                                 &npc),
                     0);
    assert_int_equal(
        failures_of("0 expect 1 state=idle combat=no target=none hp=91 x=16.99 y=0.06 z=1 threat.102=20.51 "
                    "threat.101=none threat.7=0 hates=101,102 hates=102 hated_by=101",
                    &npc),
        13);
    assert_int_equal(failures_of("0 expect 1 state=absent", &npc), 1);
    assert_int_equal(failures_of("0 expect 1 state=absent", NULL), 0);
    assert_int_equal(failures_of("0 expect 1 state=idle target=none x=0", NULL), 3);
}

static void events_are_counted_by_all_the_given_fields(void **state)
{
    (void)state;
    const agro_event_t events[] = {
        {.kind = AGRO_EVENT_TARGET, .id = 1, .target = 5, .reason = AGRO_REASON_FIRST},
        {.kind = AGRO_EVENT_TARGET, .id = 1, .target = 6, .reason = AGRO_REASON_THREAT},
        {.kind = AGRO_EVENT_LISTED, .id = 1, .other = 6, .reason = AGRO_REASON_THREAT},
    };
    scenario_t scenario = parse("0 expect-event target id=1 count=2\n0 expect-event target reason=threat\n"
                                "0 expect-event died count=0\n0 expect-event target count=1\n"
                                "0 expect-event target target=5 reason=threat\n");
    for (size_t i = 0; i < scenario.event_expectations.count; i++) {
        diagnostics_t report = {0};
        event_expectation_t *expectation = &scenario.event_expectations.at[i];
        event_expectation_observe(expectation, &(agro_message_t){.events = events, .event_count = COUNT_OF(events)},
                                  NULL);
        event_expectation_check(expectation, "", NULL, &report, (file_line_t){"s.agro", 1});
        assert_int_equal(report.errors, i >= 3);
    }
    scenario_free(&scenario);
}

static void a_damaged_file_is_either_read_or_reported(void **state)
{
    (void)state;
    static const char sample[] =
        "set template.a max_hp=5 hostile_to=\"a, b\"\n0 spawn 1 a 0 0 z=1\n1 clear instance=2\n"
        "2 expect 1 hates=1,2 threat.2=5 # x\n3 expect-event refused command=heal count=1\n";
    static const char noise[] = " \t\n=,\"#;.-09ae\xff";
    random_t seed = {1};
    for (int round = 0; round < 5000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (int i = 0; i <= round % 4; i++)
            text[random_next(&seed) % (sizeof text - 1)] = noise[random_next(&seed) % (sizeof noise - 1)];
        diagnostics_t report = {0};
        scenario_t scenario;
        bool parsed = scenario_parse("s.agro", text, sizeof text - 1, &report, &scenario);
        assert_int_equal(parsed, report.errors == 0);
        if (parsed)
            scenario_free(&scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_however_it_was_saved),
        cmocka_unit_test(every_wrong_line_is_reported_with_its_cause),
        cmocka_unit_test(each_key_passes_when_right_and_fails_when_wrong),
        cmocka_unit_test(events_are_counted_by_all_the_given_fields),
        cmocka_unit_test(a_damaged_file_is_either_read_or_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
