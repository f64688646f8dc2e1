/* A survey, as the page wants it: the zones' pictures joined into one. */
#ifndef TOOLS_WEB_MAP_H
#define TOOLS_WEB_MAP_H

#include "tools/web/reply.h"
#include "tools/web/shared_client.h"

enum { MAP_ENTITIES_MAX = 6000, MAP_SIDE_CELLS = 256 };

/* `area` gives the instance and the rectangle. The JSON has `count`, `refresh_ms` as given, `map` (a checksum) if
 * the instance has one, and one of:
 *   entities: [[id, x, y, state, target_x, target_y], ...], with the target only if there is one; on a 3D map,
 *             `heights` has the z of each
 *   columns, rows and cells: [[index, entities, those in combat], ...], for the cells that are not empty */
reply_t map_survey(shared_client_t *shared, agro_survey_t area, int64_t refresh_ms);

#endif
