#include "tests/soak/ledger.h"

#include <inttypes.h>

ledger_entry_t *ledger_open_entry(ledger_t *ledger)
{
    for (size_t i = 0; i < LEDGER_WITNESSES; i++) {
        size_t at = (ledger->last_serial + i) % LEDGER_WITNESSES;
        if (ledger->open[at].serial)
            continue;
        ledger->findings->batches++;
        ledger->open[at] = (ledger_entry_t){.serial = ++ledger->last_serial, .witness = at + 1};
        return &ledger->open[at];
    }
    abort();
}

size_t ledger_open_count(const ledger_t *ledger)
{
    size_t count = 0;
    for (size_t i = 0; i < LEDGER_WITNESSES; i++)
        count += ledger->open[i].serial != 0;
    return count;
}

static bool accuse(ledger_t *ledger, const ledger_entry_t *entry, const char *what)
{
    return soak_fault(ledger->findings,
                      "%s: batch %" PRIu64 " of client %" PRIu64 " (serial %" PRIu64 "); its tick is %" PRIu64
                      " by the acknowledgement, %" PRIu64 " by the events and %" PRIu64 " by the dump",
                      what, entry->number, entry->sender, entry->serial, entry->claimed_tick, entry->event_tick,
                      entry->tick);
}

static bool has_right_refusals(const ledger_entry_t *entry, const agro_ack_t *ack)
{
    bool names_bad_row = false;
    for (size_t i = 0; i < ack->refusal_count; i++) {
        if (ack->refusals[i].row < entry->sure_rows)
            return false;
        names_bad_row |= ack->refusals[i].row == entry->bad_row && ack->refusals[i].reason == AGRO_REASON_UNKNOWN_ID;
    }
    return names_bad_row == (entry->bad_row != 0);
}

static ledger_entry_t *awaiting(ledger_t *ledger, uint64_t sender, uint64_t number)
{
    for (ledger_entry_t *entry = ledger->open; entry < ledger->open + LEDGER_WITNESSES; entry++)
        if (entry->serial && entry->sender == sender && entry->number == number && entry->claim == CLAIM_NONE_YET)
            return entry;
    return NULL;
}

/* No state is ever lost here, and too few batches are refused for one to be forgotten. That leaves one cause of
 * `unknown`: numbers that a second client of the same name has used or skipped. */
void ledger_note_ack(ledger_t *ledger, uint64_t sender, bool is_contested, const agro_ack_t *ack)
{
    soak_findings_t *findings = ledger->findings;
    ledger_entry_t *entry = awaiting(ledger, sender, ack->number);
    if (!entry) {
        soak_fault(findings, "an answer too many: batch %" PRIu64 " of client %" PRIu64, ack->number, sender);
        return;
    }
    entry->claim = ack->unknown ? CLAIM_UNKNOWN : ack->refused ? CLAIM_REFUSED : CLAIM_APPLIED;
    entry->claimed_tick = ack->tick;
    findings->repeated += ack->repeated;
    findings->unknown += ack->unknown;
    findings->no_memory += ack->refused == AGRO_REASON_NO_MEMORY;
    if (ack->lost)
        accuse(ledger, entry, "lost, though the world is not");
    else if (ack->unknown && !(ack->repeated && is_contested))
        accuse(ledger, entry, "unknown without cause");
    else if (ack->refused && ack->refused != AGRO_REASON_NO_MEMORY)
        soak_fault(findings, "a batch is refused as %s: %s", agro_reason_name(ack->refused), ack->detail);
    else if (entry->claim == CLAIM_APPLIED && !ack->tick && !ack->repeated)
        accuse(ledger, entry, "acknowledged without a tick");
    else if (entry->claim == CLAIM_APPLIED && !has_right_refusals(entry, ack))
        accuse(ledger, entry, "acknowledged with the wrong commands refused");
}

void ledger_note_replaced(ledger_t *ledger, uint64_t sender)
{
    for (ledger_entry_t *entry = ledger->open; entry < ledger->open + LEDGER_WITNESSES; entry++) {
        if (entry->serial && entry->sender == sender && entry->claim == CLAIM_NONE_YET) {
            entry->claim = CLAIM_REPLACED;
            ledger->findings->unanswered++;
        }
    }
}

void ledger_note_event(ledger_t *ledger, uint64_t tick, const agro_event_t *event)
{
    if (event->kind != AGRO_EVENT_DAMAGED || event->id - 1 >= LEDGER_WITNESSES)
        return;
    ledger_entry_t *entry = &ledger->open[event->id - 1];
    if (entry->serial != (uint64_t)event->amount || entry->event_tick)
        soak_fault(ledger->findings, "an event comes twice or late: serial %" PRId64 " in tick %" PRIu64, event->amount,
                   tick);
    entry->event_tick = tick;
}

void ledger_note_gap(ledger_t *ledger, ledger_gap_t gap)
{
    *VEC_ADD(&ledger->gaps) = gap;
    ledger->findings->gaps++;
}

static bool is_in_gap(const ledger_t *ledger, uint64_t tick)
{
    for (size_t i = 0; i < ledger->gaps.count; i++)
        if (tick >= ledger->gaps.at[i].from_tick && tick < ledger->gaps.at[i].next_tick)
            return true;
    return false;
}

/* What is wrong with a closed entry, or NULL. */
static const char *verdict(const ledger_t *ledger, const ledger_entry_t *entry)
{
    if (entry->claim == CLAIM_APPLIED && !entry->tick)
        return "acknowledged, but never applied";
    if (entry->claim == CLAIM_REFUSED && entry->tick)
        return "refused, but applied";
    if (entry->claim == CLAIM_APPLIED && entry->claimed_tick && entry->claimed_tick != entry->tick)
        return "acknowledged with the wrong tick";
    if (entry->event_tick != entry->tick && (entry->event_tick || !is_in_gap(ledger, entry->tick)))
        return "the events and the world disagree";
    for (const ledger_entry_t *other = ledger->closed.at; other < ledger->closed.at + ledger->closed.count; other++)
        if (other->sender == entry->sender && other->serial > entry->serial && other->tick && other->tick < entry->tick)
            return "overtaken by a later batch";
    return NULL;
}

static bool audit_witness(ledger_t *ledger, size_t at, const ledger_witness_t *witness)
{
    ledger_entry_t *entry = &ledger->open[at];
    uint64_t damage = LEDGER_WITNESS_HP - witness->hp - ledger->damage[at];
    if (damage && damage != entry->serial)
        return soak_fault(ledger->findings,
                          "a batch applied twice or late, or was undone: witness %zu lost %" PRId64
                          " health, and waits for serial %" PRIu64,
                          at + 1, (int64_t)damage, entry->serial);
    if (entry->claim == CLAIM_NONE_YET)
        return true;
    if ((damage != 0) != (witness->fade == entry->serial))
        return accuse(ledger, entry, "applied in part");
    entry->tick = damage ? witness->fade_until - LEDGER_FADE_TICKS : 0;
    ledger->damage[at] += damage;
    ledger->findings->applied += damage != 0;
    ledger->findings->seen_in_events += entry->event_tick != 0;
    *VEC_ADD(&ledger->closed) = *entry;
    *entry = (ledger_entry_t){0};
    return true;
}

bool ledger_audit(ledger_t *ledger, const ledger_witness_t witnesses[LEDGER_WITNESSES])
{
    ledger->closed.count = 0;
    for (size_t i = 0; i < LEDGER_WITNESSES; i++)
        if (!audit_witness(ledger, i, &witnesses[i]))
            return false;
    for (size_t i = 0; i < ledger->closed.count; i++) {
        const char *wrong = verdict(ledger, &ledger->closed.at[i]);
        if (wrong)
            return accuse(ledger, &ledger->closed.at[i], wrong);
    }
    return !ledger->findings->fault[0];
}

void ledger_free(ledger_t *ledger)
{
    VEC_FREE(&ledger->gaps);
    VEC_FREE(&ledger->closed);
}
