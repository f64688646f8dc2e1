#include "coordinator/clients/io_barrier.h"

#include <errno.h>
#include <unistd.h>
#include <zmq.h>

/* An inproc address would bypass the I/O thread. */
#define SOCKET_FILE "barrier.sock"

enum { PATIENCE_MS = 10000 };

static void *open_pair(void *context)
{
    void *socket = zmq_socket(context, ZMQ_PAIR);
    zmq_setsockopt(socket, ZMQ_LINGER, &(int){0}, sizeof(int));
    zmq_setsockopt(socket, ZMQ_RCVTIMEO, &(int){PATIENCE_MS}, sizeof(int));
    return socket;
}

bool io_barrier_open(io_barrier_t *barrier, void *context)
{
    *barrier = (io_barrier_t){open_pair(context), open_pair(context), 0};
    return barrier->sender && barrier->receiver && zmq_bind(barrier->receiver, "ipc://" SOCKET_FILE) == 0 &&
           zmq_connect(barrier->sender, "ipc://" SOCKET_FILE) == 0 && io_barrier_pass(barrier) &&
           unlink(SOCKET_FILE) == 0;
}

void io_barrier_close(io_barrier_t *barrier)
{
    if (barrier->sender)
        zmq_close(barrier->sender);
    if (barrier->receiver)
        zmq_close(barrier->receiver);
}

bool io_barrier_pass(io_barrier_t *barrier)
{
    unsigned sent = ++barrier->passes;
    unsigned received = sent - 1;
    if (zmq_send(barrier->sender, &sent, sizeof sent, ZMQ_DONTWAIT) < 0)
        return false;
    while (received != sent)
        if (zmq_recv(barrier->receiver, &received, sizeof received, 0) < 0 && errno != EINTR)
            return false;
    return true;
}
