/* One entity, as the page shows it: its place, the top of its list, and its "why". */
#ifndef TOOLS_WEB_PORTRAIT_H
#define TOOLS_WEB_PORTRAIT_H

#include "tools/web/line.h"
#include "tools/web/reply.h"

/* HTTP_NOT_FOUND for an unknown id. Positions are in hundredths, as on the map; threat is in points. */
reply_t portrait_of(line_t *line, uint64_t id);

#endif
