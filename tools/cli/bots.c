/* agro bots: plays a Lua script against a running cluster. */
#include "tools/bots/swarm_play.h"
#include "tools/cli/subcommands.h"

#include <string.h>

static int play(const swarm_config_t *config, bool json)
{
    swarm_t *swarm = NULL;
    int status = swarm_open(config, &swarm);
    if (status != EXIT_SUCCESS)
        return status;
    status = swarm_play(swarm);
    if (status == EXIT_SUCCESS)
        (json ? results_print_json : results_print)(&swarm->results, stdout);
    int closed = swarm_close(swarm);
    return status != EXIT_SUCCESS ? status : closed;
}

int bots_main(int argc, char **argv)
{
    swarm_config_t config = {.seed = 1};
    bool json = false, timed = false;
    const flag_t flags[] = {
        {"count", "N", "how many bots (the script's own number, or 100)", .number = &config.count, .min = 1,
         .max = BOTS_MAX},
        {"seconds", "S", "stop after this much world time (the script's own, or 60)", .given = &timed,
         .duration_us = &config.duration_us},
        {"seed", "N", "of math.random (1); on a stepped cluster, a seed repeats the whole run", .number = &config.seed},
        {"world", "WORLD.ini", "where to find the maps (the cluster's own file, except with --connect)",
         .text = &config.world},
        {"meter", NULL, "receive `meter` events too", .given = &config.meter},
        {"json", NULL, "print the summary as one line of JSON", .given = &json},
        CONNECTION_FLAGS(&config.connection),
        {0},
    };
    const usage_t usage = {
        .name = "bots",
        .operands = "SCRIPT.lua [KEY=VALUE...]",
        .about = "Plays a Lua script with many bots, then removes them and sums up. On a stepped cluster it\n"
                 "drives the clock. Shipped scripts need no path: grinder, party, kiter, mixed, raid.",
        .example = "agro bots party --count 500 --seconds 30",
        .flags = flags,
        .min_operands = 1,
        .max_operands = -1};
    int operands = options_parse(&usage, argc, argv);
    if (timed && config.duration_us <= 0)
        return complain(EXIT_USAGE, "--seconds must be above 0");
    for (int i = 2; i <= operands; i++)
        if (!strchr(argv[i], '='))
            return complain(EXIT_USAGE, "'%s' is not KEY=VALUE; a run takes one script, and options for it", argv[i]);
    config.script = argv[1];
    config.options = (const char *const *)argv + 2;
    config.option_count = (size_t)operands - 1;
    return play(&config, json);
}
