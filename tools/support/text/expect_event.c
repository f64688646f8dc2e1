/* `expect-event NAME key=value... [count=N]`. */
#include "tools/support/text/expectation.h"

#include "common/base/nearest.h"
#include "tools/support/text/command_text.h"

#include <inttypes.h>
#include <string.h>

static bool read_reason(const char *word, uint64_t *value, problem_t *problem)
{
    const char *names[REASON_COUNT] = {0};
    reason_t reasons[REASON_COUNT] = {0};
    size_t count = 0;
    for (unsigned reason = 0; reason < REASON_COUNT; reason++) {
        if (!reason_is_in_events(reason))
            continue;
        names[count] = reason_name(reason);
        reasons[count++] = (reason_t)reason;
    }
    int index = word_index(word, names);
    *value = index >= 0 ? reasons[index] : REASON_NONE;
    return index >= 0 || problem_unknown(problem, "reason", word, names);
}

static bool read_value(const event_field_t *field, const char *word, uint64_t *value, problem_t *problem)
{
    static const number_format_t hundredths = {2, -INT64_MAX, INT64_MAX, ROUND_NEVER};
    static const number_format_t seconds = {6, 0, INT64_MAX, ROUND_NEVER};
    static const char *const controls[] = {CONTROLS(TABLE_WORD) NULL};
    int64_t number = 0;
    bool flag = false;
    bool read = false;
    switch (field->shown) {
    case SHOWN_UNSIGNED:
        return word_to_id(word, field->name, value, problem);
    case SHOWN_REASON:
        return read_reason(word, value, problem);
    case SHOWN_OP:
        *value = command_find(word, problem);
        return *value != OP_NONE;
    case SHOWN_ABILITY: /* read_pair keeps its name */
        break;
    case SHOWN_CONTROL:
        number = word_index(word, controls);
        *value = (uint64_t)number;
        return number >= 0 || problem_unknown(problem, field->name, word, controls);
    case SHOWN_HUNDREDTHS:
    case SHOWN_SECONDS:
        read =
            word_to_number(word, field->name, field->shown == SHOWN_SECONDS ? &seconds : &hundredths, &number, problem);
        *value = (uint64_t)number;
        break;
    case SHOWN_FLAG:
        read = word_to_flag(word, field->name, &flag, problem);
        *value = flag;
        break;
    }
    return read;
}

static bool read_pair(char *word, event_expectation_t *expectation, problem_t *problem)
{
    static const number_format_t count = {0, 0, INT64_MAX, ROUND_NEVER};
    const event_field_t *fields = event_fields(expectation->kind);
    const char *value = word_value(word, problem);
    if (!value)
        return false;
    const char *names[EVENT_FIELDS_MAX + 2] = {0};
    int field_count = 0;
    for (; fields[field_count].name; field_count++)
        names[field_count] = fields[field_count].name;
    names[field_count] = "count";

    int index = word_index(word, names);
    if (index < 0)
        return problem_unknown(problem, "field", word, names);
    if (expectation->given >> index & 1)
        return problem_set(problem, "%s is given twice", names[index]);
    expectation->given |= 1U << index;
    if (index < field_count && fields[index].shown == SHOWN_ABILITY)
        return name_fold(value, expectation->ability) || problem_set(problem, "'%.80s' cannot name an ability", value);
    return index == field_count ? word_to_number(value, "count", &count, &expectation->count, problem)
                                : read_value(&fields[index], value, &expectation->values[index], problem);
}

bool event_expectation_parse(char *words, event_expectation_t *expectation, problem_t *problem)
{
    const char *name = word_next(&words);
    if (!name)
        return problem_set(problem, "no event is named; write expect-event NAME key=value... [count=N]");
    *expectation = (event_expectation_t){.kind = event_find(name, problem), .count = -1};
    if (expectation->kind == AGRO_EVENT_NONE)
        return false;
    for (char *word; (word = word_next(&words));)
        if (!read_pair(word, expectation, problem))
            return false;
    return true;
}

static bool matches(const event_expectation_t *expectation, const agro_event_t *event, const agro_world_t *world)
{
    if (event->kind != expectation->kind)
        return false;
    const event_field_t *fields = event_fields(event->kind);
    for (unsigned i = 0; fields[i].name; i++) {
        uint64_t value = event_value(event, fields[i].column);
        bool is_same = fields[i].shown == SHOWN_ABILITY
                           ? strcmp(event_ability_name(world, value), expectation->ability) == 0
                           : value == expectation->values[i];
        if ((expectation->given >> i & 1) && !is_same)
            return false;
    }
    return true;
}

void event_expectation_observe(event_expectation_t *expectation, const agro_message_t *tick, const agro_world_t *world)
{
    for (size_t i = 0; i < tick->event_count; i++)
        expectation->seen += matches(expectation, &tick->events[i], world);
}

/* A misspelt one would pass any count=0. */
static bool check_ability(const char *ability, const agro_world_t *world, diagnostics_t *report, file_line_t place)
{
    nearest_t nearest = {.word = ability};
    for (size_t i = 0; i < world->ability_count; i++) {
        if (strcmp(world->abilities[i], ability) == 0)
            return true;
        nearest_offer(&nearest, world->abilities[i]);
    }
    char suggestion[SUGGESTION_BYTES];
    diagnostics_error(report, place, "unknown ability '%s'%s", ability, name_suggest(suggestion, &nearest));
    return false;
}

void event_expectation_check(const event_expectation_t *expectation, const char *text, const agro_world_t *world,
                             diagnostics_t *report, file_line_t place)
{
    if (*expectation->ability && !check_ability(expectation->ability, world, report, place))
        return;
    if (expectation->count < 0 && expectation->seen == 0)
        diagnostics_error(report, place, "%.400s: wanted at least 1, found 0", text);
    if (expectation->count >= 0 && expectation->seen != expectation->count)
        diagnostics_error(report, place, "%.400s: wanted %" PRId64 ", found %" PRId64, text, expectation->count,
                          expectation->seen);
}
