/* agro stats: the stats socket's answer, once or every second. */
#include "tools/cli/stats_table.h"
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"
#include "tools/support/interrupt.h"
#include "tools/support/stats_query.h"

#include <stdlib.h>
#include <unistd.h>

static int show_json(const char *dir, stats_source_t source)
{
    agro_error_t error;
    char *line = stats_query_text_of(dir, source, "stats", &error);
    if (!line)
        return complain(EXIT_FAILURE, "%s", error.message);
    fputs(line, stdout);
    free(line);
    return EXIT_SUCCESS;
}

int stats_main(int argc, char **argv)
{
    const char *dir = NULL;
    bool json = false;
    bool watch = false;
    bool of_standby = false;
    const flag_t flags[] = {
        {"json", NULL, "the stats socket's own line of JSON", .given = &json},
        {"watch", NULL, "again every second, until interrupted", .given = &watch},
        {"standby", NULL, "those of the standby, where it shares the run folder with the leader", .given = &of_standby},
        DIR_FLAG(&dir),
        {0},
    };
    const usage_t usage = {.name = "stats",
                           .about = "Shows a cluster's tick times, its counters, and the load of each zone.",
                           .example = "agro stats --watch",
                           .flags = flags};
    options_parse(&usage, argc, argv);

    stats_source_t source = of_standby ? STATS_OF_STANDBY : STATS_OF_LEADER_OR_STANDBY;
    bool redraws = watch && isatty(STDOUT_FILENO);
    const char *clear_screen = "\033[H\033[J";
    if (watch)
        interrupt_catch();
    int status = json ? show_json(dir, source) : stats_table_show(dir, source, redraws ? clear_screen : "");
    /* A cluster that was there at first is waited for. */
    while (watch && status == EXIT_SUCCESS && fflush(stdout) == 0 && !interrupt_came() && sleep(1) == 0 &&
           !interrupt_came()) {
        if (json)
            show_json(dir, source);
        else
            stats_table_show(dir, source, redraws ? clear_screen : "\n");
    }
    return status;
}
