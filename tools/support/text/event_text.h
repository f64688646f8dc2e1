/* Events as text, such as `2.00 target id=1 target=102 reason=threat`. Their fields come from
 * common/model/event_table.h. */
#ifndef TOOLS_SUPPORT_TEXT_EVENT_TEXT_H
#define TOOLS_SUPPORT_TEXT_EVENT_TEXT_H

#include "client/agro.h"
#include "common/model/events.h"
#include "tools/support/text/words.h"

#include <stdio.h>

enum { EVENT_TEXT_BYTES = 256, TIME_TEXT_BYTES = 32 };

/* Signed values are in two's complement. */
uint64_t event_value(const agro_event_t *event, event_column_t column);

/* AGRO_EVENT_NONE if there is no such kind. */
agro_event_kind_t event_named(const char *name);

/* The same, with the problem. */
agro_event_kind_t event_find(const char *name, problem_t *problem);

/* A comma list of kinds, `default` and `all`, as a bit per kind. */
bool events_parse(const char *list, uint64_t *kinds, problem_t *problem);

/* A tick's time in seconds, with two decimals, or as many more as the tick's length needs. */
const char *time_format(uint64_t tick, uint64_t tick_us, char text[TIME_TEXT_BYTES]);

/* As agro_ability_name. `world` may be NULL. */
const char *event_ability_name(const agro_world_t *world, uint64_t ability);

/* "NAME key=value...", for a kind that event_fields knows. Returns its length. */
size_t event_format(const agro_event_t *event, const agro_world_t *world, char text[EVENT_TEXT_BYTES]);

/* Which events to print. */
typedef struct {
    uint64_t kinds; /* a bit for each */
    uint64_t id;    /* 0 for everyone's */
} event_filter_t;

/* A line for each event of an AGRO_MESSAGE_TICK that passes the filter. */
void events_print_some(FILE *out, const agro_message_t *tick, const agro_world_t *world, event_filter_t filter);

#endif
