/* Where a world is kept, as --data names it: a folder or a stream. */
#ifndef COORDINATOR_DATA_PLACE_H
#define COORDINATOR_DATA_PLACE_H

#include "coordinator/store/medium.h"

bool place_is_stream(const char *place);

/* For options: exits with EXIT_USAGE if it is an address that is not valid. */
void place_check(const char *place);

/* Logs why if it returns NULL. */
medium_t *place_open(const medium_config_t *config);

#endif
