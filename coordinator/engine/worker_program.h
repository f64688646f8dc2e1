/* The agro-zoneworker that stood beside the coordinator when the cluster started, whatever is installed later. */
#ifndef COORDINATOR_ENGINE_WORKER_PROGRAM_H
#define COORDINATOR_ENGINE_WORKER_PROGRAM_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

/* A zeroed one is closed. */
typedef struct {
    char path[PATH_MAX];
    int file_fd;      /* outlasts the file's deletion or replacement */
    int copy_fd;      /* outlasts a write to the file; -1 if the machine allows no copy */
    struct stat then; /* of the file */
} worker_program_t;

/* Logs why it fails. */
bool worker_program_open(worker_program_t *program);
void worker_program_close(worker_program_t *program);

/* The descriptor to execute: the file itself while it is unchanged, since debuggers and profilers look for it. */
int worker_program_fd(const worker_program_t *program);

#endif
