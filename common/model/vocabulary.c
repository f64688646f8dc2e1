#include "common/model/vocabulary.h"

#include "common/base/units.h"
#include "common/model/table.h"

#define AS_NAME(NAME, name, ...) #name,
#define NAME_IN(names, number) ((number) < COUNT_OF(names) ? (names)[number] : "unknown")

const char *reason_name(unsigned reason)
{
    static const char *const names[] = {"none", REASONS(AS_NAME)};
    return NAME_IN(names, reason);
}

const char *event_name(unsigned kind)
{
    static const char *const names[] = {"none", EVENTS(AS_NAME)};
    return NAME_IN(names, kind);
}

const char *state_name(unsigned state)
{
    static const char *const names[] = {STATES(TABLE_WORD)};
    return NAME_IN(names, state);
}

const char *rank_name(unsigned rank)
{
    static const char *const names[] = {RANKS(TABLE_WORD)};
    return NAME_IN(names, rank);
}

const char *control_name(unsigned control)
{
    static const char *const names[] = {CONTROLS(TABLE_WORD)};
    return NAME_IN(names, control);
}

#define AS_PLACE(NAME, name, place) place,

bool reason_is_in_events(unsigned reason)
{
    static const enum { NOWHERE, IN_EVENTS, IN_REPLIES } places[] = {NOWHERE, REASONS(AS_PLACE)};
    return reason < REASON_COUNT && places[reason] == IN_EVENTS;
}
