/* Putting questions to the workers between ticks, and passing on what they answer. */
#include "common/base/log.h"
#include "coordinator/engine/orders.h"

#include <stdio.h>

enum { SLICE_BYTES_MAX = 2 << 20, SWEEPS_AT_ONCE = 2 /* that fill an outbox: a snapshot and a dump */ };
enum { WARMED_WORLD_LEAST = 16384 };

static int by_id(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(*(const uint64_t *)first, *(const uint64_t *)second);
    return 0;
}

/* An id that is asked for twice is answered once. */
static void copy_ids(dump_order_t *order, const Agro__Dump *dump)
{
    size_t count = MIN(dump->n_ids, DUMP_IDS_MAX);
    for (size_t i = 0; i < count; i++)
        order->ids[i] = dump->ids[i];
    qsort(order->ids, count, sizeof *order->ids, by_id);
    order->id_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || order->ids[i] != order->ids[i - 1])
            order->ids[order->id_count++] = order->ids[i];
    }
}

bool engine_ask(engine_t *engine, const engine_question_t *question)
{
    open_question_t *open = &engine->questions[question->kind];
    order_t *order = &engine->memory.control->order;
    const Agro__Survey *survey = question->survey;
    if (open->open)
        return false;
    *open = (open_question_t){.open = true, .answer = question->answer, .context = question->context};
    open->warming = question->can_wait && engine->population.count >= WARMED_WORLD_LEAST;
    if (question->kind == ASK_DUMP_IDS)
        copy_ids(&order->dump, question->dump);
    if (question->kind == ASK_DUMP) {
        order->dump.one_instance = question->dump && question->dump->one_instance;
        order->dump.instance = question->dump ? question->dump->instance : 0;
    }
    if (question->kind == ASK_SURVEY)
        order->survey =
            (survey_order_t){survey->instance, survey->min_x,   survey->min_y, survey->max_x,   survey->max_y,
                             survey->limit,    survey->columns, survey->rows,  survey->subject, survey->id};
    return true;
}

void engine_cancel(engine_t *engine, ask_kind_t kind)
{
    open_question_t *question = &engine->questions[kind];
    engine->cancelled |= question->open && (question->started || question->warming);
    question->open = false;
}

static bool is_under_way(const engine_t *engine, const open_question_t *question)
{
    return question->started && question->worker_stops == engine->workers.stops;
}

bool engine_has_work(const engine_t *engine, unsigned paused)
{
    for (ask_kind_t kind = 0; kind < ASK_COUNT; kind++) {
        const open_question_t *question = &engine->questions[kind];
        if (question->open && (!(paused >> kind & 1) || !is_under_way(engine, question)))
            return true;
    }
    return engine->cancelled;
}

static uint64_t slice_bytes(const control_block_t *control)
{
    if (control->zones[0].segments[SEGMENT_OUTBOX].is_on_disk)
        return SLICE_BYTES_MAX;
    uint64_t share = control_free_bytes(control) / (4 * SWEEPS_AT_ONCE * control->workers);
    return MIN(share, SLICE_BYTES_MAX);
}

static void write_order(engine_t *engine, unsigned paused)
{
    order_t *order = &engine->memory.control->order;
    order->kind = ORDER_ANSWER;
    order->tick = engine->next_tick;
    order->open = order->start = order->warm = 0;
    order->sweep = ~paused;
    order->slice_bytes = slice_bytes(engine->memory.control);
    for (ask_kind_t kind = 0; kind < ASK_COUNT; kind++) {
        open_question_t *question = &engine->questions[kind];
        if (question->open && question->warming) {
            order->warm |= 1U << kind;
            continue;
        }
        order->open |= (unsigned)question->open << kind;
        if (!question->open || is_under_way(engine, question))
            continue;
        order->start |= 1U << kind;
        question->started = true;
        question->worker_stops = engine->workers.stops;
        question->part = (engine_part_t){.next_tick = engine->next_tick, .first = true};
        if (kind == ASK_HASH || kind == ASK_SNAPSHOT)
            question->part.hash = engine->instances.hash;
    }
}

static bool is_warm(const engine_t *engine, ask_kind_t kind)
{
    const control_block_t *control = engine->memory.control;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        if (!(control->zones[zone].report.warm >> kind & 1))
            return false;
    }
    return true;
}

static void pass_on(engine_t *engine, ask_kind_t kind)
{
    const control_block_t *control = engine->memory.control;
    open_question_t *question = &engine->questions[kind];
    question->part.last = true;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        question->part.last &= control->zones[zone].report.answered >> kind & 1;
        question->part.hash += control->zones[zone].report.hash[kind];
    }
    orders_gather(engine, BUNDLE_ANSWER + kind, &engine->answers);
    engine_part_t part = question->part;
    part.frames = engine->answers.at;
    part.frame_count = engine->answers.count;
    question->part.first = false;
    question->open = !part.last;
    if (part.first || part.last || part.frame_count)
        question->answer(question->context, &part);
}

/* New workers know nothing of the open questions, so each try needs its own order. */
static fate_t try_order(engine_t *engine)
{
    write_order(engine, engine->paused);
    return workers_order(&engine->workers);
}

/* A question changes nothing, so one that cannot be answered need not end the world. */
static fate_t refuse_questions(engine_t *engine, fate_t fate)
{
    char detail[DETAIL_BYTES] = "the workers died again and again while answering";
    if (fate == FATE_STARVED)
        memory_explain(&engine->memory, detail, sizeof detail);
    log_error("cannot answer a question: %s", detail);
    for (ask_kind_t kind = 0; kind < ASK_COUNT; kind++) {
        open_question_t *question = &engine->questions[kind];
        if (!question->open)
            continue;
        engine_part_t part = question->part;
        part.last = true;
        part.refused = fate == FATE_STARVED ? REASON_NO_MEMORY : REASON_POISONED;
        part.detail = detail;
        question->open = false;
        question->answer(question->context, &part);
    }
    return orders_start_workers(engine);
}

bool engine_work(engine_t *engine, unsigned paused)
{
    workers_check(&engine->workers);
    bool any_open = engine->cancelled;
    for (ask_kind_t kind = 0; kind < ASK_COUNT; kind++)
        any_open |= engine->questions[kind].open;
    engine->paused = paused;
    engine->cancelled = false;
    if (!any_open)
        spill_tend(&engine->spill, engine->next_tick);
    engine->spill.is_forbidden = any_open && !engine->questions[ASK_SNAPSHOT].open;
    fate_t fate = any_open ? orders_retry(engine, try_order) : orders_start_workers(engine);
    engine->spill.is_forbidden = false;
    if (fate != FATE_DONE && any_open) {
        fate = refuse_questions(engine, fate);
        any_open = false;
    }
    if (fate != FATE_DONE)
        return orders_give_up(engine, fate, "replace a worker");
    for (ask_kind_t kind = 0; any_open && kind < ASK_COUNT; kind++) {
        open_question_t *question = &engine->questions[kind];
        if (question->open && question->started)
            pass_on(engine, kind);
        else if (question->open && question->warming)
            question->warming = !is_warm(engine, kind);
    }
    return true;
}
