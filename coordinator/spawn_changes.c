#include "coordinator/spawn_changes.h"

#include "common/base/log.h"

#include <inttypes.h>

static void end(spawn_changes_t *changes, const spawn_record_t *record, uint32_t change, reason_t failure)
{
    *VEC_ADD(&changes->endings) = (spawn_ending_t){change, failure != REASON_NONE};
    if (failure && !changes->failures++) {
        changes->first_failed_id = record->sheet.changes.at[change].spawn.id;
        changes->first_failure = failure;
    }
}

static uint64_t room_in(const world_t *world)
{
    engine_stats_t stats;
    engine_stats(world->engine, &stats);
    uint64_t capacity = (world->changed_settings ? world->changed_settings : engine_settings(world->engine))->capacity;
    return capacity - MIN(stats.entities, capacity);
}

/* Looking first spares the clients a `refused` event in every tick of a fight. The commands have the last word. */
void spawn_changes_send(spawn_changes_t *changes, world_t *world, spawn_table_t *own)
{
    spawn_record_t *record = &world->spawns;
    if (!record->open_count || record->is_held || engine_next_tick(world->engine) == 0)
        return;
    uint64_t room = room_in(world);
    for (size_t left = MIN(record->open_count, (size_t)CHANGES_PER_TICK); left > 0; left--) {
        uint32_t number = spawn_record_take(record);
        const spawn_row_t *change = &record->sheet.changes.at[number];
        change_prospect_t prospect = spawn_record_prospect(change, world->engine);
        bool needs_room = prospect == CHANGE_IS_DUE && change->owes & OWES_SPAWN;
        if (prospect == CHANGE_WAITS || (needs_room && !room)) {
            spawn_record_put_back(record, number);
        } else if (prospect == CHANGE_IS_DUE) {
            room -= needs_room;
            change_numbers_t *batch = &changes->sent[change->owes & OWES_RETIRE ? SENT_REMOVALS : SENT_PLACINGS];
            *VEC_ADD(batch) = number;
        } else {
            end(changes, record, number, prospect == CHANGE_LACKS_ID ? REASON_ID_IN_USE : REASON_NONE);
        }
    }
    changes->first_batch = own->count;
    for (const change_numbers_t *sent = changes->sent; sent < changes->sent + SENT_BATCHES; sent++) {
        if (sent->count)
            *VEC_ADD(own) = spawn_table_pack_changes(&record->sheet, sent->at, sent->count);
    }
}

static void settle_batch(spawn_changes_t *changes, spawn_record_t *record, const change_numbers_t *sent,
                         reason_t refused, size_t batch, const tick_outcome_t *outcome)
{
    size_t next = 0;
    while (next < outcome->refusal_count && outcome->refusals[next].batch < batch)
        next++;
    for (uint32_t row = 0; row < sent->count; row++) {
        reason_t reason = refused;
        if (next < outcome->refusal_count && outcome->refusals[next].batch == batch &&
            outcome->refusals[next].row == row)
            reason = outcome->refusals[next++].reason;
        if (reason == REASON_IN_COMBAT || reason == REASON_HOMING || reason == REASON_WORLD_FULL)
            spawn_record_put_back(record, sent->at[row]);
        else
            end(changes, record, sent->at[row], reason == REASON_UNKNOWN_ID ? REASON_NONE : reason);
    }
}

/* A tick that has no memory for these refuses the games' batches too, so the rest must not be tried. */
static void give_up_placings(spawn_changes_t *changes, spawn_record_t *record, reason_t reason)
{
    for (size_t left = record->open_count; left > 0; left--) {
        uint32_t number = spawn_record_take(record);
        if (record->sheet.changes.at[number].owes & OWES_RETIRE)
            spawn_record_put_back(record, number);
        else
            end(changes, record, number, reason);
    }
}

frame_t spawn_changes_settle(spawn_changes_t *changes, world_t *world, const tick_input_t *input,
                             const tick_outcome_t *outcome)
{
    spawn_record_t *record = &world->spawns;
    size_t batch = changes->first_batch;
    for (unsigned i = 0; i < SENT_BATCHES; i++) {
        if (!changes->sent[i].count)
            continue;
        reason_t refused = input->batches[batch].refused;
        settle_batch(changes, record, &changes->sent[i], refused, batch++, outcome);
        if (refused && i == SENT_PLACINGS)
            give_up_placings(changes, record, refused);
    }
    if (changes->failures)
        log_warning("tick %" PRIu32 " gave up %zu changes of the spawn table; the first, for %" PRIu64
                    ", as %s; `agro reload --spawns` tries them again",
                    outcome->tick, changes->failures, changes->first_failed_id, reason_name(changes->first_failure));
    if (changes->endings.count && !record->open_count)
        log_info("no change of the spawn table is left after tick %" PRIu32, outcome->tick);
    frame_t added = spawn_record_end(record, changes->endings.at, changes->endings.count, outcome->tick);
    spawn_changes_free(changes);
    return added;
}

void spawn_changes_free(spawn_changes_t *changes)
{
    for (unsigned i = 0; i < SENT_BATCHES; i++)
        VEC_FREE(&changes->sent[i]);
    VEC_FREE(&changes->endings);
    *changes = (spawn_changes_t){0};
}
