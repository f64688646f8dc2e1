/* One entity, as the page shows it: its place, the top of its list, and its "why". */
#ifndef CLIENT_WEB_PORTRAIT_H
#define CLIENT_WEB_PORTRAIT_H

#include "client/web/line.h"
#include "client/web/reply.h"

/* HTTP_NOT_FOUND for an unknown id. Positions are in hundredths, as on the map; threat is in points. */
reply_t portrait_of(line_t *line, uint64_t id);

#endif
