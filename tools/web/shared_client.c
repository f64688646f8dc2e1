#include "tools/web/shared_client.h"

#include "common/base/clock.h"

#include <stdio.h>

enum { WAIT_SECONDS = 5, IDLE_SECONDS = 5, POLL_MS = 200 };

void shared_client_init(shared_client_t *shared, const char *dir)
{
    *shared = (shared_client_t){.dir = dir};
    pthread_mutex_init(&shared->lock, NULL);
}

static void hang_up(shared_client_t *shared)
{
    agro_close(shared->client);
    shared->client = NULL;
}

/* The next message that is no error, or NULL. */
static const agro_message_t *next_message(shared_client_t *shared, int64_t deadline_ns, agro_error_t *error)
{
    if (clock_now_ns() > deadline_ns) {
        error->code = AGRO_ERROR_NOT_CONNECTED;
        snprintf(error->message, sizeof error->message, "the cluster has not answered for %d s", WAIT_SECONDS);
        return NULL;
    }
    const agro_message_t *message = agro_poll(shared->client, POLL_MS);
    if (message->error)
        *error = *message->error;
    return message->error ? NULL : message;
}

static bool connect_if_needed(shared_client_t *shared, int64_t deadline_ns, agro_error_t *error)
{
    agro_config_t config = agro_default_config();
    config.dir = shared->dir;
    config.events = 0;
    if (!shared->client)
        shared->client = agro_open(&config, error);
    while (shared->client && !agro_world(shared->client)->connected) {
        if (!next_message(shared, deadline_ns, error))
            return false;
    }
    return shared->client != NULL;
}

static bool converse(shared_client_t *shared, const shared_client_question_t *question, agro_error_t *error)
{
    int64_t deadline_ns = clock_now_ns() + WAIT_SECONDS * SECOND_NS;
    if (!connect_if_needed(shared, deadline_ns, error))
        return false;
    if (question->ask(question->context, shared->client) != AGRO_OK) {
        *error = *agro_last_error(shared->client);
        return false;
    }
    unsigned open = 1 + question->more_answers;
    for (const agro_message_t *message; (message = next_message(shared, deadline_ns, error));) {
        const agro_answer_t *part = message->answer;
        if (part && part->refused) {
            error->code = AGRO_ERROR_DENIED;
            snprintf(error->message, sizeof error->message, "refused: %s: %.400s", agro_reason_name(part->refused),
                     part->detail);
            return false;
        }
        if (part)
            question->take(question->context, part);
        if (part && part->last && --open == 0)
            return true;
    }
    return false;
}

/* A failure ends the connection, so that a late answer cannot pass for that of the next question. An old connection
 * may have led to a cluster that has since been started again, so it earns a second try. */
static bool converse_afresh(shared_client_t *shared, const shared_client_question_t *question, agro_error_t *error)
{
    bool was_open = shared->client != NULL;
    int64_t start_ns = clock_now_ns();
    if (converse(shared, question, error))
        return true;
    hang_up(shared);
    if (was_open && clock_now_ns() - start_ns < SECOND_NS && converse(shared, question, error))
        return true;
    hang_up(shared);
    return false;
}

bool shared_client_ask(shared_client_t *shared, const shared_client_question_t *question, agro_error_t *error)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += WAIT_SECONDS;
    if (pthread_mutex_timedlock(&shared->lock, &deadline) != 0) {
        *error = (agro_error_t){AGRO_ERROR_BUSY, "the cluster is slow to answer"};
        return false;
    }
    bool answered = converse_afresh(shared, question, error);
    shared->used_ns = clock_now_ns();
    pthread_mutex_unlock(&shared->lock);
    return answered;
}

void shared_client_close_if_idle(shared_client_t *shared)
{
    if (pthread_mutex_trylock(&shared->lock) != 0)
        return;
    if (clock_now_ns() - shared->used_ns > IDLE_SECONDS * SECOND_NS)
        hang_up(shared);
    pthread_mutex_unlock(&shared->lock);
}

void shared_client_free(shared_client_t *shared)
{
    hang_up(shared);
    pthread_mutex_destroy(&shared->lock);
}
