/* agro run: becomes the coordinator, which reads the arguments itself. */
#include "common/base/complain.h"
#include "tools/cli/subcommands.h"
#include "tools/support/private_cluster.h"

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
