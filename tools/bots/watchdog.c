#include "tools/bots/watchdog.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "tools/support/interrupt.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Waits are counted in rounds, so that time for which the whole process stood still is not held against the script. */
enum { ROUND_MS = 100, SIGNAL_ROUNDS = 10, COMPLAINT_ROUNDS = 20, CPU_SECONDS_MAX = 20 };

static int64_t cpu_limit_ns(void)
{
#ifdef AGRO_DEBUG
    if (getenv("AGRO_SHORT_SCRIPT_CPU")) /* for tests */
        return SECOND_NS / 10;
#endif
    return CPU_SECONDS_MAX * SECOND_NS;
}

/* False once the watchdog is stopped. */
static bool sleep_a_round(watchdog_t *watchdog)
{
    int64_t until_ns = clock_read_ns(CLOCK_MONOTONIC) + ROUND_MS * (SECOND_NS / 1000);
    struct timespec until = {until_ns / SECOND_NS, until_ns % SECOND_NS};
    return sem_clockwait(&watchdog->stop, CLOCK_MONOTONIC, &until) != 0;
}

/* The stuck thread owns the connection, so nothing can be despawned. */
_Noreturn static void end_process(const watchdog_t *watchdog, const char *complaint)
{
    alarm(1); /* what it is stuck in may be a write to standard output or error */
    _exit(complain(EXIT_FAILURE, "%s: %s, in a call that cannot be stopped; what it spawned may still be in the world",
                   watchdog->script, complaint));
}

/* Returns when there is progress, or false once the watchdog is stopped. */
static bool watch_until_progress(watchdog_t *watchdog)
{
    uint64_t progress = watchdog->progress;
    int64_t cpu_deadline_ns = clock_read_ns(watchdog->cpu_clock) + cpu_limit_ns();
    const char *complaint = NULL;
    for (unsigned since_signal = 0, since_complaint = 0; sleep_a_round(watchdog);) {
        if (watchdog->progress != progress)
            return true;
        if (complaint && ++since_complaint == COMPLAINT_ROUNDS)
            end_process(watchdog, complaint);
        if (!complaint && interrupt_came() && ++since_signal == SIGNAL_ROUNDS)
            complaint = "was still running 1 s after the signal to stop";
        if (!complaint && clock_read_ns(watchdog->cpu_clock) > cpu_deadline_ns)
            complaint = "used 20 s of CPU without waiting";
        watchdog->complaint = complaint;
        watchdog->stuck_at = progress;
    }
    return false;
}

static void *watch(void *watchdog)
{
    while (watch_until_progress(watchdog))
        continue;
    return NULL;
}

void watchdog_start(watchdog_t *watchdog, const char *script)
{
    *watchdog = (watchdog_t){.script = script};
    sem_init(&watchdog->stop, 0, 0);
    pthread_getcpuclockid(pthread_self(), &watchdog->cpu_clock);
    /* Signals are for the watched thread, whose waits they end. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&watchdog->thread, NULL, watch, watchdog);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        _exit(complain(EXIT_FAILURE, "%s: cannot start a thread to watch it: %s", script, strerror(error)));
}

void watchdog_stop(watchdog_t *watchdog)
{
    sem_post(&watchdog->stop);
    pthread_join(watchdog->thread, NULL);
    sem_destroy(&watchdog->stop);
}

void watchdog_note_progress(watchdog_t *watchdog)
{
    atomic_fetch_add_explicit(&watchdog->progress, 1, memory_order_relaxed);
}

const char *watchdog_complaint(const watchdog_t *watchdog)
{
    return watchdog->stuck_at == watchdog->progress ? watchdog->complaint : NULL;
}
