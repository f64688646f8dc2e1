#include "coordinator/engine/reclaim.h"

#include <malloc.h>

/* So that it does not fall in the ticks in which the buffers shrink. */
enum { HEAP_TRIM_DELAY_TICKS = 12 };

static bool any_worker_buffer_is_large(const control_block_t *control)
{
    static const unsigned buffers[] = {SEGMENT_UNDO, SEGMENT_OUTBOX};
    for (unsigned zone = 0; zone < control->workers; zone++) {
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            if (atomic_load(&control->zones[zone].segments[buffers[i]].bytes) > IDLE_BUFFER_BYTES)
                return true;
        }
    }
    return false;
}

/* What a large tick has made the process allocate is free by now, but malloc keeps it until it is told. */
static void trim_heap(engine_t *engine)
{
    const control_block_t *control = engine->memory.control;
    size_t used = engine->input_writer.used;
    for (unsigned zone = 0; engine->workers_ran && zone < control->workers; zone++)
        used += control->zones[zone].report.outbox_bytes;
    engine->heap_bytes = MAX(engine->heap_bytes, used);
    if (peak_note(&engine->heap_peak, used, engine->heap_bytes) < engine->heap_bytes) {
        engine->heap_bytes = 0;
        engine->ticks_to_heap_trim = HEAP_TRIM_DELAY_TICKS;
    }
    if (engine->ticks_to_heap_trim && !--engine->ticks_to_heap_trim) {
        VEC_FREE(&engine->refusals);
        malloc_trim(0);
    }
}

void reclaim_before_tick(engine_t *engine)
{
    const open_question_t *questions = engine->questions;
    engine->population.holds_slots &= questions[ASK_SNAPSHOT].open || questions[ASK_HASH].open;
    /* Workers too have a table by slot. */
    if (population_shrink_slots(&engine->population) || any_worker_buffer_is_large(engine->memory.control))
        engine->due = 0;
    population_shrink_directory(&engine->population);
    trim_heap(engine);
}
