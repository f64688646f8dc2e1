#include "coordinator/store/playback.h"

#include "common/base/log.h"

#include <inttypes.h>

engine_t *playback_begin(const history_t *history, const engine_config_t *config, roster_t *roster)
{
    const snapshot_scan_t *base = &history->base;
    engine_config_t recorded = *config;
    recorded.settings = base->head.settings;
    recorded.next_tick = base->label.tick;
    engine_t *engine = engine_open(&recorded);
    if (engine && base->label.tick > 0 && !engine_restore(engine, base->frames.at, base->frames.count)) {
        log_error("cannot restore %s/%s", history->folder->path, file_name(FILE_SNAPSHOT, base->label.tick).text);
        engine_close(engine);
        return NULL;
    }
    roster_restore(roster, base->head.roster, base->head.roster_count, base->head.receipts);
    return engine;
}

bool playback_check_tick(const history_t *history, const engine_outcome_t *outcome, roster_t *roster)
{
    const tick_entry_t *entry = &history->tick.entry;
    for (size_t i = 0; i < entry->input.batch_count; i++) {
        const engine_batch_t *batch = &entry->input.batches[i];
        if (batch->refused != REASON_NONE) {
            log_error("%s/%s: a batch that applied in tick %" PRIu32 " is now refused as %s: %s", history->folder->path,
                      history_file(history), outcome->tick, reason_name(batch->refused), batch->detail);
            return false;
        }
    }
    if (outcome->digest != entry->digest) {
        log_error("%s/%s: the events of tick %" PRIu32 " differ from those recorded (digest %016" PRIx64
                  ", not %016" PRIx64 "); if another release wrote it, start and stop that one first",
                  history->folder->path, history_file(history), outcome->tick, outcome->digest, entry->digest);
        return false;
    }
    for (size_t i = 0; i < entry->mark_count; i++)
        roster_mark(roster, &entry->marks[i], outcome->tick);
    return true;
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

bool playback_check_state(history_t *history, engine_t *engine)
{
    tick_t tick = engine_next_tick(engine);
    uint64_t recorded = 0;
    if (!history_state_hash(history, tick, &recorded))
        return true;
    /* A client may have the ASK_HASH question open; the snapshot's is always ours. */
    state_hash_t hash = {0};
    engine_ask(engine, &(engine_question_t){.kind = ASK_SNAPSHOT, .answer = take_hash, .context = &hash});
    while (!hash.is_known)
        if (!engine_work(engine, ~(1U << ASK_SNAPSHOT)))
            return false;
    if (hash.refused) {
        log_error("%s/%s: its state hash cannot be checked: %s", history->folder->path,
                  file_name(FILE_SNAPSHOT, tick).text, reason_name(hash.refused));
        return false;
    }
    if (hash.value != recorded)
        log_error("%s/%s: the state hash before tick %" PRIu32 " is %016" PRIx64 ", not the recorded %016" PRIx64,
                  history->folder->path, file_name(FILE_SNAPSHOT, tick).text, tick, hash.value, recorded);
    return hash.value == recorded;
}
