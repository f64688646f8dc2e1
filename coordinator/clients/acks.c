#include "coordinator/clients/acks.h"

#include "common/base/log.h"

#include <inttypes.h>

void acks_init(acks_t *acks, sessions_t *sessions, const world_t *world)
{
    *acks = (acks_t){.sessions = sessions, .world = world};
    acks->early = receipts_new();
    acks->unmarked = receipts_new();
}

void acks_free(acks_t *acks)
{
    receipts_free(acks->early);
    receipts_free(acks->unmarked);
    VEC_FREE(&acks->marks);
    VEC_FREE(&acks->refused_rows);
    VEC_FREE(&acks->refused_reasons);
}

static void post_ack(acks_t *acks, session_t *session, Agro__Ack *ack)
{
    if (session)
        sessions_post(acks->sessions, session, outgoing_new(REPLY(ACK, ack, ack), 0));
}

static void post_repeat(acks_t *acks, session_t *session, Agro__Ack ack)
{
    ack.repeated = true;
    post_ack(acks, session, &ack);
}

void acks_repeat(acks_t *acks, session_t *session, uint64_t number, imprint_t imprint)
{
    if (!session)
        return;
    const Agro__Ack *early = receipts_find(acks->early, session->name, number);
    post_repeat(acks, session, early ? *early : senders_recall(acks->world->senders, session->name, number, imprint));
}

void acks_number_taken(acks_t *acks, session_t *session, uint64_t number)
{
    post_repeat(acks, session, senders_number_taken(number));
}

void acks_refuse(acks_t *acks, session_t *session, uint64_t number, reason_t reason, const char *detail)
{
    Agro__Ack ack = AGRO__ACK__INIT;
    ack.number = number;
    ack.refused = (Agro__Reason)reason;
    ack.detail = (char *)detail;
    post_ack(acks, session, &ack);
    if (!session->read_only) {
        receipts_keep(acks->early, session->name, &ack);
        receipts_keep(acks->unmarked, session->name, &ack);
    }
    acks->sessions->refusals[reason]++;
    log_warning("refused batch %" PRIu64 " of client \"%s\": %s: %s", number, session->name, reason_name(reason),
                detail);
}

/* Where the next batch's results are, in the tick's input and in its refusals. */
typedef struct {
    tick_batch_t *input;
    size_t batch, refusal;
} results_t;

static void read_results(acks_t *acks, const tick_outcome_t *outcome, results_t *next, Agro__Ack *ack)
{
    while (next->refusal < outcome->refusal_count && outcome->refusals[next->refusal].batch < next->batch)
        next->refusal++;
    size_t first = next->refusal;
    for (; next->refusal < outcome->refusal_count && outcome->refusals[next->refusal].batch == next->batch;
         next->refusal++) {
        acks->refused_rows.at[next->refusal] = outcome->refusals[next->refusal].row;
        acks->refused_reasons.at[next->refusal] = outcome->refusals[next->refusal].reason;
    }
    if (next->refusal > first) {
        ack->n_refused_command = ack->n_refused_reason = next->refusal - first;
        ack->refused_command = acks->refused_rows.at + first;
        ack->refused_reason = acks->refused_reasons.at + first;
    }

    tick_batch_t *batch = &next->input[next->batch++];
    if (batch->refused) {
        ack->refused = (Agro__Reason)batch->refused;
        ack->detail = batch->detail;
    }
}

static void prepare_one(acks_t *acks, queue_entry_t *entry, const tick_outcome_t *outcome, results_t *next)
{
    Agro__Ack *ack = &entry->ack;
    agro__ack__init(ack);
    ack->number = entry->number;
    ack->tick = outcome->tick;
    if (entry->count > 0)
        read_results(acks, outcome, next, ack);
    bool is_clean = !ack->refused && ack->n_refused_command == 0;
    *VEC_ADD(&acks->marks) = (batch_mark_t){entry->name, entry->number, is_clean ? NULL : ack, false, entry->imprint};
}

batch_marks_t acks_prepare(acks_t *acks, batch_queue_t *queue, const tick_outcome_t *outcome)
{
    acks->marks.count = 0;
    for (const receipt_t *early = receipts_oldest(acks->unmarked); early; early = receipts_next(early))
        *VEC_ADD(&acks->marks) = (batch_mark_t){early->name, early->ack.number, &early->ack, true, {0}};

    VEC_RESERVE(&acks->refused_rows, outcome->refusal_count);
    VEC_RESERVE(&acks->refused_reasons, outcome->refusal_count);
    results_t next = {.input = queue->input.at, .batch = queue->own_count};
    queue_entry_t *entry = STAILQ_FIRST(&queue->entries);
    for (size_t i = 0; i < queue->taken; i++, entry = STAILQ_NEXT(entry, in_queue)) {
        if (entry->type == ENTRY_BATCH)
            prepare_one(acks, entry, outcome, &next);
        else if (entry->type == ENTRY_FORGET)
            *VEC_ADD(&acks->marks) = (batch_mark_t){.name = entry->name};
    }
    return (batch_marks_t){.at = acks->marks.at, .count = acks->marks.count};
}

void acks_end_tick(acks_t *acks)
{
    for (const receipt_t *early; (early = receipts_oldest(acks->unmarked));)
        receipts_void(acks->unmarked, early->name, early->ack.number);
}

void acks_send(acks_t *acks, session_t *session, queue_entry_t *entry)
{
    Agro__Ack *ack = &entry->ack;
    if (ack->refused) {
        acks->sessions->refusals[ack->refused]++;
        log_warning("tick %" PRIu64 " refused batch %" PRIu64 " of client \"%s\": %s: %s", ack->tick, entry->number,
                    entry->name, reason_name(ack->refused), ack->detail);
    }
    post_ack(acks, session, ack);
    if (session)
        session->tick_owed = true;
}
