/* Shares large copies among threads. A tick's input and events are copied while every worker waits, so there are
 * cores to spare. */
#ifndef COORDINATOR_TICK_COPIER_H
#define COORDINATOR_TICK_COPIER_H

#include <stddef.h>

/* More would only wait for memory, and a smaller share takes less time than a thread needs to wake. */
enum { COPIER_THREADS_MAX = 8, COPIER_SHARE_LEAST_BYTES = 512 << 10 };

typedef struct copier copier_t;

/* At first it uses only the caller's thread. Others start when a copy first needs them. */
copier_t *copier_new(void);
void copier_free(copier_t *copier);

/* The most threads to use, with the caller's. */
void copier_set_threads(copier_t *copier, unsigned threads);

/* As memcpy, but it may be put off until copier_finish. With NULL for a copier, none is. */
void copier_add(copier_t *copier, void *to, const void *from, size_t bytes);
void copier_finish(copier_t *copier);

#endif
