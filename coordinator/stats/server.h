/* The stats socket: reads a line from each connection, writes the answer and closes. It never waits. */
#ifndef COORDINATOR_STATS_SERVER_H
#define COORDINATOR_STATS_SERVER_H

#include "coordinator/stats/cluster_stats.h"

typedef struct stats_server stats_server_t;

enum { STATS_CONNECTIONS_MAX = 64 };

/* `socket` is a name that lasts. Logs why if it returns NULL. One connection more than `connections`, which is 1 to
 * STATS_CONNECTIONS_MAX, closes the oldest. */
stats_server_t *stats_server_open(const char *socket, void (*fill)(void *context, cluster_stats_t *stats),
                                  void *context, unsigned connections);
void stats_server_close(stats_server_t *server);

/* Binds its socket in the working directory, which must be the locked run folder, as opening does. Logs a failure. */
bool stats_server_listen(stats_server_t *server);

/* When this is readable, call stats_server_serve. */
int stats_server_fd(const stats_server_t *server);
void stats_server_serve(stats_server_t *server);

#endif
