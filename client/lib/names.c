/* The words for the protocol's numbers. */
#include "client/agro.h"

#include "common/model/commands.h"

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
    return event_name(kind);
}

const char *agro_reason_name(unsigned reason)
{
    return reason_name(reason);
}

const char *agro_state_name(unsigned state)
{
    return state_name(state);
}

const char *agro_rank_name(unsigned rank)
{
    return rank_name(rank);
}

const char *agro_ability_name(const agro_client_t *client, uint64_t ability)
{
    const agro_world_t *world = agro_world(client);
    return ability < world->ability_count ? world->abilities[ability] : "unknown";
}
