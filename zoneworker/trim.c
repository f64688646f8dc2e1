#include "zoneworker/trim.h"

#include <malloc.h>

static void trim_routes(worker_t *worker)
{
    router_free(&worker->router);
}

static void trim_mail(worker_t *worker)
{
    exchange_trim(&worker->exchange);
}

static void trim_sorter(worker_t *worker)
{
    sorter_free(&worker->sorter);
}

static void trim_events(worker_t *worker)
{
    events_free(&worker->step.post.events);
    events_free(&worker->step.post.requested);
}

/* The traces of prey are shared, but are read only in the Think that writes them, and a quiet world has no such. */
static void trim_step(worker_t *worker)
{
    step_t *step = &worker->step;
    VEC_FREE(&step->refusals);
    VEC_FREE(&step->departures);
    VEC_FREE(&step->census);
    VEC_FREE(&step->rows);
    VEC_FREE(&step->near.rows);
    VEC_FREE(&step->tables.zone.scratch);
    VEC_FREE(&step->tables.changes.left_lists_rows);
    VEC_FREE(&step->tables.changes.moves);
    hater_hints_free(&step->tables.hater_hints);
    step_shm(step)->own->prey_moved_count = 0;
    segment_shrink(&step->near.moved_of[step->tables.number], 0);
}

/* Freeing pages takes time, so each tick does one of these, from the last to the first. */
static void (*const trims[])(worker_t *) = {trim_step, trim_events, trim_sorter, trim_mail, trim_routes};

/* As after a flood of them, which the other buffers may hardly have felt. The outbox has then shrunk. */
static bool has_spare_room_for_events(const worker_t *worker)
{
    return worker->step.post.events.room * EVENT_BYTES > 2 * worker->outbox.segment.bytes + IDLE_BUFFER_BYTES / 4;
}

void trim_buffers(worker_t *worker)
{
    size_t used = worker_report(worker)->outbox_bytes + router_bytes(&worker->router) + worker->passed_bytes;
    worker->passed_bytes = 0;
    worker->buffer_bytes = MAX(worker->buffer_bytes, used);
    if (peak_note(&worker->buffer_peak, used, worker->buffer_bytes) < worker->buffer_bytes) {
        worker->buffer_bytes = 0;
        worker->trims_left = COUNT_OF(trims);
    }
    /* The indexes that grow with the rows leave their old places behind. */
    bool has_grown = worker->step.tables.row_room > worker->trimmed_row_room;
    worker->trimmed_row_room = worker->step.tables.row_room;
    if (!worker->router.commands.count)
        VEC_FREE(&worker->router.commands);
    if (worker->trims_left)
        trims[--worker->trims_left](worker);
    else if (has_spare_room_for_events(worker))
        trim_events(worker);
    else if (!has_grown)
        return;
    malloc_trim(0);
}

bool trim_is_pending(const worker_t *worker)
{
    return worker->trims_left || worker->buffer_bytes > IDLE_BUFFER_BYTES;
}
