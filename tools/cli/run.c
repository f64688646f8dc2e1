/* agro run: becomes the coordinator, which reads the arguments itself. */
#include "tools/cli/subcommands.h"
#include "tools/support/program.h"

int run_main(int argc, char **argv)
{
    (void)argc;
    return program_become("agro-coordinator", argv);
}
