/* The words for the protocol's numbers, and the proof that agro.h has the same numbers. */
#include "client/agro.h"

#include "common/model/commands.h"

#include <assert.h>

#define SAME(name) static_assert((int)AGRO_##name == (int)(name), "agro.h and the protocol differ on " #name);
#define SAME_OP(name) SAME(OP_##name)
#define SAME_OPTION(name) SAME(OPTION_##name)
#define SAME_EVENT(name) SAME(EVENT_##name)
#define SAME_REASON(name) SAME(REASON_##name)
/* clang-format off */
OPS(SAME_OP)
OPTIONS(SAME_OPTION)
EVENTS(SAME_EVENT)
REASONS(SAME_REASON)
SAME(EVENTS_DEFAULT)
SAME(BATCH_COMMANDS_MAX)
SAME(DUMP_IDS_MAX)
static_assert(sizeof(agro_reason_t) == sizeof(uint32_t), "C++ programs take every enum for 32 bits");
static_assert(sizeof(agro_event_t) == 40 && sizeof(agro_error_t) == 512, "compiled programs rely on these layouts");
/* clang-format on */

static const char *const event_names[EVENT_COUNT] = {
    [EVENT_NONE] = "none",       [EVENT_SPAWNED] = "spawned", [EVENT_DESPAWNED] = "despawned",
    [EVENT_REVIVED] = "revived", [EVENT_DAMAGED] = "damaged", [EVENT_HEALED] = "healed",
    [EVENT_LISTED] = "listed",   [EVENT_DROPPED] = "dropped", [EVENT_TARGET] = "target",
    [EVENT_COMBAT] = "combat",   [EVENT_HOMING] = "homing",   [EVENT_HOME] = "home",
    [EVENT_DIED] = "died",       [EVENT_CREDIT] = "credit",   [EVENT_COOLDOWN_READY] = "cooldown_ready",
    [EVENT_NOTICED] = "noticed", [EVENT_REFUSED] = "refused", [EVENT_MOVED] = "moved",
    [EVENT_METER] = "meter",
};
static const char *const state_names[] = {"idle", "combat", "homing", "dead"};
static const char *const rank_names[] = {"fixated", "taunting", "normal", "detaunted", "suppressed"};

#define NAME_IN(names, number) ((number) < COUNT_OF(names) ? (names)[number] : "unknown")

const char *agro_version(void)
{
    return AGRO_VERSION;
}

const char *agro_op_name(unsigned op)
{
    const command_spec_t *spec = command_spec(op);
    return spec ? spec->name : "unknown";
}

const char *agro_event_name(unsigned kind)
{
    return NAME_IN(event_names, kind);
}

const char *agro_reason_name(unsigned reason)
{
    return reason_name(reason);
}

const char *agro_state_name(unsigned state)
{
    return NAME_IN(state_names, state);
}

const char *agro_rank_name(unsigned rank)
{
    return NAME_IN(rank_names, rank);
}
