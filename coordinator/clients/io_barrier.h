/* Waits until ZeroMQ's one I/O thread has finished what it is doing, by passing a message through it. */
#ifndef COORDINATOR_CLIENTS_IO_BARRIER_H
#define COORDINATOR_CLIENTS_IO_BARRIER_H

#include <stdbool.h>

/* A zeroed one is closed. */
typedef struct {
    void *sender, *receiver;
    unsigned passes;
} io_barrier_t;

/* Needs a file in the working directory for a moment. Sets errno if it fails. Close it either way. */
bool io_barrier_open(io_barrier_t *barrier, void *context);
void io_barrier_close(io_barrier_t *barrier);

/* False if the context is shut down, or the thread does not answer in 10 s. */
bool io_barrier_pass(io_barrier_t *barrier);

#endif
