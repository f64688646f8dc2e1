/* agro web: serves the live map of a running cluster. */
#include "common/base/log.h"
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"
#include "tools/web/server.h"

enum { PORT_DEFAULT = 7780, PORT_MAX = 65535 };

int web_main(int argc, char **argv)
{
    server_config_t config = {.address = "127.0.0.1", .port = PORT_DEFAULT};
    bool log_json = false;
    const flag_t flags[] = {
        DIR_FLAG(&config.dir),
        {"port", "N", "the port to listen on; 0 for any that is free (7780)", .number = &config.port, .max = PORT_MAX},
        {"bind", "ADDRESS", "the address to listen on; there is no login (127.0.0.1)", .text = &config.address},
        {"allow-host", "NAMES", "a comma list of further names that requests may be for",
         .text = &config.allowed_hosts},
        {"log-json", NULL, "log one JSON object a line", .given = &log_json},
        {0},
    };
    const usage_t usage = {.name = "web",
                           .about = "Serves a live map of a cluster, /metrics and /healthz, until it is interrupted.\n"
                                    "It changes nothing, and outlasts restarts of the cluster.",
                           .example = "agro web --port 8080",
                           .flags = flags};
    options_parse(&usage, argc, argv);
    log_open("web", log_json, LOG_INFO);
    return server_run(&config);
}
