/* agro bake: becomes agro-bake, so that nothing else links the libraries that baking needs. */
#include "tools/cli/subcommands.h"
#include "tools/support/program.h"

int bake_main(int argc, char **argv)
{
    (void)argc;
    return program_become("agro-bake", argv);
}
