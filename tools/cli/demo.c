/* agro demo: a private cluster on the demo world, with bots, from start to stop. */
#include "tools/bots/swarm_play.h"
#include "tools/cli/stats_table.h"
#include "tools/cli/subcommands.h"
#include "tools/support/private_cluster.h"
#include "tools/support/shipped.h"

enum { DEMO_WORKERS = 2, DEMO_BOTS = 120, DEMO_SECONDS = 10 };

static int play(swarm_config_t *config, private_cluster_t *cluster)
{
    config->connection.dir = cluster->dir;
    swarm_t *swarm = NULL;
    int status = swarm_open(config, &swarm);
    if (status != EXIT_SUCCESS)
        return status;
    printf("A coordinator and %d zone workers are running a valley of wolves, bandits and giants.\n"
           "%u bots will fight there for %g s; `agro demo --seconds 600` leaves time to look around.\n"
           "Meanwhile, in another terminal:\n\n"
           "    agro web --dir %s      # the live map\n"
           "    agro watch --dir %s    # every event\n\n",
           DEMO_WORKERS, swarm->results.bots, (double)config->duration_us / (double)SECOND_US, cluster->dir,
           cluster->dir);
    fflush(stdout);
    status = swarm_play(swarm);
    if (status == EXIT_SUCCESS) {
        results_print(&swarm->results, stdout);
        puts("\nThe cluster, as `agro stats` shows it:\n");
        status = stats_table_show(cluster->dir, STATS_OF_LEADER_OR_STANDBY, "");
    }
    int closed = swarm_close(swarm);
    return status != EXIT_SUCCESS ? status : closed;
}

int demo_main(int argc, char **argv)
{
    swarm_config_t config = {.count = DEMO_BOTS, .duration_us = DEMO_SECONDS * SECOND_US, .seed = 1};
    const flag_t flags[] = {
        {"seconds", "S", "how long the bots play (10)", .duration_us = &config.duration_us},
        {0},
    };
    const usage_t usage = {.name = "demo",
                           .about =
                               "Starts a cluster on a small world, lets bots fight in it, shows the stats and stops.",
                           .example = "agro demo --seconds 120",
                           .flags = flags};
    options_parse(&usage, argc, argv);
    if (config.duration_us <= 0)
        return complain(EXIT_USAGE, "--seconds must be above 0");
    char world[PATH_MAX], script[PATH_MAX];
    if (!shipped_require("demo/world.ini", world) || !shipped_require("bots/mixed.lua", script))
        return EXIT_FAILURE;
    config.script = script;
    private_cluster_t cluster;
    int status = private_cluster_start(&(private_cluster_config_t){.world = world, .workers = DEMO_WORKERS}, &cluster);
    if (status != EXIT_SUCCESS)
        return status;
    status = play(&config, &cluster);
    int stopped = private_cluster_stop(&cluster);
    return status != EXIT_SUCCESS ? status : stopped;
}
