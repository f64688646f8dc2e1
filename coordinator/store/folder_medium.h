/* A data folder as a store's medium. The leader is whoever holds the folder's lock. */
#ifndef COORDINATOR_STORE_FOLDER_MEDIUM_H
#define COORDINATOR_STORE_FOLDER_MEDIUM_H

#include "coordinator/store/medium.h"

/* Changes nothing in the folder but a standby's own file. Logs why if it returns NULL. */
medium_t *folder_medium_open(const medium_config_t *config);

#endif
