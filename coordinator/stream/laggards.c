#include "coordinator/stream/laggards.h"

#include <string.h>
#include <xxhash.h>

static void add(laggards_t *laggards, uint64_t server)
{
    for (int i = 0; i < laggards->count; i++)
        if (laggards->found[i] == server)
            return;
    if (laggards->count < STREAM_SERVERS_MAX)
        laggards->found[laggards->count++] = server;
}

laggard_verdict_t laggards_judge(laggards_t *laggards, const char *server, int64_t replicas, int64_t now_ns)
{
    uint64_t id = XXH3_64bits(server, strlen(server));
    if (id != laggards->suspect) {
        laggards->suspect = id;
        laggards->suspected_ns = now_ns;
    }
    if (now_ns - laggards->suspected_ns < LAGGARD_CATCH_UP_NS)
        return LAGGARD_MAY_CATCH_UP;
    add(laggards, id);
    laggards->suspect = 0;
    return laggards->count < replicas ? LAGGARD_MUST_STEP_DOWN : LAGGARDS_ARE_ALL;
}
