/* Starts the coordinator's background threads. */
#ifndef COORDINATOR_TICK_THREAD_H
#define COORDINATOR_TICK_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread leaves signals from outside to the main one. Logs a failure. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

#endif
