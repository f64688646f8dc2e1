/* Compiles only if the tables in common/model, agro.h and agro.proto have the same constants with the same numbers.
 *
 * "... undeclared": a table has a row that agro.h (AGRO_...) or agro.proto (AGRO__...) lacks.
 * "enumeration value ... not handled in switch": one of those has a constant that its table lacks. */
#include "client/agro.h"

#include "common/model/table.h"
#include "common/model/vocabulary.h"

#include <assert.h>
#include <limits.h>

#pragma GCC diagnostic error "-Wswitch"

/* clang-format off */
#define SAME(PROTO_ENUM, CONSTANT) \
    static_assert((int)AGRO_##CONSTANT == (int)(CONSTANT), \
                  "the number of " #CONSTANT " in agro.h is not that of its row in common/model"); \
    static_assert((int)AGRO__##PROTO_ENUM##__##CONSTANT == (int)(CONSTANT), \
                  "the number of " #CONSTANT " in agro.proto is not that of its row in common/model");

/* protobuf-c ends each enum with INT_MAX. */
#define NO_MORE_THAN(count, name, ProtoEnum) \
    __attribute__((unused)) static void each_##name##_needs_a_row_in_common_model(agro_##name##_t in_header, \
                                                                                  Agro__##ProtoEnum in_proto) \
    { \
        switch (in_header) { case 0 ... (count) - 1: break; } \
        switch (in_proto) { case 0 ... (count) - 1: case INT_MAX: break; } \
    }

#define SAME_OP(NAME, ...) SAME(OP, OP_##NAME)
COMMANDS(SAME_OP)
NO_MORE_THAN(OP_COUNT, op, Op)

#define SAME_OPTION(NAME, ...) SAME(OPTION, OPTION_##NAME)
OPTIONS(SAME_OPTION)
NO_MORE_THAN(OPTION_COUNT, option, Option)

#define SAME_EVENT(NAME, ...) SAME(EVENT_KIND, EVENT_##NAME)
EVENTS(SAME_EVENT)
NO_MORE_THAN(EVENT_COUNT, event_kind, EventKind)

#define SAME_REASON(NAME, ...) SAME(REASON, REASON_##NAME)
REASONS(SAME_REASON)
NO_MORE_THAN(REASON_COUNT, reason, Reason)

#define SAME_DAMAGE_KIND(CONSTANT, word) SAME(DAMAGE_KIND, CONSTANT)
DAMAGE_KINDS(SAME_DAMAGE_KIND)
NO_MORE_THAN(TABLE_ROWS(DAMAGE_KINDS), damage_kind, DamageKind)

#define SAME_CONTROL(CONSTANT, word) SAME(CONTROL, CONSTANT)
CONTROLS(SAME_CONTROL)
NO_MORE_THAN(TABLE_ROWS(CONTROLS), control, Control)

#define SAME_LASTS(CONSTANT, word) SAME(LASTS, CONSTANT)
LASTINGS(SAME_LASTS)
NO_MORE_THAN(TABLE_ROWS(LASTINGS), lasts, Lasts)

#define SAME_SCOPE(CONSTANT, word) SAME(SCOPE, CONSTANT)
SCOPES(SAME_SCOPE)
NO_MORE_THAN(TABLE_ROWS(SCOPES), scope, Scope)

#define SAME_STATE(CONSTANT, word) SAME(STATE, CONSTANT)
STATES(SAME_STATE)
NO_MORE_THAN(TABLE_ROWS(STATES), state, State)

#define SAME_RANK(CONSTANT, word) SAME(RANK, CONSTANT)
RANKS(SAME_RANK)
NO_MORE_THAN(TABLE_ROWS(RANKS), rank, Rank)

/* agro_event_t has each field of an event under its name, in its column. The `command` of REFUSED is `op` there. */
#define command op
#define MEMBER_ID id
#define MEMBER_OTHER other
#define MEMBER_AMOUNT amount
#define MEMBER_VALUE value
#define MEMBER_REASON reason
#define MEMBER_SPEED reserved
#define SAME_PLACE_FIELD(COLUMN, name, SHOWN) \
    static_assert(offsetof(agro_event_t, name) == offsetof(agro_event_t, MEMBER_##COLUMN), \
                  "agro_event_t and the table of events have " #name " in different columns");
#define SAME_PLACE_
#define SAME_FIELDS(NAME, name, printing, fields) EACH(SAME_PLACE, fields)
EVENTS(SAME_FIELDS)
#undef command
/* clang-format on */

static_assert(AGRO_EVENTS_DEFAULT == EVENTS_DEFAULT && EVENTS_DEFAULT == 0x1fffe, "the default events never change");
static_assert(AGRO_BATCH_COMMANDS_MAX == BATCH_COMMANDS_MAX && AGRO_DUMP_IDS_MAX == DUMP_IDS_MAX &&
                  AGRO_AREA_INSTANCES_MAX == AREA_INSTANCES_MAX,
              "agro.h and common/model differ on a limit");
static_assert(sizeof(agro_reason_t) == sizeof(uint32_t), "C++ programs take every enum for 32 bits");
static_assert(sizeof(agro_event_t) == 40 && sizeof(agro_error_t) == 512, "compiled programs rely on these layouts");
