/* The fields of each row of event_table.h, as data. */
#ifndef COMMON_MODEL_EVENTS_H
#define COMMON_MODEL_EVENTS_H

#include "common/model/table.h"
#include "common/model/vocabulary.h"

/* On the wire, SPEED is the high half of a leg's VALUE. */
typedef enum { COLUMN_ID, COLUMN_OTHER, COLUMN_AMOUNT, COLUMN_VALUE, COLUMN_REASON, COLUMN_SPEED } event_column_t;
typedef enum {
    SHOWN_UNSIGNED,
    SHOWN_HUNDREDTHS,
    SHOWN_FLAG,
    SHOWN_REASON,
    SHOWN_OP,
    SHOWN_ABILITY,
    SHOWN_CONTROL,
    SHOWN_SECONDS /* microseconds on the wire */
} event_shown_t;

typedef struct {
    const char *name;
    event_column_t column;
    event_shown_t shown;
} event_field_t;

/* A union is as large as its largest member. */
#define AS_FIELD_COUNT(NAME, name, printing, fields) char of_##name[LIST_LENGTH(fields)];
enum { EVENT_FIELDS_MAX = sizeof(union {EVENTS(AS_FIELD_COUNT)}) };

/* In the order printed, ending with a NULL name. NULL for a kind from a later release. */
const event_field_t *event_fields(unsigned kind);

#endif
