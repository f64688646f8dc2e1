/* What `agro why` and `agro replay --why` share. */
#ifndef TOOLS_WHY_WHY_H
#define TOOLS_WHY_WHY_H

#include "client/agro.h"

/* Asks the cluster, and explains the entity on standard output. Returns an exit status, having said what is wrong. */
int why_print(agro_client_t *client, uint64_t id);

#endif
