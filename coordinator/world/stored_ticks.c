#include "coordinator/world/stored_ticks.h"

#include "common/base/log.h"

#include <inttypes.h>

bool stored_ticks_begin(stored_ticks_t *ticks, world_t *world, store_t *store, const engine_config_t *config,
                        const worldfile_t *world_file)
{
    *ticks = (stored_ticks_t){.world = world, .store = store, .maps = {world_file, store}};
    const stored_world_t *stored = store_world(store);
    engine_config_t then = *config;
    then.settings = stored->head->settings;
    then.next_tick = stored->first_tick;
    then.has_run = true;
    if (!world_open(world, &then, &ticks->maps))
        return false;
    if (stored->first_tick > 0 && (!engine_restore_instances(world->engine, &stored->head->open_instances) ||
                                   !engine_restore(world->engine, stored->entities, stored->entity_frames))) {
        log_error("cannot restore %s", store_locate_snapshot(store, stored->first_tick).text);
        return false;
    }
    senders_restore(world->senders, stored->head->senders, stored->head->sender_count, stored->head->receipts);
    world->starts = stored->head->starts;
    leases_apply(&world->leases, stored->head->leases.at, stored->head->leases.count);
    world->id = stored->world_id;
    return true;
}

static bool check_outcome(void *context, const tick_input_t *input, const tick_outcome_t *outcome, batch_marks_t *marks)
{
    const stored_ticks_t *ticks = context;
    for (size_t i = 0; i < input->batch_count; i++) {
        const tick_batch_t *batch = &input->batches[i];
        if (batch->refused != REASON_NONE) {
            log_error("%s: a batch that applied in tick %" PRIu32 " is now refused as %s: %s",
                      store_locate_tick(ticks->store).text, outcome->tick, reason_name(batch->refused), batch->detail);
            return false;
        }
    }
    if (outcome->digest != ticks->tick->digest) {
        log_error("%s: the events of tick %" PRIu32 " differ from those recorded (digest %016" PRIx64
                  ", not %016" PRIx64 "); if another release wrote it, start and stop that one first",
                  store_locate_tick(ticks->store).text, outcome->tick, outcome->digest, ticks->tick->digest);
        return false;
    }
    *marks = ticks->tick->marks;
    return true;
}

bool stored_ticks_prepare(stored_ticks_t *ticks, const stored_tick_t *stored, pending_tick_t *tick)
{
    ticks->tick = stored;
    tick_input_t wanted = tick->input;
    *tick = (pending_tick_t){ticks->tick->input, check_outcome, ticks};
    tick->input.on_request = wanted.on_request;
    tick->input.areas = wanted.areas;
    tick->input.is_stored = true;
    tick->input.maps = &ticks->world->changed_maps;
    return !tick->input.settings ||
           map_supply_build(&ticks->maps, tick->input.settings, ticks->world->engine, &ticks->world->changed_maps);
}

bool stored_ticks_next(stored_ticks_t *ticks, pending_tick_t *tick)
{
    const stored_tick_t *stored = NULL;
    return store_read_tick(ticks->store, &stored) == FOUND_ENTRY && stored_ticks_prepare(ticks, stored, tick);
}

typedef struct {
    bool is_known;
    uint64_t value;
    reason_t refused;
} state_hash_t;

static void take_hash(void *context, const engine_part_t *part)
{
    *(state_hash_t *)context = (state_hash_t){part->last, part->hash, part->refused};
}

bool stored_ticks_check_state(stored_ticks_t *ticks)
{
    engine_t *engine = ticks->world->engine;
    tick_t tick = engine_next_tick(engine);
    if (tick < ticks->unchecked_tick)
        return true;
    ticks->unchecked_tick = tick + 1;
    uint64_t recorded = 0;
    medium_t *medium = store_medium(ticks->store);
    if (!medium->calls->state_hash(medium, tick, &recorded))
        return true;
    /* A client may have the ASK_HASH question open; the snapshot's is always ours. */
    state_hash_t hash = {0};
    engine_ask(engine, &(engine_question_t){.kind = ASK_SNAPSHOT, .answer = take_hash, .context = &hash});
    while (!hash.is_known)
        if (!engine_work(engine, ~(1U << ASK_SNAPSHOT)))
            return false;
    if (hash.refused) {
        log_error("%s: its state hash cannot be checked: %s", store_locate_snapshot(ticks->store, tick).text,
                  reason_name(hash.refused));
        return false;
    }
    if (hash.value != recorded)
        log_error("%s: the state hash before tick %" PRIu32 " is %016" PRIx64 ", not the recorded %016" PRIx64,
                  store_locate_snapshot(ticks->store, tick).text, tick, hash.value, recorded);
    return hash.value == recorded;
}

bool stored_ticks_check_end(stored_ticks_t *ticks)
{
    if (!stored_ticks_check_state(ticks))
        return false;
    bool has_skipped = store_medium(ticks->store)->has_passed_over;
    if (has_skipped)
        log_error("%s has a snapshot that cannot be read, so not every state hash was checked",
                  store_world(ticks->store)->name);
    return !has_skipped;
}
