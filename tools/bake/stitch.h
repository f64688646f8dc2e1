/* Makes polygons that touch into polygons that a map joins: convex, anticlockwise, and with the same corners on both
 * sides of each edge. */
#ifndef TOOLS_BAKE_STITCH_H
#define TOOLS_BAKE_STITCH_H

#include "tools/bake/patches.h"

/* How far apart two things may be and still touch, in hundredths. */
typedef struct {
    int32_t level, height;
} stitch_slack_t;

/* Returns how many polygons it left out because they lay on top of others. */
size_t stitch(patches_t *patches, stitch_slack_t slack);

#endif
