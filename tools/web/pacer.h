/* Bounds what viewers cost the cluster, however many there are. Those who ask the same share one answer, and different
 * questions take turns at a set pace. Any thread may call it. */
#ifndef TOOLS_WEB_PACER_H
#define TOOLS_WEB_PACER_H

#include "tools/web/reply.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

enum { PACER_KEY_BYTES = 96, PACER_ANSWERS = 16, PACER_BURST = 4, PACER_WAIT_SECONDS = 5 };

typedef struct {
    char key[PACER_KEY_BYTES];
    reply_t reply;
    int64_t asked_ns;
    unsigned users; /* requests that will read it; meanwhile it keeps its key */
    bool pending;
} shared_answer_t;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t booked_until_ns; /* each question books one interval, or its answer's rest_ms */
    bool stopping;
    shared_answer_t answers[PACER_ANSWERS];
} pacer_t;

typedef struct {
    const char *key;     /* equal for equal questions */
    int64_t interval_ns; /* how long an answer stays fresh, and the mean time between questions */
    reply_t (*ask)(void *context);
    void *context;
} paced_question_t;

void pacer_init(pacer_t *pacer);

/* A fresh answer, or a new one when its turn has come. After a quiet time, PACER_BURST questions need not wait.
 * HTTP_TOO_MANY_REQUESTS if the turn is over PACER_WAIT_SECONDS away, or PACER_ANSWERS other questions are waiting. */
reply_t pacer_answer(pacer_t *pacer, const paced_question_t *question);

/* Ends all waits for a turn, now and later. */
void pacer_stop(pacer_t *pacer);

void pacer_free(pacer_t *pacer);

#endif
