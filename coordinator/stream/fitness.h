/* Whether a stream can keep a world, since an operator may have made it or changed it. */
#ifndef COORDINATOR_STREAM_FITNESS_H
#define COORDINATOR_STREAM_FITNESS_H

#include "coordinator/stream/link.h"

/* Sets the link's `part_bytes`, or logs what the stream must have. */
bool stream_adopt(link_t *link, const jsStreamConfig *config);

#endif
