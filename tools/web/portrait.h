/* One entity, as the page shows it: its place, the top of its list, and its "why". */
#ifndef TOOLS_WEB_PORTRAIT_H
#define TOOLS_WEB_PORTRAIT_H

#include "tools/web/reply.h"
#include "tools/web/shared_client.h"

/* HTTP_NOT_FOUND for an unknown id. Positions are in hundredths, as on the map; threat is in points. */
reply_t portrait_of(shared_client_t *shared, uint64_t id);

#endif
