/* One entity, as the page shows it: its place, the top of its list, its "why", and for an NPC where it means to go. */
#ifndef TOOLS_WEB_PORTRAIT_H
#define TOOLS_WEB_PORTRAIT_H

#include "tools/web/reply.h"
#include "tools/web/shared_client.h"

enum { PORTRAIT_ROWS = 12, PORTRAIT_ROWS_MAX = 4096 };

/* Each list has at most `rows` rows and the target. HTTP_NOT_FOUND for an unknown id. answers.js describes the JSON. */
reply_t portrait_of(shared_client_t *shared, uint64_t id, size_t rows);

#endif
