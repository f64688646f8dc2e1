/* The web view's one connection to the cluster. It opens for a question, and closes when nobody asks any more. Threads
 * take turns on it. */
#ifndef TOOLS_WEB_SHARED_CLIENT_H
#define TOOLS_WEB_SHARED_CLIENT_H

#include "client/agro.h"

#include <pthread.h>

typedef struct {
    const char *dir;
    pthread_mutex_t lock;
    agro_client_t *client;
    int64_t used_ns;
} shared_client_t;

typedef struct {
    agro_status_t (*ask)(void *context, agro_client_t *client);
    void (*take)(void *context, const agro_answer_t *part);
    void *context;
    unsigned more_answers; /* if `ask` puts several questions at once: how many beyond the first */
} shared_client_question_t;

void shared_client_init(shared_client_t *shared, const char *dir);

/* Asks, and passes on each part of the answer. Waits at most 5 s for its turn, and as long for the cluster. */
bool shared_client_ask(shared_client_t *shared, const shared_client_question_t *question, agro_error_t *error);

/* Call it every second or so. */
void shared_client_close_if_idle(shared_client_t *shared);

void shared_client_free(shared_client_t *shared);

#endif
