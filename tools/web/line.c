#include "tools/web/line.h"

#include "common/base/clock.h"

#include <stdio.h>

enum { WAIT_SECONDS = 5, IDLE_SECONDS = 5, POLL_MS = 200 };

void line_init(line_t *line, const char *dir)
{
    *line = (line_t){.dir = dir};
    pthread_mutex_init(&line->lock, NULL);
}

static void hang_up(line_t *line)
{
    agro_close(line->client);
    line->client = NULL;
}

/* The next message that is no error, or NULL. */
static const agro_message_t *next_message(line_t *line, int64_t deadline_ns, agro_error_t *error)
{
    if (clock_now_ns() > deadline_ns) {
        error->code = AGRO_ERROR_NOT_CONNECTED;
        snprintf(error->message, sizeof error->message, "the cluster has not answered for %d s", WAIT_SECONDS);
        return NULL;
    }
    const agro_message_t *message = agro_poll(line->client, POLL_MS);
    if (message->error)
        *error = *message->error;
    return message->error ? NULL : message;
}

static bool connect_if_needed(line_t *line, int64_t deadline_ns, agro_error_t *error)
{
    agro_config_t config = agro_default_config();
    config.dir = line->dir;
    config.events = 0;
    if (!line->client)
        line->client = agro_open(&config, error);
    while (line->client && !agro_world(line->client)->connected) {
        if (!next_message(line, deadline_ns, error))
            return false;
    }
    return line->client != NULL;
}

static bool converse(line_t *line, const line_question_t *question, agro_error_t *error)
{
    int64_t deadline_ns = clock_now_ns() + WAIT_SECONDS * SECOND_NS;
    if (!connect_if_needed(line, deadline_ns, error))
        return false;
    if (question->ask(question->context, line->client) != AGRO_OK) {
        *error = *agro_last_error(line->client);
        return false;
    }
    for (const agro_message_t *message; (message = next_message(line, deadline_ns, error));) {
        const agro_answer_t *part = message->answer;
        if (part && part->refused) {
            error->code = AGRO_ERROR_DENIED;
            snprintf(error->message, sizeof error->message, "refused: %s: %.400s", agro_reason_name(part->refused),
                     part->detail);
            return false;
        }
        if (part)
            question->take(question->context, part);
        if (part && part->last)
            return true;
    }
    return false;
}

/* A failure ends the connection, so that a late answer cannot pass for that of the next question. An old connection
 * may have led to a cluster that has since been started again, so it earns a second try. */
static bool converse_afresh(line_t *line, const line_question_t *question, agro_error_t *error)
{
    bool was_open = line->client != NULL;
    int64_t start_ns = clock_now_ns();
    if (converse(line, question, error))
        return true;
    hang_up(line);
    if (was_open && clock_now_ns() - start_ns < SECOND_NS && converse(line, question, error))
        return true;
    hang_up(line);
    return false;
}

bool line_ask(line_t *line, const line_question_t *question, agro_error_t *error)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += WAIT_SECONDS;
    if (pthread_mutex_timedlock(&line->lock, &deadline) != 0) {
        *error = (agro_error_t){AGRO_ERROR_BUSY, "the cluster is slow to answer"};
        return false;
    }
    bool answered = converse_afresh(line, question, error);
    line->used_ns = clock_now_ns();
    pthread_mutex_unlock(&line->lock);
    return answered;
}

void line_close_if_idle(line_t *line)
{
    if (pthread_mutex_trylock(&line->lock) != 0)
        return;
    if (clock_now_ns() - line->used_ns > IDLE_SECONDS * SECOND_NS)
        hang_up(line);
    pthread_mutex_unlock(&line->lock);
}

void line_free(line_t *line)
{
    hang_up(line);
    pthread_mutex_destroy(&line->lock);
}
