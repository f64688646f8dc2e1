/* Short names for the protocol's numbers, and the words that stand for them in text. */
#ifndef COMMON_MODEL_VOCABULARY_H
#define COMMON_MODEL_VOCABULARY_H

#include "common/model/command_table.h"
#include "common/model/event_table.h"
#include "proto/agro.pb-c.h"

#include <stdbool.h>

/* clang-format off */
#define STATES(X) X(STATE_IDLE, idle) X(STATE_COMBAT, combat) X(STATE_HOMING, homing) X(STATE_DEAD, dead)
#define RANKS(X) \
    X(RANK_FIXATED, fixated) X(RANK_TAUNTING, taunting) X(RANK_NORMAL, normal) X(RANK_DETAUNTED, detaunted) \
    X(RANK_SUPPRESSED, suppressed)

/* client/lib/agreement.c fails to compile unless agro.proto and agro.h have just these numbers. */
#define AS_OP(NAME, ...) OP_##NAME,
#define AS_OPTION(NAME, ...) OPTION_##NAME,
#define AS_EVENT(NAME, ...) EVENT_##NAME,
#define AS_REASON(NAME, ...) REASON_##NAME,
#define AS_CHOICE(CONSTANT, word) CONSTANT,
typedef enum { OP_NONE, COMMANDS(AS_OP) OP_COUNT } op_t;
typedef enum { OPTION_NONE, OPTIONS(AS_OPTION) OPTION_COUNT } option_t;
typedef enum { EVENT_NONE, EVENTS(AS_EVENT) EVENT_COUNT } event_kind_t;
typedef enum { REASON_NONE, REASONS(AS_REASON) REASON_COUNT } reason_t;
typedef enum { DAMAGE_KINDS(AS_CHOICE) } damage_kind_t;
typedef enum { CONTROLS(AS_CHOICE) CONTROL_COUNT } control_t;
typedef enum { LASTINGS(AS_CHOICE) } lasts_t;
typedef enum { SCOPES(AS_CHOICE) } scope_t;
typedef enum { STATES(AS_CHOICE) } state_t;
typedef enum { RANKS(AS_CHOICE) } rank_t;
/* clang-format on */

_Static_assert(OP_COUNT <= 256 && REASON_COUNT <= 256, "workers keep an op or a reason in a byte");
_Static_assert(EVENT_COUNT < 64, "a set of events is 64 bits");

/* Sets of events. The default set never changes: programs have it compiled in, and journals hold a digest of it. */
#define EVENT_BIT(kind) (UINT64_C(1) << (kind))
#define EVENTS_ALL (EVENT_BIT(EVENT_COUNT) - 2)
#define EVENTS_DEFAULT (EVENT_BIT(EVENT_MOVED) - 2)
#define EVENTS_ON_REQUEST (EVENTS_ALL & ~EVENTS_DEFAULT)

/* They tell of one client's area, and so go to no other. */
#define EVENTS_OF_AREAS (EVENT_BIT(EVENT_ENTERED) | EVENT_BIT(EVENT_LEFT))

/* Those that the tools print unless others are chosen. */
#define EVENTS_PRINTED (0 EVENTS(AS_PRINTED_BIT))
#define AS_PRINTED_BIT(NAME, name, printing, fields) OR_IF_##printing(EVENT_##NAME)
#define OR_IF_PRINTED(kind) | EVENT_BIT(kind)
#define OR_IF_UNPRINTED(kind)

/* Made even while nobody asks, or `agro watch` would find a gap wherever it looked back or the cluster restarted. */
#define EVENTS_ALWAYS_MADE (EVENTS_PRINTED & EVENTS_ON_REQUEST)

enum {
    PROTOCOL_VERSION = 1,
    WORKERS_MAX = 64,
    CLIENTS_MAX = 1024,
    CLIENT_NAME_BYTES = 64,
    BATCH_COMMANDS_MAX = 1000000,
    BATCH_BYTES_MAX = 64 << 20,
    BATCH_NAMES_MAX = 65536,
    QUEUE_COMMANDS_MAX = 4000000,
    QUEUE_BYTES_MAX = 256 << 20,
    QUEUE_BATCHES_MAX = 65536,
    QUESTIONS_MAX = 256,
    DUMP_IDS_MAX = 4096,
    AREA_INSTANCES_MAX = 1024,
    AREAS_MAX = 2 * CLIENTS_MAX, /* some are kept for clients that may come back */
    LEASES_MAX = 4096,
};

/* Such as "source_dead"; "unknown" for a number from a later release. */
const char *reason_name(unsigned reason);
const char *event_name(unsigned kind);
const char *state_name(unsigned state);
const char *rank_name(unsigned rank);
const char *control_name(unsigned control);

/* Whether an event can give it. */
bool reason_is_in_events(unsigned reason);

#endif
