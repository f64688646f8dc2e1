/* A thread that notices what a count of instructions cannot: a script that is stuck in a library call, or that keeps a
 * signal waiting. It first complains, so that the script can be stopped in good order, and then ends the process. */
#ifndef TOOLS_BOTS_WATCHDOG_H
#define TOOLS_BOTS_WATCHDOG_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    const char *script;
    pthread_t thread;
    sem_t stop;
    clockid_t cpu_clock; /* of the watched thread */
    _Atomic uint64_t progress;
    _Atomic uint64_t stuck_at; /* the progress to which the complaint applies */
    const char *_Atomic complaint;
} watchdog_t;

/* Watches the calling thread, which alone may use the functions below. `watchdog` must stay where it is. */
void watchdog_start(watchdog_t *watchdog, const char *script);
void watchdog_stop(watchdog_t *watchdog);

/* For each task that is resumed, and each poll of the cluster. */
void watchdog_note_progress(watchdog_t *watchdog);

/* Why the code that has run since the last progress must stop, or NULL. */
const char *watchdog_complaint(const watchdog_t *watchdog);

#endif
