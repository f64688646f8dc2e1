/* What the clients' side of a cluster is opened with. */
#ifndef COORDINATOR_CLIENTS_CLIENTS_CONFIG_H
#define COORDINATOR_CLIENTS_CLIENTS_CONFIG_H

#include "coordinator/clients/endpoint.h"
#include "coordinator/world/world.h"

typedef struct {
    endpoint_config_t endpoint;
    const world_t *world; /* not read before clients_start; its changed_settings may change at any time */
    bool stepped, replay;
} clients_config_t;

#endif
