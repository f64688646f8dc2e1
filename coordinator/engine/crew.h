/* The worker processes. They stand or fall together: if one fails, all are killed, and their successors roll back. */
#ifndef COORDINATOR_ENGINE_CREW_H
#define COORDINATOR_ENGINE_CREW_H

#include "coordinator/engine/memory.h"

#include <limits.h>
#include <sys/types.h>

typedef enum {
    FATE_DONE,
    FATE_KILLED,  /* or stopped, from outside */
    FATE_CRASHED, /* or hung */
    FATE_STARVED, /* of shared memory */
    FATE_DAMAGED, /* records that cannot be restored */
    FATE_COUNT
} fate_t;

typedef struct {
    memory_t *memory;
    void (*wait)(void *context, int fd, int timeout_ms);
    void *context;
    char program[PATH_MAX];
    int epoll_fd;
    unsigned count; /* 0 while none run */
    pid_t pids[WORKERS_MAX];
    int sockets[WORKERS_MAX];
    uint64_t failures;
} crew_t;

/* Logs why it fails. */
bool crew_open(crew_t *crew, memory_t *memory, void (*wait)(void *, int, int), void *context);
void crew_close(crew_t *crew);

/* Starts workers if none run, and waits until they are ready. Any fate but FATE_DONE is logged, and leaves none. */
fate_t crew_muster(crew_t *crew);

/* Likewise, and then has the order in the control block carried out. */
fate_t crew_order(crew_t *crew);

/* Between orders: if one has died, ends the rest. */
void crew_check(crew_t *crew);

void crew_stop(crew_t *crew);

#endif
