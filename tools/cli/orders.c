/* agro step, resize and reload: one order to the cluster each, silent when it is done. */
#include "common/base/units.h"
#include "common/model/vocabulary.h"
#include "tools/support/connection.h"
#include "tools/support/subcommands.h"
#include "tools/support/text/words.h"

#include <stdlib.h>

typedef struct {
    usage_t usage;
    int64_t max; /* of its one operand, which is 1 if left out */
    bool (*give)(agro_client_t *client, int64_t operand);
} order_t;

static int order_main(order_t order, int argc, char **argv)
{
    connection_t to = {0};
    const flag_t flags[] = {CONNECTION_FLAGS(&to), {0}};
    order.usage.flags = flags;
    int64_t operand = 1;
    problem_t problem;
    if (options_parse(&order.usage, argc, argv) > 0 &&
        !word_to_number(argv[1], "the count", &(number_format_t){0, 1, order.max, ROUND_NEVER}, &operand, &problem))
        return complain(EXIT_USAGE, "%s", problem.text);

    agro_config_t config = agro_default_config();
    config.events = 0;
    agro_client_t *client;
    int status = connection_open(&to, config, &client);
    if (status == EXIT_SUCCESS && !order.give(client, operand))
        status = EXIT_FAILURE;
    agro_close(client);
    return status;
}

static bool give_step(agro_client_t *client, int64_t ticks)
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

static bool give_resize(agro_client_t *client, int64_t workers)
{
    return connection_answer(client, agro_resize(client, (uint32_t)workers, NULL)) != NULL;
}

static bool give_reload(agro_client_t *client, int64_t unused)
{
    (void)unused;
    return connection_answer(client, agro_reload(client, NULL)) != NULL;
}

int step_main(int argc, char **argv)
{
    const usage_t usage = {
        .name = "step",
        .operands = "[TICKS]",
        .about = "Runs that many ticks, or one, on a cluster started with --stepped. Returns once they have committed.",
        .example = "agro step 20",
        .max_operands = 1};
    return order_main((order_t){usage, TICK_LIMIT, give_step}, argc, argv);
}

int resize_main(int argc, char **argv)
{
    const usage_t usage = {
        .name = "resize",
        .operands = "WORKERS",
        .about = "Changes the number of zone workers, 1 to 64, while the world runs on. No result changes.",
        .example = "agro resize 8",
        .min_operands = 1,
        .max_operands = 1};
    return order_main((order_t){usage, WORKERS_MAX, give_resize}, argc, argv);
}

int reload_main(int argc, char **argv)
{
    const usage_t usage = {.name = "reload",
                           .about = "Has the cluster read its world file again, and apply the templates at one tick.\n"
                                    "If the file is wrong, nothing changes, and this says why and exits with 1.",
                           .example = "agro reload --dir /run/agro"};
    return order_main((order_t){usage, 0, give_reload}, argc, argv);
}
