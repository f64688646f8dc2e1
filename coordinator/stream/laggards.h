/* The replicas of a stream that, as its leader, have lacked messages which it is known to have stored.
 *
 * A NATS 2.9 server that led a stream while it was frozen may from then on skip every message, yet count as current and
 * win an election. The others still have everything, so it is asked to step down. Messages count as lost only once
 * every replica has been found without them. */
#ifndef COORDINATOR_STREAM_LAGGARDS_H
#define COORDINATOR_STREAM_LAGGARDS_H

#include "coordinator/stream/address.h"

#include <stdint.h>

/* Starts zeroed. Servers go by a hash of their names. */
typedef struct {
    uint64_t found[STREAM_SERVERS_MAX];
    int count;
    uint64_t suspect;
    int64_t suspected_ns;
} laggards_t;

typedef enum { LAGGARD_MAY_CATCH_UP, LAGGARD_MUST_STEP_DOWN, LAGGARDS_ARE_ALL } laggard_verdict_t;

/* A server that has just become the leader may not show all of the stream yet. */
#define LAGGARD_CATCH_UP_NS INT64_C(2000000000)

/* That server leads the stream now, and lacks messages. */
laggard_verdict_t laggards_judge(laggards_t *laggards, const char *server, int64_t replicas, int64_t now_ns);

#endif
