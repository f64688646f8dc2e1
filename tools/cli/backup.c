/* agro backup: becomes the coordinator, which knows the formats and reads the arguments itself. */
#include "tools/cli/subcommands.h"
#include "tools/support/program.h"

int backup_main(int argc, char **argv)
{
    return program_become_as("agro-coordinator", "--as-backup", argc, argv);
}
