#include "tools/web/pacer.h"

#include "common/base/clock.h"
#include "common/base/units.h"

#include <stdlib.h>
#include <string.h>

void pacer_init(pacer_t *pacer)
{
    pthread_condattr_t monotonic;
    *pacer = (pacer_t){0};
    pthread_mutex_init(&pacer->lock, NULL);
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&pacer->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

/* The answer with this key; or else the oldest unused one, emptied; or NULL. */
static shared_answer_t *place_for(pacer_t *pacer, const char *key)
{
    shared_answer_t *oldest = NULL;
    for (shared_answer_t *answer = pacer->answers; answer < pacer->answers + PACER_ANSWERS; answer++) {
        if (strcmp(answer->key, key) == 0)
            return answer;
        if (!answer->users && (!oldest || answer->asked_ns < oldest->asked_ns))
            oldest = answer;
    }
    if (oldest) {
        free(oldest->reply.body);
        *oldest = (shared_answer_t){0};
        snprintf(oldest->key, sizeof oldest->key, "%s", key);
    }
    return oldest;
}

static bool book_turn(pacer_t *pacer, int64_t interval_ns, int64_t *turn_ns)
{
    int64_t now_ns = clock_now_ns();
    *turn_ns = pacer->booked_until_ns - (PACER_BURST - 1) * interval_ns;
    if (*turn_ns - now_ns > PACER_WAIT_SECONDS * SECOND_NS)
        return false;
    pacer->booked_until_ns = MAX(pacer->booked_until_ns, now_ns) + interval_ns;
    return true;
}

/* Lets go of the lock while it waits and asks. */
static void renew(pacer_t *pacer, shared_answer_t *answer, const paced_question_t *question, int64_t turn_ns)
{
    const struct timespec turn = {turn_ns / SECOND_NS, turn_ns % SECOND_NS};
    answer->pending = true;
    while (!pacer->stopping && clock_now_ns() < turn_ns)
        pthread_cond_timedwait(&pacer->changed, &pacer->lock, &turn);
    bool stopping = pacer->stopping;
    answer->asked_ns = clock_now_ns();
    pthread_mutex_unlock(&pacer->lock);
    reply_t reply = stopping ? reply_text(HTTP_UNAVAILABLE, "agro web is stopping") : question->ask(question->context);
    pthread_mutex_lock(&pacer->lock);
    free(answer->reply.body);
    answer->reply = reply;
    pacer->booked_until_ns += MAX(reply.rest_ms * MS_NS - question->interval_ns, 0);
    answer->pending = false;
    pthread_cond_broadcast(&pacer->changed);
}

static bool is_fresh(const shared_answer_t *answer, const paced_question_t *question)
{
    return answer->reply.body &&
           clock_now_ns() - answer->asked_ns < MAX(question->interval_ns, answer->reply.rest_ms * MS_NS);
}

reply_t pacer_answer(pacer_t *pacer, const paced_question_t *question)
{
    pthread_mutex_lock(&pacer->lock);
    shared_answer_t *answer = place_for(pacer, question->key);
    bool shared = answer && (answer->pending || is_fresh(answer, question));
    int64_t turn_ns = 0;
    if (!answer || (!shared && !book_turn(pacer, question->interval_ns, &turn_ns))) {
        pthread_mutex_unlock(&pacer->lock);
        return reply_text(HTTP_TOO_MANY_REQUESTS, "too many different questions are waiting for the cluster");
    }
    answer->users++;
    if (!shared)
        renew(pacer, answer, question, turn_ns);
    while (answer->pending)
        pthread_cond_wait(&pacer->changed, &pacer->lock);
    reply_t reply = reply_copy(&answer->reply);
    reply.age_ms = (clock_now_ns() - answer->asked_ns) / MS_NS;
    answer->users--;
    pthread_mutex_unlock(&pacer->lock);
    return reply;
}

void pacer_stop(pacer_t *pacer)
{
    pthread_mutex_lock(&pacer->lock);
    pacer->stopping = true;
    pthread_cond_broadcast(&pacer->changed);
    pthread_mutex_unlock(&pacer->lock);
}

void pacer_free(pacer_t *pacer)
{
    for (size_t i = 0; i < PACER_ANSWERS; i++)
        free(pacer->answers[i].reply.body);
    pthread_cond_destroy(&pacer->changed);
    pthread_mutex_destroy(&pacer->lock);
}
