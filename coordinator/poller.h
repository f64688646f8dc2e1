/* Where the coordinator sleeps: it watches signals, the lifeline, the clients and the stats socket. */
#ifndef COORDINATOR_POLLER_H
#define COORDINATOR_POLLER_H

#include "coordinator/clients/clients.h"
#include "coordinator/stats/server.h"

typedef struct {
    int signal_fd;
    int lifeline_fd; /* a private cluster stops when its other end closes; otherwise -1 */
    int owner_fd;    /* and when this says that the process at that end has ended; or -1 */
    clients_t *clients;
    stats_server_t *stats;            /* or NULL */
    const medium_t *medium;           /* if not NULL, clients are served only while its lead is sure */
    bool serves_clients, shows_stats; /* otherwise they are left waiting */
    int64_t clients_due_ns;           /* when the clients need attention though their socket is quiet */
    bool stop_wanted, reload_wanted;
} poller_t;

/* Sets lifeline_fd and owner_fd, which is to be closed. Takes -1. */
void poller_watch_lifeline(poller_t *poller, int lifeline_fd);

/* Sleeps until `fd` or a socket is readable, or until that time, and deals with the sockets. It runs in the middle of
 * ticks too, so it only takes note of whatever would change the engine. */
void poller_wait(poller_t *poller, int fd, int64_t until_ns);

/* Unless they are to wait. */
void poller_serve_clients(poller_t *poller);

#endif
