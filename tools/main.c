/* The `agro` command: finds the subcommand. */
#include "client/agro.h"
#include "common/base/complain.h"
#include "common/base/nearest.h"
#include "common/base/units.h"
#include "tools/cli/subcommands.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    int (*main)(int argc, char **argv);
    const char *summary;
} subcommand_t;

static const subcommand_t subcommands[] = {
    {"demo", demo_main, "run a small world with bots for ten seconds"},
    {"new", new_main, "write a small commented world to start from"},
    {"run", run_main, "run a cluster in the foreground"},
    {"check", check_main, "check a world file with its maps and spawn tables"},
    {"path", path_main, "print the shortest path between two places on a map"},
    {"bake", bake_main, "make a map from a Tiled map or a 3D model"},
    {"sim", sim_main, "play a scenario file and check its expectations"},
    {"send", send_main, "send commands to a cluster"},
    {"step", step_main, "run ticks on a stepped cluster"},
    {"watch", watch_main, "print a cluster's events"},
    {"dump", dump_main, "show entities"},
    {"why", why_main, "explain an entity's combat state and target"},
    {"stats", stats_main, "show a cluster's load and counters"},
    {"web", web_main, "serve a live map and metrics"},
    {"bots", bots_main, "play a Lua script with many bots"},
    {"exploits", exploits_main, "play exploit bots against each homing rule"},
    {"resize", resize_main, "change the number of workers"},
    {"reload", reload_main, "apply the world file's templates again"},
    {"replay", replay_main, "play a data folder's journal again"},
    {"backup", backup_main, "write a running or stopped world to one file"},
    {"restore", restore_main, "make a world from a backup"},
    {"handover", handover_main, "pass the lead to a standby"},
    {"bench", bench_main, "measure a workload"},
    {"keygen", keygen_main, "make keys for connections over a network"},
};

static void print_help(FILE *out)
{
    fputs("agro keeps the threat lists of an online world, and decides whom each NPC fights.\n\n"
          "Usage: agro SUBCOMMAND [ARGUMENTS]\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(subcommands); i++)
        fprintf(out, "  %-8s %s\n", subcommands[i].name, subcommands[i].summary);
    fputs("\n`agro SUBCOMMAND --help` gives its options and an example; `agro --version` the release.\n", out);
}

static int run_subcommand(int argc, char **argv)
{
    nearest_t nearest = {.word = argv[0]};
    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(argv[0], subcommands[i].name) == 0)
            return subcommands[i].main(argc, argv);
        nearest_offer(&nearest, subcommands[i].name);
    }
    if (nearest.name)
        return complain(EXIT_USAGE, "unknown subcommand '%.80s'; did you mean '%s'?", argv[0], nearest.name);
    return complain(EXIT_USAGE, "unknown subcommand '%.80s'; see `agro --help`", argv[0]);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (wants_help && argc > 2)
        return run_subcommand(2, (char *[]){argv[2], "--help", NULL});
    if (wants_help)
        print_help(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        printf("agro %s\n", agro_version());
    else
        return run_subcommand(argc - 1, argv + 1);
    return EXIT_SUCCESS;
}

/* Otherwise a socket or a pipe would take a closed stream's number, and get what is printed. */
static void fill_standard_streams(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDWR);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

int main(int argc, char **argv)
{
    fill_standard_streams();
    int status = dispatch(argc, argv);
    if (fflush(stdout) != 0)
        return complain(status ? status : EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    if (ferror(stdout))
        return complain(status ? status : EXIT_FAILURE, "could not write all of the output");
    return status;
}
