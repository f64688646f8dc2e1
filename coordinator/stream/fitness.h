/* Whether a stream can keep a world, since an operator may have made it or changed it. */
#ifndef COORDINATOR_STREAM_FITNESS_H
#define COORDINATOR_STREAM_FITNESS_H

#include <nats/nats.h>

/* The most of a chunk that goes in one message; or 0, having logged what the stream must have. `name` is its address,
 * and `max_payload` its servers' limit. */
size_t stream_fit_part_bytes(const jsStreamConfig *config, const char *name, const char *subjects, int64_t max_payload);

#endif
