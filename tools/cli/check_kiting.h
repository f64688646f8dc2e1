/* The note in the summary of `agro check` that says which monsters can be killed without danger, and what to set. */
#ifndef TOOLS_CLI_CHECK_KITING_H
#define TOOLS_CLI_CHECK_KITING_H

#include "common/files/loaded_world.h"

/* Two lines for each cause that the world has, however many templates share it. */
void check_kiting_print(const worldfile_t *world);

#endif
