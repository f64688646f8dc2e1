#include "tools/support/text/event_text.h"

#include "common/base/units.h"
#include "common/model/names.h"

#include <string.h>
#include <strings.h>

uint64_t event_value(const agro_event_t *event, event_column_t column)
{
    const uint64_t values[] = {[COLUMN_ID] = event->id,
                               [COLUMN_OTHER] = event->other,
                               [COLUMN_AMOUNT] = (uint64_t)event->amount,
                               [COLUMN_VALUE] = (uint64_t)event->value,
                               [COLUMN_REASON] = event->reason,
                               [COLUMN_SPEED] = event->speed};
    return values[column];
}

agro_event_kind_t event_find(const char *name, problem_t *problem)
{
    const char *names[EVENT_COUNT] = {0};
    for (unsigned kind = EVENT_NONE + 1; kind < EVENT_COUNT; kind++)
        names[kind - 1] = agro_event_name(kind);
    int index = word_index(name, names);
    if (index < 0)
        problem_unknown(problem, "event", name, names);
    return (agro_event_kind_t)(index + 1);
}

agro_event_kind_t event_named(const char *name)
{
    problem_t unwanted;
    return event_find(name, &unwanted);
}

bool events_parse(const char *list, uint64_t *kinds, problem_t *problem)
{
    *kinds = 0;
    do {
        char name[64];
        size_t length = strcspn(list, ",");
        snprintf(name, sizeof name, "%.*s", (int)MIN(length, sizeof name - 1), list);
        list += length;
        if (strcasecmp(name, "default") == 0)
            *kinds |= EVENTS_PRINTED;
        else if (strcasecmp(name, "all") == 0)
            *kinds |= EVENTS_ALL;
        else
            *kinds |= EVENT_BIT(event_find(name, problem));
    } while (*list++ && !(*kinds & EVENT_BIT(EVENT_NONE)));
    return !(*kinds & EVENT_BIT(EVENT_NONE));
}

const char *time_format(uint64_t tick, uint64_t tick_us, char text[TIME_TEXT_BYTES])
{
    int decimals = 6;
    for (; decimals > 2 && tick_us % 10 == 0; decimals--)
        tick_us /= 10;
    return number_print_padded(text, (int64_t)(tick * tick_us), decimals);
}

/* printf would take most of the time of a long replay. */
static const char *unsigned_text(char text[NUMBER_TEXT_BYTES], uint64_t value)
{
    char *at = text + NUMBER_TEXT_BYTES;
    *--at = '\0';
    do
        *--at = (char)('0' + value % 10);
    while (value /= 10);
    return at;
}

const char *event_ability_name(const agro_world_t *world, uint64_t ability)
{
    bool is_known = world && ability < world->ability_count && strlen(world->abilities[ability]) < NAME_BYTES;
    return is_known ? world->abilities[ability] : "unknown";
}

static const char *value_text(char text[NUMBER_TEXT_BYTES], const agro_world_t *world, event_shown_t shown,
                              uint64_t value)
{
    switch (shown) {
    case SHOWN_HUNDREDTHS:
        return number_print(text, (int64_t)value, 2);
    case SHOWN_FLAG:
        return value ? "true" : "false";
    case SHOWN_REASON:
        return agro_reason_name((unsigned)value);
    case SHOWN_OP:
        return agro_op_name((unsigned)value);
    case SHOWN_ABILITY:
        return event_ability_name(world, value);
    case SHOWN_CONTROL:
        return control_name((unsigned)value);
    case SHOWN_SECONDS:
        return number_print(text, (int64_t)value, 6);
    case SHOWN_UNSIGNED:
        break;
    }
    return unsigned_text(text, value);
}

size_t event_format(const agro_event_t *event, const agro_world_t *world, char text[EVENT_TEXT_BYTES])
{
    char *end = stpcpy(text, agro_event_name(event->kind));
    for (const event_field_t *field = event_fields(event->kind); field && field->name; field++) {
        char number[NUMBER_TEXT_BYTES];
        *end++ = ' ';
        end = stpcpy(end, field->name);
        *end++ = '=';
        end = stpcpy(end, value_text(number, world, field->shown, event_value(event, field->column)));
    }
    return (size_t)(end - text);
}

void events_print_some(FILE *out, const agro_message_t *tick, const agro_world_t *world, event_filter_t filter)
{
    char line[TIME_TEXT_BYTES + EVENT_TEXT_BYTES];
    size_t start = strlen(time_format(tick->tick, world->tick_us, line));
    line[start++] = ' ';
    for (size_t i = 0; i < tick->event_count; i++) {
        const agro_event_t *event = &tick->events[i];
        if (!event_fields(event->kind) || !(filter.kinds & EVENT_BIT(event->kind)) ||
            (filter.id && filter.id != event->id))
            continue;
        size_t length = start + event_format(event, world, line + start);
        line[length++] = '\n';
        fwrite(line, 1, length, out);
    }
}
