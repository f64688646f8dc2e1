/* Where things happen: the zones' lists of instances and fights, joined into one. */
#ifndef TOOLS_WEB_CENSUS_H
#define TOOLS_WEB_CENSUS_H

#include "tools/web/reply.h"
#include "tools/web/shared_client.h"

enum { CENSUS_INSTANCES_MAX = 100, CENSUS_FIGHTS_MAX = 5 };

/* answers.js describes the JSON, which repeats `refresh_ms`. */
reply_t census_take(shared_client_t *shared, int64_t refresh_ms);

#endif
