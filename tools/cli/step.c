/* agro step: runs ticks on a stepped cluster. */
#include "common/base/units.h"
#include "tools/cli/one_request.h"
#include "tools/cli/subcommands.h"

static bool ask_step(agro_client_t *client, int64_t ticks)
{
    uint64_t end = agro_world(client)->next_tick + (uint64_t)ticks;
    if (!connection_ack(client, agro_step_until(client, end, NULL)))
        return false;
    while (agro_world(client)->next_tick < end) {
        const agro_message_t *message = connection_next(client);
        if (message && message->type == AGRO_MESSAGE_NEW_WORLD)
            complain(EXIT_FAILURE, "the cluster came back with a new world before the step was over");
        if (!message || message->type == AGRO_MESSAGE_NEW_WORLD)
            return false;
    }
    return true;
}

int step_main(int argc, char **argv)
{
    const usage_t usage = {
        .name = "step",
        .operands = "[TICKS]",
        .about = "Runs that many ticks, or one, on a cluster started with --stepped. Returns once they have committed.",
        .example = "agro step 20",
        .max_operands = 1};
    return one_request_run((one_request_t){usage, TICK_LIMIT, ask_step}, argc, argv);
}
