/* agro reload: applies the world file's templates again. */
#include "tools/cli/one_request.h"
#include "tools/cli/subcommands.h"

static bool ask_reload(agro_client_t *client, int64_t unused)
{
    (void)unused;
    return connection_answer(client, agro_reload(client, NULL)) != NULL;
}

int reload_main(int argc, char **argv)
{
    const usage_t usage = {.name = "reload",
                           .about = "Has the cluster read its world file again, and apply the templates at one tick.\n"
                                    "If the file is wrong, nothing changes, and this says why and exits with 1.",
                           .example = "agro reload --dir /run/agro"};
    return one_request_run((one_request_t){usage, 0, ask_reload}, argc, argv);
}
