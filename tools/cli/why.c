/* agro why: explains one entity of a running cluster. */
#include "tools/why/why.h"
#include "common/base/number.h"
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"

#include <stdlib.h>

int why_main(int argc, char **argv)
{
    connection_t to = {0};
    const flag_t flags[] = {CONNECTION_FLAGS(&to), {0}};
    const usage_t usage = {
        .name = "why",
        .operands = "ID",
        .about = "Says who holds an entity in combat, and when each link would lapse. For an NPC, also why it has\n"
                 "this target, what each rival needs, and how it stands to its leash. Exits with 1 for an unknown id.",
        .example = "agro why 101",
        .flags = flags,
        .min_operands = 1,
        .max_operands = 1};
    options_parse(&usage, argc, argv);
    uint64_t id = 0;
    if (number_parse_id(argv[1], &id) != NUMBER_OK || id == 0)
        return complain(EXIT_USAGE, "cannot explain '%.80s'; give an id from 1 to 2^64-1", argv[1]);

    agro_config_t config = agro_default_config();
    config.events = 0;
    agro_client_t *client = NULL;
    int status = connection_open(&to, config, &client);
    if (status == EXIT_SUCCESS)
        status = why_print(client, id);
    agro_close(client);
    return status;
}
