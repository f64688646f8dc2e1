#include "coordinator/store/store.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "common/base/log.h"
#include "common/base/random.h"
#include "coordinator/store/playback.h"
#include "coordinator/store/poison.h"
#include "coordinator/store/snapshot.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

/* A snapshot comes early once the journal since the last one is above both of these, which bounds a restart's work. */
enum { JOURNAL_BYTES_PER_SNAPSHOT = 256 << 20, JOURNAL_TO_SNAPSHOT_RATIO = 4 };

struct store {
    store_world_t world;
    roster_t *roster;
    settings_t *changed_settings;
    folder_t folder; /* the run folder if there is no data folder */

    history_t history; /* while opening, and all through a replay */
    bool is_replay;
    tick_t unchecked_tick; /* in a replay: state hashes before it have been checked */

    journal_t *journal; /* NULL unless it writes a data folder */
    snapshot_writer_t *writer;
    uint64_t origin;
    tick_t snapshot_every;
    tick_t last_try_tick;    /* of the last snapshot begun or given up */
    uint64_t last_try_bytes; /* journal_bytes then */
    uint64_t replayed_bytes; /* of journal that the start played, until a snapshot is begun */
    bool is_sweeping, has_failed;
};

/* ---- Opening ---- */

static uint64_t new_world_id(void)
{
    uint64_t id = 0;
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) != sizeof id)
        id = random_mix((uint64_t)clock_read_ns(CLOCK_REALTIME)) ^ (uint64_t)getpid();
    return MAX(id, 1);
}

static uint64_t choose_world_id(const history_t *history)
{
    if (!history->run.world_id)
        return new_world_id();
    if (!history->loss)
        return history->run.world_id;
    log_warning("%s, so the world gets a new id, which tells clients to resynchronise", history->loss);
    return new_world_id();
}

static bool open_new_engine(store_t *store, const store_config_t *config)
{
    engine_config_t engine = config->engine;
    engine.next_tick = 0;
    store->world.is_new = true;
    store->world.engine = engine_open(&engine);
    return store->world.engine != NULL;
}

static bool recover_tick(store_t *store, const store_config_t *config)
{
    const tick_entry_t *entry = history_read(&store->history);
    engine_outcome_t outcome;
    if (!entry || !engine_run(store->world.engine, &entry->input, &outcome) ||
        !playback_check_tick(&store->history, &outcome, store->roster))
        return false;
    engine_commit(store->world.engine);
    CRASH_POINT("journal_replaying");
    return !config->recovered || config->recovered(config->engine.context, &outcome);
}

static bool recover(store_t *store, const store_config_t *config)
{
    const history_t *history = &store->history;
    engine_t *engine = store->world.engine = playback_begin(history, &config->engine, store->roster);
    if (!engine)
        return false;
    while (engine_next_tick(engine) < history->next_tick)
        if (!recover_tick(store, config))
            return false;
    log_info("restored %s up to tick %" PRIu32 ", playing %" PRIu32 " ticks of its journal", store->folder.path,
             history->next_tick, history->next_tick - history->base.label.tick);
    return true;
}

static bool merge_settings(store_t *store, const settings_t *wanted)
{
    char why[256];
    const settings_t *current = engine_settings(store->world.engine);
    settings_t *merged = store->changed_settings = settings_merge(current, wanted, why, sizeof why);
    if (!merged) {
        log_error("the world file does not fit the world in %s: %s", store->folder.path, why);
        return false;
    }
    if (settings_bytes(merged) != settings_bytes(current) || memcmp(merged, current, settings_bytes(current)) != 0)
        store->world.changed_settings = merged;
    return true;
}

/* With no world file, the settings that were waiting for a tick take its place. */
static bool choose_settings(store_t *store, const store_config_t *config)
{
    frame_t packed = store->history.waiting;
    if (!config->keep_settings)
        return merge_settings(store, config->engine.settings);
    if (!packed.bytes)
        return true;
    settings_t *waiting = settings_unpack(packed.at, packed.bytes);
    if (!waiting)
        log_error("the journal in %s ends with settings that are not valid; give a world file", store->folder.path);
    bool is_merged = waiting && merge_settings(store, waiting);
    free(waiting);
    return is_merged;
}

/* The first change to the folder. */
static bool start_writing(store_t *store, const store_config_t *config)
{
    const history_t *history = &store->history;
    journal_config_t journal = {.folder = &store->folder};
    store->world.id = journal.run.world_id = choose_world_id(history);
    if (!config->sync_always)
        memcpy(journal.run.unsynced_boot, history->boot, BOOT_ID_BYTES);
    head_t head = {.world_id = store->world.id, .settings = (settings_t *)config->engine.settings};
    if (store->world.is_new) {
        journal.label = (label_t){FORMAT_JOURNAL, 0, store->world.id};
        journal.head = &head;
    } else {
        journal.label = history->journals.at[history->journals.count - 1].scan.label;
        journal.end = history->journals.at[history->journals.count - 1].scan.end;
    }
    if (!history_repair(history))
        return false;
    store->journal = journal_open(&journal);
    if (!store->journal)
        return false;
    if (history->loss && unlinkat(store->folder.fd, NEW_ID_FLAG, 0) == 0)
        fsync(store->folder.fd);
    const settings_t *changed = store->world.changed_settings;
    if ((changed || history->waiting.bytes) && !journal_hold_settings(store->journal, changed))
        return false;

    int64_t every_us = config->snapshot_every_us > 0 ? config->snapshot_every_us : SNAPSHOT_EVERY_DEFAULT_S * SECOND_US;
    store->snapshot_every = ticks_of(every_us, engine_settings(store->world.engine)->tick_us);
    store->origin = journal.label.origin;
    store->last_try_tick = history->base.label.tick;
    store->replayed_bytes = history->journal_bytes;
    store->writer =
        snapshot_writer_open(&store->folder, store->journal, store->last_try_tick, history->base.good_bytes);
    return store->writer != NULL;
}

static bool open_to_write(store_t *store, const store_config_t *config)
{
    if (!folder_open(&store->folder, config->folder, true) ||
        !history_open(&store->history, &store->folder, FROM_NEWEST))
        return false;
    bool is_up = store->history.next_tick == 0 ? open_new_engine(store, config)
                                               : recover(store, config) && choose_settings(store, config);
    if (!is_up || !start_writing(store, config))
        return false;
    history_close(&store->history);
    return true;
}

static bool open_to_replay(store_t *store, const store_config_t *config)
{
    store->is_replay = true;
    if (!folder_open(&store->folder, config->folder, false) ||
        !history_open(&store->history, &store->folder, FROM_OLDEST))
        return false;
    if (!store->history.base.head.settings) {
        log_error("%s holds no journal; give a folder that `agro run --data` has used", config->folder);
        return false;
    }
    store->world.id = store->history.run.world_id;
    store->world.replay_until = store->history.next_tick;
    store->world.engine = playback_begin(&store->history, &config->engine, store->roster);
    return store->world.engine != NULL;
}

static bool open_without_folder(store_t *store, const store_config_t *config)
{
    char *run_folder = getcwd(NULL, 0);
    bool is_open = folder_open(&store->folder, run_folder ? run_folder : ".", false);
    free(run_folder);
    store->world.id = new_world_id();
    return is_open && open_new_engine(store, config);
}

store_t *store_open(const store_config_t *config, store_world_t *world)
{
    signal(SIGXFSZ, SIG_IGN);
    store_t *store = must_calloc(1, sizeof *store);
    store->folder.fd = -1;
    store->world.roster = store->roster = roster_new();
    bool is_open = false;
    if (!config->folder)
        is_open = open_without_folder(store, config);
    else
        is_open = config->replay ? open_to_replay(store, config) : open_to_write(store, config);
    if (!is_open) {
        store_close(store);
        return NULL;
    }
    *world = store->world;
    return store;
}

void store_close(store_t *store)
{
    if (!store)
        return;
    if (store->world.engine)
        engine_close(store->world.engine);
    snapshot_writer_close(store->writer);
    journal_close(store->journal);
    history_close(&store->history);
    folder_close(&store->folder);
    roster_free(store->roster);
    free(store->changed_settings);
    free(store);
}

/* ---- Ticks ---- */

bool store_append(store_t *store, const engine_input_t *input, const engine_outcome_t *outcome,
                  const store_mark_t *marks, size_t mark_count)
{
    if (store->is_replay)
        return playback_check_tick(&store->history, outcome, store->roster);
    tick_entry_t entry = {*input, marks, mark_count, outcome->digest};
    poison_save(&store->folder, outcome->tick, &entry);
    if (store->journal && !journal_append(store->journal, &entry))
        return false;
    for (size_t i = 0; i < mark_count; i++)
        roster_mark(store->roster, &marks[i], outcome->tick);
    return true;
}

bool store_hold_settings(store_t *store, const settings_t *settings)
{
    return !store->journal || journal_hold_settings(store->journal, settings);
}

static bool check_state_once(store_t *store)
{
    tick_t tick = engine_next_tick(store->world.engine);
    if (tick < store->unchecked_tick)
        return true;
    store->unchecked_tick = tick + 1;
    return playback_check_state(&store->history, store->world.engine);
}

bool store_recorded_input(store_t *store, engine_input_t *input)
{
    const tick_entry_t *entry = check_state_once(store) ? history_read(&store->history) : NULL;
    if (!entry)
        return false;
    input->batches = entry->input.batches;
    input->batch_count = entry->input.batch_count;
    input->settings = entry->input.settings;
    return true;
}

/* ---- Snapshots ---- */

static void start_interval(store_t *store, tick_t next_tick)
{
    store->last_try_tick = next_tick;
    store->last_try_bytes = journal_bytes(store->journal);
    store->replayed_bytes = 0;
}

static void abandon_snapshot(store_t *store, const engine_part_t *part)
{
    log_error("the snapshot before tick %" PRIu32 " is left out, and the journal still holds everything: %s: %s",
              part->next_tick, reason_name(part->refused), part->detail);
    snapshot_abandon(store->writer);
    start_interval(store, engine_next_tick(store->world.engine));
    store->is_sweeping = false;
}

static void begin_snapshot(store_t *store, tick_t next_tick)
{
    store->has_failed |= !journal_rotate(store->journal, next_tick);
    start_interval(store, next_tick);
    const settings_t *settings = engine_settings(store->world.engine);
    head_t head = {.world_id = store->world.id, .settings = must_calloc(1, settings_bytes(settings))};
    memcpy(head.settings, settings, settings_bytes(settings));
    head.roster = roster_list(store->roster, &head.roster_count);
    head.receipts = receipts_copy(roster_receipts(store->roster));
    snapshot_begin(store->writer, &(label_t){FORMAT_SNAPSHOT, next_tick, store->origin}, &head);
}

static void take_part(void *context, const engine_part_t *part)
{
    store_t *store = context;
    if (part->refused) {
        abandon_snapshot(store, part);
        return;
    }
    if (part->first)
        begin_snapshot(store, part->next_tick);
    for (size_t i = 0; i < part->frame_count; i++)
        snapshot_add(store->writer, part->frames[i]);
    if (part->last) {
        snapshot_end(store->writer, part->hash);
        store->is_sweeping = false;
    }
}

static void ask_for_snapshot(store_t *store, bool can_wait)
{
    engine_question_t question = {.kind = ASK_SNAPSHOT, .answer = take_part, .context = store, .can_wait = can_wait};
    store->is_sweeping = engine_ask(store->world.engine, &question);
}

static bool is_snapshot_due(const store_t *store)
{
    tick_t ticks = engine_next_tick(store->world.engine) - store->last_try_tick;
    uint64_t bytes = store->replayed_bytes + journal_bytes(store->journal) - store->last_try_bytes;
    if (store->is_sweeping || ticks == 0 || (ticks < store->snapshot_every && bytes < JOURNAL_BYTES_PER_SNAPSHOT))
        return false;
    snapshot_status_t status = snapshot_status(store->writer);
    return !status.is_busy && (ticks >= store->snapshot_every || bytes >= status.bytes * JOURNAL_TO_SNAPSHOT_RATIO);
}

bool store_work(store_t *store)
{
    if (store->is_replay)
        return check_state_once(store);
    if (store->journal && is_snapshot_due(store))
        ask_for_snapshot(store, true);
    return !store->has_failed;
}

unsigned store_paused(const store_t *store)
{
    return store->is_sweeping && snapshot_status(store->writer).is_behind ? 1U << ASK_SNAPSHOT : 0;
}

static bool write_last_snapshot(store_t *store)
{
    engine_t *engine = store->world.engine;
    if (store->is_sweeping)
        engine_cancel(engine, ASK_SNAPSHOT);
    snapshot_wait(store->writer);
    if (snapshot_status(store->writer).tick == engine_next_tick(engine))
        return true;
    for (ask_for_snapshot(store, false); store->is_sweeping;) {
        if (store_paused(store))
            snapshot_wait(store->writer);
        if (!engine_work(engine, ~(1U << ASK_SNAPSHOT)) || store->has_failed)
            return false;
    }
    snapshot_wait(store->writer);
    return snapshot_status(store->writer).tick == engine_next_tick(engine);
}

static bool end_replay(store_t *store)
{
    if (!check_state_once(store))
        return false;
    if (store->history.has_passed_over)
        log_error("%s has a snapshot that cannot be read, so not every state hash was checked", store->folder.path);
    return !store->history.has_passed_over;
}

bool store_stop(store_t *store)
{
    if (!store->journal)
        return !store->is_replay || end_replay(store);
    bool has_snapshot = write_last_snapshot(store);
    return journal_finish(store->journal) && has_snapshot;
}

void store_stats(const store_t *store, store_stats_t *stats)
{
    *stats = (store_stats_t){0};
    if (!store->journal)
        return;
    snapshot_status_t status = snapshot_status(store->writer);
    *stats = (store_stats_t){journal_bytes(store->journal), status.written, status.failed, status.tick, status.bytes};
}
