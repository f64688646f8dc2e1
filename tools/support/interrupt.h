/* Lets a subcommand that runs until it is stopped end in good order on SIGINT or SIGTERM. */
#ifndef TOOLS_SUPPORT_INTERRUPT_H
#define TOOLS_SUPPORT_INTERRUPT_H

#include <stdbool.h>

/* From now on the first such signal only ends a wait early; a second of its kind ends the process. */
void interrupt_catch(void);
bool interrupt_came(void);

#endif
