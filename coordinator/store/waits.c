#include "coordinator/store/waits.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/units.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#define PAUSE_NS (50 * MS_NS)
#define LOG_EVERY_NS (10 * SECOND_NS)

void waits_open(waits_t *waits, void (*sleep)(void *context, int64_t until_ns), void *context)
{
    *waits = (waits_t){.sleep = sleep, .context = context, .owner = pthread_self(), .limit_ns = INT64_MAX};
    pthread_mutex_init(&waits->lock, NULL);
}

void waits_close(waits_t *waits)
{
    pthread_mutex_destroy(&waits->lock);
}

bool waits_is_owner(const waits_t *waits)
{
    return pthread_equal(pthread_self(), waits->owner);
}

bool waits_have_limit(const waits_t *waits)
{
    return waits->limit_ns < INT64_MAX;
}

void waits_note_stall(waits_t *waits, int64_t began_ns)
{
    int64_t now_ns = clock_now_ns();
    if (waits_is_owner(waits)) {
        waits->stalled_ns += now_ns - MAX(began_ns, waits->stall_end_ns);
        waits->stall_end_ns = now_ns;
    }
}

void waits_sleep(waits_t *waits, int64_t duration_ns)
{
    int64_t until_ns = clock_now_ns() + duration_ns;
    if (!waits->sleep || !waits_is_owner(waits)) {
        usleep((useconds_t)(duration_ns / 1000));
        return;
    }
    do
        waits->sleep(waits->context, until_ns);
    while (clock_now_ns() < until_ns);
}

wait_cause_t waits_cause(waits_t *waits)
{
    pthread_mutex_lock(&waits->lock);
    wait_cause_t cause = waits->count ? waits->cause : (wait_cause_t){""};
    pthread_mutex_unlock(&waits->lock);
    return cause;
}

wait_t wait_begin(waits_t *waits)
{
    return (wait_t){.waits = waits, .began_ns = clock_now_ns()};
}

bool wait_again(wait_t *wait, const char *format, ...)
{
    waits_t *waits = wait->waits;
    wait_cause_t cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    int64_t now_ns = clock_now_ns();
    wait->is_given_up = now_ns - wait->began_ns >= waits->limit_ns;

    pthread_mutex_lock(&waits->lock);
    bool is_news = waits->count == 0 || now_ns - waits->logged_ns >= LOG_EVERY_NS;
    waits->count += !wait->has_failed;
    waits->cause = cause;
    if (is_news)
        waits->logged_ns = now_ns;
    pthread_mutex_unlock(&waits->lock);
    wait->has_failed = true;

    if (wait->is_given_up) {
        log_error("gave up waiting: %s", cause.text);
        return false;
    }
    if (is_news)
        log_warning("waiting: %s", cause.text);
    waits_sleep(waits, PAUSE_NS);
    return true;
}

void wait_end(const wait_t *wait)
{
    waits_t *waits = wait->waits;
    if (!wait->has_failed)
        return;
    int64_t waited_ns = clock_now_ns() - wait->began_ns;
    waits_note_stall(waits, wait->began_ns);
    pthread_mutex_lock(&waits->lock);
    bool is_last = --waits->count == 0;
    pthread_mutex_unlock(&waits->lock);
    if (is_last && !wait->is_given_up)
        log_info("going on, after a wait of %.1f s", (double)waited_ns / SECOND_NS);
}
