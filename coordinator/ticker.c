#include "coordinator/ticker.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "common/base/log.h"

#include <inttypes.h>

/* Real time: a slice of the engine's background work starts only if there is this much time before the next tick. */
#define SLICE_NS (5 * MS_NS)

void ticker_start_clock(ticker_t *ticker, int64_t now_ns)
{
    ticker->clock_runs = true;
    ticker->due_ns = now_ns;
}

bool ticker_is_due(ticker_t *ticker)
{
    return ticker->stepped ? clients_step_is_due(ticker->clients) : clock_now_ns() >= ticker->due_ns;
}

bool ticker_has_spare_time(const ticker_t *ticker)
{
    return ticker->stepped || clock_now_ns() + MIN(SLICE_NS, ticker->tick_ns / 2) < ticker->due_ns;
}

static bool journal_tick(void *context, const tick_input_t *input, const tick_outcome_t *outcome, batch_marks_t *marks)
{
    ticker_t *ticker = context;
    if (outcome->tick == 0 && !spawn_table_check(&ticker->spawn_table, input, outcome))
        return false;
    *marks = clients_prepare_acks(ticker->clients, outcome);
    frame_t spawns = spawn_changes_settle(&ticker->spawn_changes, ticker->world, input, outcome);
    stored_tick_t stored = {*input, *marks, outcome->digest, spawns, ticker->audience};
    return store_append(ticker->store, outcome->tick, &stored);
}

static bool apply_live(ticker_t *ticker, pending_tick_t *tick, tick_outcome_t *outcome)
{
    tick->input.settings = ticker->world->changed_settings;
    tick->input.maps = &ticker->world->changed_maps;
    if (store_medium(ticker->store))
        ticker->audience = clients_audience(ticker->clients, store_is_at_start(ticker->store));
    tick->confirm = journal_tick;
    tick->context = ticker;
    return world_apply_tick(ticker->world, tick, outcome);
}

/* The clients' batches are only steps. They are acknowledged, and leave no mark on the world. */
static bool apply_replayed(ticker_t *ticker, pending_tick_t *tick, tick_outcome_t *outcome)
{
    if (!stored_ticks_check_state(ticker->replay) || !stored_ticks_next(ticker->replay, tick) ||
        !world_apply_tick(ticker->world, tick, outcome))
        return false;
    clients_prepare_acks(ticker->clients, outcome);
    return true;
}

static void keep_time(ticker_t *ticker, const tick_input_t *input, const tick_outcome_t *outcome, int64_t began_ns)
{
    int64_t now_ns = clock_now_ns();
    ticker->due_ns += ticker->tick_ns;
    bool late = ticker->clock_runs && !ticker->stepped && now_ns > ticker->due_ns;
    tick_stats_add(&ticker->stats, input, outcome, now_ns - began_ns, late);
    /* World time stood still while the store waited, so none of that has to be made up. */
    int64_t behind_ns = now_ns - ticker->due_ns - ticker->waits->stalled_ns;
    if (late && behind_ns > SECOND_NS)
        log_warning("ticks are running %" PRId64 " ms late", behind_ns / MS_NS);
}

bool ticker_run_tick(ticker_t *ticker)
{
    if (!ticker->replay && !lifespan_check(&ticker->lifespan, engine_next_tick(ticker->world->engine)))
        return false;
    int64_t began_ns = clock_now_ns();
    bool is_late = began_ns - ticker->due_ns > ticker->tick_ns / 10;
    spawn_changes_send(&ticker->spawn_changes, ticker->world, &ticker->spawn_table);
    pending_tick_t tick = {
        .input = clients_begin_tick(ticker->clients, ticker->spawn_table.at, ticker->spawn_table.count, is_late),
    };
    tick_outcome_t outcome;
    if (!(ticker->replay ? apply_replayed(ticker, &tick, &outcome) : apply_live(ticker, &tick, &outcome)))
        return false;
    keep_time(ticker, &tick.input, &outcome, began_ns);
    CRASH_POINT("before_replies");
    if (tick.input.settings)
        clients_announce_reload(ticker->clients, outcome.tick);
    clients_end_tick(ticker->clients, &outcome);
    CRASH_POINT("after_replies");
    spawn_table_free(&ticker->spawn_table);
    return true;
}
