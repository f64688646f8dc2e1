/* The URLs whose answers come from the cluster, and how often each may ask it. Any thread may call routes_answer. */
#ifndef TOOLS_WEB_ROUTES_H
#define TOOLS_WEB_ROUTES_H

#include "tools/web/pacer.h"
#include "tools/web/shared_client.h"

#include <microhttpd.h>

/* Each has its own pace, so that a crowd of viewers cannot hold up a health check. */
typedef enum {
    PACED_MONITORING,
    PACED_STATS,
    PACED_MAP,
    PACED_ENTITY,
    PACED_GROUND,
    PACED_CENSUS,
    PACED_COUNT
} paced_t;

typedef struct {
    shared_client_t shared;
    pacer_t pacers[PACED_COUNT];
} routes_t;

void routes_init(routes_t *routes, const char *dir);
reply_t routes_answer(routes_t *routes, const char *path, struct MHD_Connection *request);

/* Ends the waits of requests, so that the server can stop. */
void routes_stop(routes_t *routes);

void routes_free(routes_t *routes);

#endif
