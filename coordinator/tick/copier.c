#include "coordinator/tick/copier.h"

#include "common/base/units.h"
#include "common/base/vec.h"
#include "coordinator/tick/thread.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>

/* Smaller ones are made at once, which bounds the list. */
enum { LISTED_LEAST_BYTES = 1024 };

typedef struct {
    uint8_t *to;
    const uint8_t *from;
    size_t bytes;
} copy_t;

typedef struct {
    copier_t *copier;
    pthread_t thread;
    sem_t go;
} helper_t;

struct copier {
    unsigned threads, started;
    helper_t helpers[COPIER_THREADS_MAX - 1];
    VEC(copy_t) copies;
    size_t bytes;
    size_t shares; /* 0 ends a helper */
    _Atomic size_t helping;
    sem_t done;
};

copier_t *copier_new(void)
{
    copier_t *copier = must_calloc(1, sizeof *copier);
    copier->threads = 1;
    sem_init(&copier->done, 0, 0);
    return copier;
}

void copier_free(copier_t *copier)
{
    copier->shares = 0;
    for (helper_t *helper = copier->helpers; helper < copier->helpers + copier->started; helper++) {
        sem_post(&helper->go);
        pthread_join(helper->thread, NULL);
        sem_destroy(&helper->go);
    }
    sem_destroy(&copier->done);
    VEC_FREE(&copier->copies);
    free(copier);
}

void copier_set_threads(copier_t *copier, unsigned threads)
{
    copier->threads = MIN(threads, COPIER_THREADS_MAX);
}

void copier_add(copier_t *copier, void *to, const void *from, size_t bytes)
{
    if (!copier || copier->threads == 1 || bytes < LISTED_LEAST_BYTES) {
        memcpy(to, from, bytes);
        return;
    }
    *VEC_ADD(&copier->copies) = (copy_t){to, from, bytes};
    copier->bytes += bytes;
}

/* The shares are equal cuts of all the copies, laid end to end. */
static void copy_share(const copier_t *copier, size_t share)
{
    size_t first = copier->bytes * share / copier->shares;
    size_t end = copier->bytes * (share + 1) / copier->shares;
    size_t passed = 0;
    for (const copy_t *copy = copier->copies.at; passed < end; passed += copy++->bytes) {
        size_t skipped = MAX(first, passed) - passed;
        size_t until = MIN(end - passed, copy->bytes);
        if (skipped < until)
            memcpy(copy->to + skipped, copy->from + skipped, until - skipped);
    }
}

/* A stop and a continue can interrupt it, even with signals blocked. */
static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *help(void *argument)
{
    helper_t *helper = argument;
    copier_t *copier = helper->copier;
    for (await(&helper->go); copier->shares; await(&helper->go)) {
        copy_share(copier, (size_t)(helper - copier->helpers) + 1);
        if (atomic_fetch_sub(&copier->helping, 1) == 1)
            sem_post(&copier->done);
    }
    return NULL;
}

/* After a failure it makes do with the threads that it has. */
static void start_helper(copier_t *copier)
{
    helper_t *helper = &copier->helpers[copier->started];
    helper->copier = copier;
    sem_init(&helper->go, 0, 0);
    if (thread_start(&helper->thread, "copier", help, helper))
        copier->started++;
    else
        copier->threads = copier->started + 1;
}

void copier_finish(copier_t *copier)
{
    if (!copier || !copier->bytes)
        return;
    size_t wanted = MAX(copier->bytes / COPIER_SHARE_LEAST_BYTES, 1);
    while (copier->started + 1 < MIN(wanted, copier->threads))
        start_helper(copier);
    copier->shares = MIN(wanted, copier->threads);
    copier->helping = copier->shares - 1;
    for (size_t i = 0; i + 1 < copier->shares; i++)
        sem_post(&copier->helpers[i].go);
    copy_share(copier, 0);
    if (copier->shares > 1)
        await(&copier->done);
    copier->copies.count = copier->bytes = 0;
}
