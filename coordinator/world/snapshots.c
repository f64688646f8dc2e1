#include "coordinator/world/snapshots.h"

#include "common/base/log.h"

#include <inttypes.h>
#include <string.h>

/* A snapshot comes early once the journal since the last one is above both of these, which bounds a restart's work. */
enum { JOURNAL_BYTES_PER_SNAPSHOT = 256 << 20, JOURNAL_TO_SNAPSHOT_RATIO = 4 };

/* A full world may replace its workers at every tick, to undo the input that it refuses. */
enum { STARTS_BETWEEN_TICKS = 3 };

void snapshots_start(snapshots_t *snapshots, world_t *world, store_t *store, int64_t every_us)
{
    const medium_t *medium = store_medium(store);
    *snapshots = (snapshots_t){
        .world = world,
        .store = store,
        .every = ticks_of(every_us > 0 ? every_us : SNAPSHOT_EVERY_DEFAULT_S * SECOND_US,
                          engine_settings(world->engine)->tick_us),
        .last_try_tick = medium ? medium->snapshot_tick : 0,
        .replayed_bytes = medium ? medium->journal_bytes : 0,
    };
}

static void start_interval(snapshots_t *snapshots, tick_t next_tick)
{
    snapshots->last_try_tick = next_tick;
    snapshots->last_try_bytes = store_journal_bytes(snapshots->store);
    snapshots->replayed_bytes = 0;
}

static void abandon(snapshots_t *snapshots, const engine_part_t *part)
{
    log_error("the snapshot before tick %" PRIu32 " is left out, and the journal still holds everything: %s: %s",
              part->next_tick, reason_name(part->refused), part->detail);
    store_abandon_snapshot(snapshots->store);
    start_interval(snapshots, engine_next_tick(snapshots->world->engine));
    snapshots->is_sweeping = false;
}

static void begin(snapshots_t *snapshots, tick_t next_tick)
{
    const world_t *world = snapshots->world;
    const settings_t *settings = engine_settings(world->engine);
    head_t head = {.world_id = world->id, .settings = must_calloc(1, settings_bytes(settings))};
    memcpy(head.settings, settings, settings_bytes(settings));
    head.senders = senders_list(world->senders, &head.sender_count);
    head.starts = world->starts;
    leases_apply(&head.leases, world->leases.at, world->leases.count);
    head.open_instances = engine_open_instances(world->engine);
    head.spawns = spawn_record_copy(&world->spawns);
    head.receipts = receipts_copy(senders_receipts(world->senders));
    snapshots->has_failed |= !store_begin_snapshot(snapshots->store, next_tick, &head);
    start_interval(snapshots, next_tick);
    snapshots->starts++;
}

static void take_part(void *context, const engine_part_t *part)
{
    snapshots_t *snapshots = context;
    if (part->refused) {
        abandon(snapshots, part);
        return;
    }
    if (part->first)
        begin(snapshots, part->next_tick);
    for (size_t i = 0; i < part->frame_count; i++)
        store_add_to_snapshot(snapshots->store, part->frames[i]);
    if (part->last) {
        store_end_snapshot(snapshots->store, part->hash);
        snapshots->is_sweeping = false;
    }
}

static void ask(snapshots_t *snapshots, bool can_wait)
{
    engine_question_t question = {
        .kind = ASK_SNAPSHOT, .answer = take_part, .context = snapshots, .can_wait = can_wait};
    snapshots->starts = 0;
    snapshots->is_sweeping = engine_ask(snapshots->world->engine, &question);
}

static bool is_due(const snapshots_t *snapshots)
{
    tick_t ticks = engine_next_tick(snapshots->world->engine) - snapshots->last_try_tick;
    uint64_t bytes = snapshots->replayed_bytes + store_journal_bytes(snapshots->store) - snapshots->last_try_bytes;
    if (snapshots->is_sweeping || ticks == 0 || (ticks < snapshots->every && bytes < JOURNAL_BYTES_PER_SNAPSHOT))
        return false;
    store_stats_t store = store_stats(snapshots->store);
    return !store.is_busy && (ticks >= snapshots->every || bytes >= store.snapshot_bytes * JOURNAL_TO_SNAPSHOT_RATIO);
}

static bool sweep_to_end(snapshots_t *snapshots)
{
    while (snapshots->is_sweeping) {
        if (snapshots_paused(snapshots))
            store_wait_for_snapshot(snapshots->store);
        if (!engine_work(snapshots->world->engine, ~(1U << ASK_SNAPSHOT)) || snapshots->has_failed)
            return false;
    }
    return true;
}

bool snapshots_ask_if_due(snapshots_t *snapshots)
{
    if (store_takes_snapshots(snapshots->store) && is_due(snapshots))
        ask(snapshots, true);
    return !snapshots->has_failed && (snapshots->starts <= STARTS_BETWEEN_TICKS || sweep_to_end(snapshots));
}

unsigned snapshots_paused(const snapshots_t *snapshots)
{
    return snapshots->is_sweeping && store_stats(snapshots->store).is_behind ? 1U << ASK_SNAPSHOT : 0;
}

/* Waits for the disk first. */
static bool is_up_to_date(const snapshots_t *snapshots)
{
    store_wait_for_snapshot(snapshots->store);
    return store_stats(snapshots->store).snapshot_tick == engine_next_tick(snapshots->world->engine);
}

bool snapshots_write_last(snapshots_t *snapshots)
{
    engine_t *engine = snapshots->world->engine;
    if (snapshots->is_sweeping)
        engine_cancel(engine, ASK_SNAPSHOT);
    if (!store_takes_snapshots(snapshots->store) || is_up_to_date(snapshots))
        return true;
    ask(snapshots, false);
    return sweep_to_end(snapshots) && is_up_to_date(snapshots);
}
