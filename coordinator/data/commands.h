/* `agro backup` and `agro restore`, which agro-coordinator carries out since it knows the formats. Each returns the
 * exit status. */
#ifndef COORDINATOR_DATA_COMMANDS_H
#define COORDINATOR_DATA_COMMANDS_H

#include "common/base/clock.h"

/* Neither waits longer for a stream's servers. */
#define SERVERS_WAIT_NS (30 * SECOND_NS)

int backup_command(int argc, char **argv);
int restore_command(int argc, char **argv);

#endif
