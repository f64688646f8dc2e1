/* A tick as a transaction: it is tried until it is done, or its input is given up. */
#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/engine/orders.h"
#include "coordinator/engine/placing.h"
#include "coordinator/engine/reclaim.h"

#include <stdio.h>

static fate_t attempt(engine_t *engine, const tick_input_t *input)
{
    if (!input_writer_fill(&engine->input_writer, input->batches, input->batch_count) ||
        !population_admit(&engine->population, &engine->input_writer))
        return FATE_STARVED;
    uint64_t inherited = 0;
    if (!input_writer_append(&engine->input_writer, engine->inherited.at, engine->inherited.count * sizeof(inherited_t),
                             &inherited))
        return FATE_STARVED;
    memory_input(&engine->memory)->inherited = inherited;
    engine->workers_ran = engine->input_writer.command_count || input->settings || engine->due <= engine->next_tick;
    if (!engine->workers_ran)
        return FATE_DONE;
    uint64_t areas = 0;
    if (!input_writer_append(&engine->input_writer, input->areas.at, input->areas.bytes, &areas))
        return FATE_STARVED;
    memory_input(&engine->memory)->areas = areas;
    balance_before_tick(&engine->balance);
    place_slots_by_zone(&engine->population);
    place_births(&engine->population);
    order_t *order = &engine->memory.control->order;
    order->kind = ORDER_TICK;
    order->tick = engine->next_tick;
    order->new_settings = input->settings != NULL;
    order->on_request = input->on_request | EVENTS_ALWAYS_MADE;
    CRASH_POINT("input_ready");
    return orders_carry_out(engine);
}

static bool has_commands(const tick_input_t *input)
{
    for (size_t i = 0; i < input->batch_count; i++) {
        if (input->batches[i].count && !input->batches[i].refused)
            return true;
    }
    return false;
}

/* Live commands must fit in shared memory. New settings are accepted already, so with them the buffers may go to disk,
 * and the commands are refused only for making the world too large. */
static fate_t attempt_whole(engine_t *engine, const tick_input_t *input)
{
    order_t *order = &engine->memory.control->order;
    order->keeps_reserve = !input->is_stored && has_commands(input);
    engine->spill.is_forbidden = order->keeps_reserve && !input->settings;
    fate_t fate = attempt(engine, input);
    order->keeps_reserve = engine->spill.is_forbidden = false;
    return fate;
}

static void refuse_batches(engine_t *engine, const tick_input_t *input, fate_t fate, bool spares_removals)
{
    char detail[DETAIL_BYTES] = "the workers died again and again on this tick's input";
    bool is_logged = fate != FATE_STARVED;
    if (fate == FATE_STARVED)
        memory_explain(&engine->memory, detail, sizeof detail);
    else
        engine->stats.poisoned_ticks++;
    for (size_t i = 0; i < input->batch_count; i++) {
        tick_batch_t *batch = &input->batches[i];
        if (batch->refused || (spares_removals && input_writer_only_removes(&engine->input_writer, batch)))
            continue;
        batch->refused = fate == FATE_STARVED ? REASON_NO_MEMORY : REASON_POISONED;
        snprintf(batch->detail, sizeof batch->detail, "%s", detail);
        is_logged = true;
    }
    if (is_logged)
        log_error("tick %u runs without its input%s: %s", engine->next_tick,
                  has_commands(input) ? ", but for batches that only remove" : "", detail);
}

/* The workers roll back before the population does, since they write the views that it gives back. */
static fate_t attempt_with_less(engine_t *engine, const tick_input_t *input, fate_t fate, bool spares_removals)
{
    engine->handoffs_held_until = MAX(engine->handoffs_held_until, engine->next_tick + 1);
    refuse_batches(engine, input, fate, spares_removals);
    input_writer_undo(&engine->input_writer);
    fate = orders_start_workers(engine);
    if (fate != FATE_DONE)
        return fate;
    population_undo(&engine->population);
    return attempt(engine, input);
}

/* Removals are a full world's way out, so they are the last to be refused. */
static fate_t attempt_until_done(engine_t *engine, const tick_input_t *input)
{
    fate_t fate = attempt_whole(engine, input);
    if (fate == FATE_DONE || (fate == FATE_STARVED && (input->is_stored || !has_commands(input))))
        return fate;
    if (fate == FATE_STARVED) {
        fate = attempt_with_less(engine, input, fate, true);
        if (fate == FATE_DONE || !has_commands(input))
            return fate;
    }
    return attempt_with_less(engine, input, fate, false);
}

static int by_place_in_input(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(((const tick_refusal_t *)first)->batch, ((const tick_refusal_t *)second)->batch);
    RETURN_IF_DIFFERENT(((const tick_refusal_t *)first)->row, ((const tick_refusal_t *)second)->row);
    return 0;
}

static void gather_refusals(engine_t *engine)
{
    const input_t *input = memory_input(&engine->memory);
    const input_batch_t *batches = input_at(input, input->batches);
    engine->refusals.count = 0;
    orders_gather(engine, BUNDLE_REFUSALS, &engine->answers);
    for (size_t i = 0; i < engine->answers.count; i++) {
        const refusal_t *refusals = (const refusal_t *)engine->answers.at[i].at;
        for (size_t k = 0; k < engine->answers.at[i].bytes / sizeof *refusals; k++) {
            const input_batch_t *batch = input_batch_of(input, refusals[k].cause);
            *VEC_ADD(&engine->refusals) = (tick_refusal_t){engine->input_writer.origins.at[batch - batches],
                                                           refusals[k].cause - batch->first_cause, refusals[k].reason};
        }
    }
    if (engine->refusals.count)
        qsort(engine->refusals.at, engine->refusals.count, sizeof(tick_refusal_t), by_place_in_input);
}

static void gather_pieces(engine_t *engine, tick_outcome_t *outcome)
{
    orders_gather(engine, BUNDLE_CROSSINGS, &engine->crossings);
    engine->pieces.count = 0;
    for (unsigned kind = BUNDLE_EVENT_PIECES; kind <= BUNDLE_CROSSING_PIECES; kind++) {
        orders_gather(engine, kind, &engine->answers);
        for (size_t i = 0; i < engine->answers.count; i++)
            *VEC_ADD(&engine->pieces) = engine->answers.at[i];
    }
    outcome->crossings = engine->crossings.at;
    outcome->crossing_frames = engine->crossings.count;
    outcome->pieces = engine->pieces.at;
}

static void gather_outcome(engine_t *engine, tick_outcome_t *outcome)
{
    orders_gather(engine, BUNDLE_EVENTS, &engine->events);
    orders_gather(engine, BUNDLE_REQUESTED, &engine->requested);
    gather_refusals(engine);
    outcome->events = engine->events.at;
    outcome->event_frames = engine->events.count;
    outcome->requested = engine->requested.at;
    outcome->requested_frames = engine->requested.count;
    outcome->refusals = engine->refusals.at;
    outcome->refusal_count = engine->refusals.count;
    for (unsigned zone = 0; zone < engine->memory.control->workers; zone++) {
        outcome->event_count += engine->memory.control->zones[zone].report.events;
        outcome->digest += engine->memory.control->zones[zone].report.digest;
    }
}

static bool change_settings(engine_t *engine, const tick_input_t *input)
{
    const settings_t *old = memory_settings(&engine->memory);
    for (uint32_t i = 0; i < old->template_count; i++) {
        const template_t *template = &old->templates[i];
        *VEC_ADD(&engine->inherited) = (inherited_t){template->max_hp, template->level, template->faction};
    }
    if (!orders_put_settings(engine, input->settings, input->maps))
        return false;
    input_writer_open(&engine->input_writer, &engine->memory);
    return true;
}

bool engine_run(engine_t *engine, const tick_input_t *input, tick_outcome_t *outcome)
{
    *outcome = (tick_outcome_t){.tick = engine->next_tick, .copier = engine->copier};
    if (engine->next_tick >= TICK_LIMIT) {
        log_error("the world has run its last tick, %u", engine->next_tick);
        return false;
    }
    for (size_t i = 0; i < input->batch_count; i++)
        input->batches[i].refused = REASON_NONE;
    reclaim_before_tick(engine);
    engine->inherited.count = 0;
    if (input->settings && !change_settings(engine, input))
        return orders_give_up(engine, FATE_STARVED, "take up the new settings");
    fate_t fate = attempt_until_done(engine, input);
    if (fate != FATE_DONE)
        return orders_give_up(engine, fate, input->is_stored ? "replay a tick" : "run the tick even without input");
    if (engine->workers_ran)
        gather_outcome(engine, outcome);
    if (engine->workers_ran && input->areas.bytes)
        gather_pieces(engine, outcome);
    return true;
}

/* Every zone reports the same ones. */
static void add_new_factions(engine_t *engine)
{
    orders_gather(engine, BUNDLE_FACTIONS, &engine->answers);
    for (size_t i = 0; engine->answers.count && i < engine->answers.at[0].bytes / sizeof(uint32_t); i++)
        input_writer_add_faction(&engine->input_writer, ((const uint32_t *)engine->answers.at[0].at)[i]);
}

void engine_commit(engine_t *engine)
{
    const control_block_t *control = engine->memory.control;
    engine->next_tick++;
    if (!engine->workers_ran)
        return;
    orders_commit(engine);
    add_new_factions(engine);
    engine->due = TICK_NEVER;
    for (unsigned zone = 0; zone < control->workers; zone++)
        engine->due = MIN(engine->due, control->zones[zone].report.due);
    uint32_t version = control->cuts.version;
    balance_after_tick(&engine->balance);
    if (version != control->cuts.version)
        engine->due = 0;
}
