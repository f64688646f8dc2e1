/* The polygons of an instance's map, as the page wants them. */
#ifndef TOOLS_WEB_GROUND_H
#define TOOLS_WEB_GROUND_H

#include "tools/web/reply.h"
#include "tools/web/shared_client.h"

enum { GROUND_POLYGONS_SHOWN_MAX = 16384 };

/* `area` gives the instance and the rectangle. HTTP_NOT_FOUND for an instance with no map. answers.js describes the
 * JSON. */
reply_t ground_survey(shared_client_t *shared, agro_survey_t area);

#endif
