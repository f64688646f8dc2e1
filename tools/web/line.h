/* The web view's one connection to the cluster. It opens for a question, and closes when nobody asks any more. Threads
 * take turns on it. */
#ifndef TOOLS_WEB_LINE_H
#define TOOLS_WEB_LINE_H

#include "client/agro.h"

#include <pthread.h>

typedef struct {
    const char *dir;
    pthread_mutex_t lock;
    agro_client_t *client;
    int64_t used_ns;
} line_t;

typedef struct {
    agro_status_t (*ask)(void *context, agro_client_t *client);
    void (*take)(void *context, const agro_answer_t *part);
    void *context;
} line_question_t;

void line_init(line_t *line, const char *dir);

/* Asks, and passes on each part of the answer. Waits at most 5 s for its turn, and as long for the cluster. */
bool line_ask(line_t *line, const line_question_t *question, agro_error_t *error);

/* Call it every second or so. */
void line_close_if_idle(line_t *line);

void line_free(line_t *line);

#endif
