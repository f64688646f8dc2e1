/* A private cluster: a coordinator in a temporary run folder, which stops when a socket from its parent is shut down,
 * or the parent ends. Nothing here prints or ends the process. */
#ifndef COMMON_BASE_LIFELINE_H
#define COMMON_BASE_LIFELINE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
    pid_t pid; /* the coordinator's */
    int lifeline_fd;
    pid_t owner;        /* the process that started it */
    char dir[PATH_MAX]; /* for agro_config_t.dir and stats_query */
} lifeline_t;

typedef struct {
    const char *program, *subcommand; /* the first is sought on PATH unless it has a slash; the second may be NULL */
    const char *const *arguments;
    size_t argument_count;
    int why_fd; /* if not 0, it gets the causes of a failed start, and the cluster inherits no other of the caller's */
} lifeline_command_t;

/* Where the run folders go. */
const char *lifeline_parent_folder(void);

/* False, with errno, if it cannot. There is then nothing to end. */
bool lifeline_make_folder(lifeline_t *lifeline);

/* Returns 0 once the cluster is ready, an errno if it cannot be started, or LIFELINE_ENDED if it ended first. */
enum { LIFELINE_ENDED = -1 };
int lifeline_start(lifeline_t *lifeline, const lifeline_command_t *command);

/* A program that has closed its standard streams gets their numbers for new descriptors. This moves one out of their
 * way, and returns its number or -1. */
int lifeline_above_standard(int fd);

/* For the coordinator, since a forked child of its owner may hold the lifeline open for ever. Gives a descriptor that
 * is readable once the owner has ended, or -1 with errno, which is ESRCH if it has already. */
int lifeline_watch_owner(int lifeline_fd);

bool lifeline_has_ended(const lifeline_t *lifeline);

/* Stops the cluster, waits up to a minute before it kills it, and removes the folder. Returns a status as from waitpid.
 * In a forked child of the owner it leaves the cluster alone. */
int lifeline_end(lifeline_t *lifeline);

#endif
