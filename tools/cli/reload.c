/* agro reload: applies the world file's templates again, and on request its spawn table. */
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"

#include <stdio.h>

static bool ask_reload(agro_client_t *client, bool spawns, bool dry_run)
{
    const agro_answer_t *answer =
        connection_answer(client, spawns ? agro_reload_spawns(client, dry_run, NULL) : agro_reload(client, NULL));
    if (answer && *answer->detail)
        fprintf(spawns ? stdout : stderr, "%s\n", answer->detail);
    return answer != NULL;
}

int reload_main(int argc, char **argv)
{
    connection_t to = {0};
    bool spawns = false, dry_run = false;
    const flag_t flags[] = {
        {"spawns", NULL, "also add, move and remove NPCs as the spawn table now says, and print that",
         .given = &spawns},
        {"dry-run", NULL, "with --spawns: only print, and change nothing", .given = &dry_run},
        CONNECTION_FLAGS(&to),
        {0},
    };
    const usage_t usage = {.name = "reload",
                           .about = "Has the cluster read its world file again, and apply the templates at one tick.\n"
                                    "If the file is wrong, nothing changes, and this says why and exits with 1.",
                           .example = "agro reload --dir /run/agro",
                           .flags = flags};
    options_parse(&usage, argc, argv);
    if (dry_run && !spawns)
        return complain(EXIT_USAGE, "--dry-run needs --spawns");

    agro_config_t config = agro_default_config();
    config.events = 0;
    agro_client_t *client;
    int status = connection_open(&to, config, &client);
    if (status == EXIT_SUCCESS && !ask_reload(client, spawns, dry_run))
        status = EXIT_FAILURE;
    agro_close(client);
    return status;
}
