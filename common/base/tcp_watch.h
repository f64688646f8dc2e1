/* How both ends of a TCP connection notice that the other has vanished without a word. */
#ifndef COMMON_BASE_TCP_WATCH_H
#define COMMON_BASE_TCP_WATCH_H

#include <stdbool.h>
#include <zmq.h>

/* For a ZeroMQ socket, before it binds or connects. The kernel then probes an idle connection, and ends one that has
 * taken neither probes nor data for 20 s. It cannot tell a peer that has stopped reading from one that has gone, so
 * `spares_slow_readers` leaves a connection with data on its way to the kernel's own limit of about 16 minutes. */
static inline bool tcp_watch_peers(void *socket, bool spares_slow_readers)
{
    enum { PROBE_SECONDS = 5, PROBES = 3, SILENT_PEER_MS = 20000 };
    return zmq_setsockopt(socket, ZMQ_TCP_KEEPALIVE, &(int){1}, sizeof(int)) == 0 &&
           zmq_setsockopt(socket, ZMQ_TCP_KEEPALIVE_IDLE, &(int){PROBE_SECONDS}, sizeof(int)) == 0 &&
           zmq_setsockopt(socket, ZMQ_TCP_KEEPALIVE_INTVL, &(int){PROBE_SECONDS}, sizeof(int)) == 0 &&
           zmq_setsockopt(socket, ZMQ_TCP_KEEPALIVE_CNT, &(int){PROBES}, sizeof(int)) == 0 &&
           (spares_slow_readers || zmq_setsockopt(socket, ZMQ_TCP_MAXRT, &(int){SILENT_PEER_MS}, sizeof(int)) == 0);
}

#endif
