/* A stream in NATS JetStream as a store's medium. The leader is whoever wrote the stream's last message. */
#ifndef COORDINATOR_STREAM_STREAM_MEDIUM_H
#define COORDINATOR_STREAM_STREAM_MEDIUM_H

#include "coordinator/store/medium.h"

/* Not for USE_REPLAY. To lead or to stand by, it makes the stream if need be. Logs why if it returns NULL. */
medium_t *stream_medium_open(const medium_config_t *config);

#endif
