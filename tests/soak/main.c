/* agro-soak: worlds under pressure, with every acknowledgement audited. `make soak` runs it. */
#include "common/base/options.h"
#include "tests/soak/life.h"
#include "tests/soak/round.h"

#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    uint64_t seed = 1, kills = 0, spared = 0, quiet_rounds = 0;
    const flag_t flags[] = {
        {"seed", "N", "of the first world (1)", .number = &seed},
        {"worker-kills", "N", "go on to further seeds until there were this many (0)", .number = &kills},
        {"quiet-rounds", "N", "cheap rounds of small batches and a worker kill, after each other round (0)",
         .number = &quiet_rounds, .max = 100},
        {"spare", "SUM",
         "to narrow a failure down, leave out 1 worker kills, 2 coordinator kills, 4 stops, 8 reloads, 16 resizes, "
         "32 takeovers, 64 hung clients, 128 lost replies",
         .number = &spared, .max = 2 * TROUBLE_LOST_REPLY - 1},
        {0},
    };
    const usage_t usage = {.name = "soak",
                           .about = "Fills and empties worlds in too little shared memory, under kills, reloads, "
                                    "resizes and two clients of one name. Holds each acknowledgement against what its "
                                    "batch did, and the journal against the hash.",
                           .example = "agro-soak --seed 7 --worker-kills 1000",
                           .flags = flags};
    options_parse(&usage, argc, argv);
    if (kills && spared & TROUBLE_WORKER_KILL)
        return complain(EXIT_USAGE, "--worker-kills cannot be reached if they are spared");

    soak_findings_t findings = {0};
    for (;; seed++) {
        uint64_t kills_before = findings.worker_kills;
        if (!soak_live(&findings, seed, (unsigned)spared, (unsigned)quiet_rounds))
            return complain(EXIT_FAILURE,
                            "to repeat it: %s --seed %" PRIu64 " --quiet-rounds %" PRIu64 " --spare %" PRIu64
                            " (a seed does not fix where in a tick a kill lands, so it may take several runs)",
                            argv[0], seed, quiet_rounds, spared);
        if (findings.worker_kills >= kills)
            break;
        if (findings.worker_kills == kills_before)
            return complain(EXIT_FAILURE, "a whole world went by without a kill");
    }
    soak_print_counts(&findings);
    const char *unmet = spared ? NULL : soak_unmet(&findings);
    return unmet ? complain(EXIT_FAILURE, "the run proves too little: %s is 0", unmet) : EXIT_SUCCESS;
}
