/* config.launch: a cluster of the client's own. */
#ifndef CLIENT_LIB_LAUNCH_H
#define CLIENT_LIB_LAUNCH_H

#include "client/agro.h"
#include "common/base/lifeline.h"

/* Returns once it is ready. After an error there is nothing to end. */
agro_status_t lib_launch(lifeline_t *cluster, const agro_config_t *config, agro_error_t *error);

#endif
