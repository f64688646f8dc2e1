#include "tools/plot/trace.h"

#include <stdio.h>
#include <string.h>

/* Adds one that is new, unless the trace is full. */
static attacker_t *attacker_of(trace_t *trace, uint64_t id)
{
    size_t count = trace->attackers.count;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (trace->attackers.at[middle].id == id)
            return &trace->attackers.at[middle];
        if (trace->attackers.at[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    if (count == TRACE_ATTACKERS_MAX) {
        trace->overflowed = true;
        return NULL;
    }
    VEC_RESERVE(&trace->attackers, count + 1);
    trace->attackers.count++;
    attacker_t *attacker = &trace->attackers.at[low];
    memmove(attacker + 1, attacker, (count - low) * sizeof *attacker);
    *attacker = (attacker_t){.id = id};
    return attacker;
}

static void note(attacker_t *attacker, uint64_t tick, int64_t threat)
{
    if (!attacker->changes.count || attacker->changes.at[attacker->changes.count - 1].threat != threat)
        *VEC_ADD(&attacker->changes) = (change_t){tick, threat};
    attacker->peak = MAX(attacker->peak, threat);
    attacker->seen_tick = tick;
}

void trace_add_sample(trace_t *trace, uint64_t tick, const agro_entity_t *entity)
{
    trace->last_tick = tick;
    if (entity) {
        trace->existed = true;
        snprintf(trace->template_name, sizeof trace->template_name, "%s", entity->template_name);
    }
    for (size_t i = 0; entity && i < entity->hates_count; i++) {
        attacker_t *attacker = attacker_of(trace, entity->hates[i]->id);
        if (attacker)
            note(attacker, tick, (int64_t)entity->hates[i]->threat);
    }
    for (size_t i = 0; i < trace->attackers.count; i++) {
        if (trace->attackers.at[i].seen_tick != tick)
            note(&trace->attackers.at[i], tick, NOT_LISTED);
    }
}

void trace_add_events(trace_t *trace, const agro_message_t *tick)
{
    for (size_t i = 0; i < tick->event_count; i++) {
        const agro_event_t *event = &tick->events[i];
        if (event->kind != AGRO_EVENT_TARGET || event->id != trace->id)
            continue;
        trace->existed = true;
        if (trace->switches.count < TRACE_SWITCHES_MAX)
            *VEC_ADD(&trace->switches) = (switch_t){tick->tick, event->target, event->reason};
        else
            trace->overflowed = true;
    }
}

void trace_free(trace_t *trace)
{
    for (size_t i = 0; i < trace->attackers.count; i++)
        VEC_FREE(&trace->attackers.at[i].changes);
    VEC_FREE(&trace->attackers);
    VEC_FREE(&trace->switches);
}
