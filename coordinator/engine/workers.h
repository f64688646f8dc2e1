/* The worker processes. They stand or fall together: if one fails, all are killed, and their successors roll back. */
#ifndef COORDINATOR_ENGINE_WORKERS_H
#define COORDINATOR_ENGINE_WORKERS_H

#include "coordinator/engine/memory.h"
#include "coordinator/engine/worker_program.h"

#include <sys/types.h>

/* How an order to the workers ended. */
typedef enum {
    FATE_DONE,
    FATE_KILLED,  /* or stopped, from outside */
    FATE_CRASHED, /* or hung */
    FATE_STARVED, /* of memory: the shortage says which */
    FATE_DAMAGED, /* records that cannot be restored */
    FATE_COUNT
} fate_t;

typedef struct {
    memory_t *memory;
    void (*wait)(void *context, int fd, int timeout_ms);
    void *context;
    worker_program_t program;
    int epoll_fd;
    unsigned count; /* 0 while none run */
    pid_t pids[WORKERS_MAX];
    int sockets[WORKERS_MAX];
    uint64_t failures;
    uint64_t stops; /* for any reason */
} workers_t;

/* Logs why it fails. */
bool workers_open(workers_t *workers, memory_t *memory, void (*wait)(void *, int, int), void *context);
void workers_close(workers_t *workers);

/* Starts workers if none run, and waits until they are ready. Any fate but FATE_DONE is logged, and leaves none. */
fate_t workers_start(workers_t *workers);

/* Likewise, and then has the order in the control block carried out. */
fate_t workers_order(workers_t *workers);

/* Between orders: if one has died, ends the rest. */
void workers_check(workers_t *workers);

void workers_stop(workers_t *workers);

#endif
