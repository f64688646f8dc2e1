/* agro restore: becomes the coordinator, as `agro backup` does. */
#include "tools/cli/subcommands.h"
#include "tools/support/program.h"

int restore_main(int argc, char **argv)
{
    return program_become_as("agro-coordinator", "--as-restore", argc, argv);
}
