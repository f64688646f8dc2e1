#include "tools/support/text/scenario.h"

#include <string.h>
#include <strings.h>

typedef struct {
    scenario_t *scenario;
    bool timed; /* a line with a time has been met */
    int64_t time_us;
    VEC(char) copy; /* of a line, for parsers that cut it up */
} reader_t;

static bool read_settings(reader_t *reader, char *words, problem_t *problem)
{
    scenario_t *scenario = reader->scenario;
    if (reader->timed)
        return problem_set(problem, "`set` lines must come before all lines with a time");
    override_t setting = {.file = scenario->name, .line = scenario->file.line, .section = word_next(&words)};
    if (!setting.section || strchr(setting.section, '='))
        return problem_set(
            problem,
            "`set` lacks its section; write set world|template.NAME|ability.NAME|route.NAME|map.NAME key=value...");
    char *word = word_next(&words);
    do {
        setting.key = word;
        setting.value = word ? word_value(word, problem) : NULL;
        if (word && !setting.value)
            return false;
        if (scenario->settings.count == SCENARIO_SETTINGS_MAX)
            return problem_set(problem, "more than %d settings; move them to a file for --world",
                               SCENARIO_SETTINGS_MAX);
        *VEC_ADD(&scenario->settings) = setting;
    } while ((word = word_next(&words)));
    return true;
}

static bool read_time(reader_t *reader, const char *word, problem_t *problem)
{
    static const number_format_t seconds = {6, 0, DURATION_MAX_US, ROUND_UP};
    int64_t before_us = reader->time_us;
    if (!strchr("0123456789+-.", word[0]))
        return problem_set(problem, "a line starts with `set` or a time in seconds, not '%.60s'", word);
    if (!word_to_number(word, "the time in seconds", &seconds, &reader->time_us, problem))
        return false;
    reader->timed = true;
    char before[NUMBER_TEXT_BYTES];
    return reader->time_us >= before_us ||
           problem_set(problem, "the time %.60s is earlier than %s above; times never decrease", word,
                       number_print(before, before_us, seconds.decimals));
}

static char *copy_of(reader_t *reader, const char *text)
{
    size_t bytes = strlen(text) + 1;
    VEC_RESERVE(&reader->copy, bytes);
    return memcpy(reader->copy.at, text, bytes);
}

static bool reject_verb(const char *word, const char *const *verbs, problem_t *problem)
{
    const char *names[OP_COUNT + LINE_END] = {0};
    size_t count = 0;
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++)
        names[count++] = agro_op_name(op);
    while (*verbs)
        names[count++] = *verbs++;
    if (strcasecmp(word, "set") == 0)
        return problem_set(problem, "`set` takes no time, and comes before all lines with one");
    return problem_unknown(problem, "command", word, names);
}

static bool read_action(reader_t *reader, scenario_line_t *line, problem_t *problem)
{
    static const char *const verbs[] = {"expect", "expect-event", "end", NULL}; /* from LINE_EXPECT on */
    scenario_t *scenario = reader->scenario;
    char *words = copy_of(reader, line->text);
    const char *verb = word_next(&words);
    if (!verb)
        return problem_set(problem, "nothing follows the time; write a command, expect, expect-event or end");
    line->kind = (line_kind_t)(LINE_EXPECT + word_index(verb, verbs));
    text_command_t command;
    switch (line->kind) {
    case LINE_EXPECT:
        line->index = scenario->entity_expectations.count;
        return entity_expectation_parse(words, VEC_ADD(&scenario->entity_expectations), problem);
    case LINE_EXPECT_EVENT:
        line->index = scenario->event_expectations.count;
        return event_expectation_parse(words, VEC_ADD(&scenario->event_expectations), problem);
    case LINE_END:
        return !word_next(&words) || problem_set(problem, "nothing may follow `end` on its line");
    case LINE_COMMAND:
        break;
    }
    if (command_named(verb) == OP_NONE)
        return reject_verb(verb, verbs, problem);
    return command_parse(copy_of(reader, line->text), &command, problem);
}

static bool read_line(reader_t *reader, char *words, problem_t *problem)
{
    const char *first = word_next(&words);
    if (!first)
        return true;
    if (strcasecmp(first, "set") == 0)
        return read_settings(reader, words, problem);
    if (!read_time(reader, first, problem))
        return false;
    scenario_line_t line = {.time_us = reader->time_us, .number = reader->scenario->file.line, .text = words};
    if (!read_action(reader, &line, problem))
        return false;
    *VEC_ADD(&reader->scenario->lines) = line;
    return true;
}

static bool read_lines(scenario_t *scenario, diagnostics_t *report)
{
    reader_t reader = {.scenario = scenario};
    size_t errors_before = report->errors;
    problem_t problem;
    for (char *line; (line = textfile_next_line(&scenario->file));)
        if (!read_line(&reader, words_tidy(line), &problem))
            diagnostics_error(report, (file_line_t){scenario->name, scenario->file.line}, "%s", problem.text);
    VEC_FREE(&reader.copy);
    if (report->errors == errors_before && scenario->lines.count == 0)
        diagnostics_error(report, (file_line_t){scenario->name, 0},
                          "nothing to run; a scenario needs a line with a time, such as `1 end`");
    if (report->errors == errors_before)
        return true;
    scenario_free(scenario);
    return false;
}

bool scenario_read(const char *path, diagnostics_t *report, scenario_t *scenario)
{
    *scenario = (scenario_t){.name = path};
    return textfile_read(path, SCENARIO_BYTES_MAX, report, &scenario->file) && read_lines(scenario, report);
}

bool scenario_parse(const char *name, const void *bytes, size_t byte_count, diagnostics_t *report, scenario_t *scenario)
{
    *scenario = (scenario_t){.name = name};
    return textfile_decode(name, bytes, byte_count, report, &scenario->file) && read_lines(scenario, report);
}

void scenario_free(scenario_t *scenario)
{
    for (size_t i = 0; i < scenario->entity_expectations.count; i++)
        entity_expectation_free(&scenario->entity_expectations.at[i]);
    VEC_FREE(&scenario->entity_expectations);
    VEC_FREE(&scenario->event_expectations);
    VEC_FREE(&scenario->lines);
    VEC_FREE(&scenario->settings);
    textfile_free(&scenario->file);
}
