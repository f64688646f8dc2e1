#include "common/model/events.h"

#define DESCRIBE_FIELD(COLUMN, name, SHOWN) {#name, COLUMN_##COLUMN, SHOWN_##SHOWN},
#define DESCRIBE_
#define AS_FIELDS(NAME, name, printing, fields) [EVENT_##NAME] = {EACH(DESCRIBE, fields)},
static const event_field_t fields[EVENT_COUNT][EVENT_FIELDS_MAX + 1] = {EVENTS(AS_FIELDS)};

const event_field_t *event_fields(unsigned kind)
{
    return kind != EVENT_NONE && kind < EVENT_COUNT ? fields[kind] : NULL;
}
