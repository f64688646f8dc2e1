/* The HTTP server. Each connection has a thread, which may wait for its turn at the cluster. */
#ifndef TOOLS_WEB_SERVER_H
#define TOOLS_WEB_SERVER_H

#include <stdint.h>

typedef struct {
    const char *dir;           /* the cluster's run folder, or NULL for the default */
    const char *address;       /* numeric */
    uint64_t port;             /* 0 for any that is free */
    const char *allowed_hosts; /* a comma list, or NULL */
} server_config_t;

/* Serves until SIGINT or SIGTERM. Returns an exit status, having said what is wrong. */
int server_run(const server_config_t *config);

#endif
