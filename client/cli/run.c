/* agro run: becomes the coordinator, which reads the arguments itself. */
#include "client/cli/options.h"
#include "client/cli/private_cluster.h"
#include "client/cli/subcommands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int run_main(int argc, char **argv)
{
    (void)argc;
    char program[PATH_MAX];
    if (!coordinator_path(NULL, program))
        return EXIT_FAILURE;
    argv[0] = program;
    execv(program, argv);
    return complain(EXIT_FAILURE, "cannot run %s: %s", program, strerror(errno));
}
