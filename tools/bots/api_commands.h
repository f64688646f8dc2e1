/* agro.damage(source, target, 50, {kind = "spell"}) and so on: one function reads every command by its table. */
#ifndef TOOLS_BOTS_API_COMMANDS_H
#define TOOLS_BOTS_API_COMMANDS_H

#include "tools/bots/swarm.h"

/* Adds a function for each command to the table on top of the stack. */
void api_commands_register(swarm_t *swarm);

#endif
