/* Waiting for what a store depends on, such as its servers: how to pass the time, for how long, and why. */
#ifndef COORDINATOR_STORE_WAITS_H
#define COORDINATOR_STORE_WAITS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum { WAIT_CAUSE_BYTES = 400 };

typedef struct {
    char text[WAIT_CAUSE_BYTES]; /* "" for none */
} wait_cause_t;

typedef struct {
    void (*sleep)(void *context, int64_t until_ns); /* for the owner; it may return early */
    void *context;
    pthread_t owner;
    _Atomic int64_t limit_ns; /* of any one wait; any thread may lower it, which ends those in progress too */
    int64_t stalled_ns;       /* the owner's waits, added up */
    int64_t stall_end_ns;     /* of the last of them */

    pthread_mutex_t lock; /* guards the rest */
    unsigned count;       /* in progress */
    wait_cause_t cause;
    int64_t logged_ns;
} waits_t;

/* The calling thread becomes the owner. `sleep` may be NULL. There is no limit at first. */
void waits_open(waits_t *waits, void (*sleep)(void *context, int64_t until_ns), void *context);
void waits_close(waits_t *waits);

bool waits_is_owner(const waits_t *waits);
bool waits_have_limit(const waits_t *waits);
void waits_sleep(waits_t *waits, int64_t duration_ns);

/* The owner has waited from then until now. Time that an inner wait has counted does not count again. */
void waits_note_stall(waits_t *waits, int64_t began_ns);

/* Of a wait that is in progress. */
wait_cause_t waits_cause(waits_t *waits);

/* The tries at one thing, by any thread:
 *
 *     wait_t wait = wait_begin(waits);
 *     while (!try() && wait_again(&wait, "why it failed")) continue;
 *     wait_end(&wait); */
typedef struct {
    waits_t *waits;
    int64_t began_ns;
    bool has_failed, is_given_up;
} wait_t;

wait_t wait_begin(waits_t *waits);

/* Pauses, and now and then logs the cause. False, having logged it, once the limit has passed. */
bool wait_again(wait_t *wait, const char *format, ...) __attribute__((format(printf, 2, 3)));

void wait_end(const wait_t *wait);

#endif
