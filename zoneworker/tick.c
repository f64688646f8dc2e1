#include "zoneworker/tick.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "zoneworker/handoff.h"
#include "zoneworker/step/apply.h"
#include "zoneworker/step/deliver.h"
#include "zoneworker/step/phases.h"
#include "zoneworker/step/publish.h"
#include "zoneworker/trim.h"

static void end_phase(worker_t *worker, phase_t phase)
{
    int64_t now_ns = clock_now_ns();
    worker_report(worker)->phase_ns[phase] = (uint64_t)(now_ns - worker->phase_started_ns);
    worker->phase_started_ns = now_ns;
}

/* Runs rounds until nobody has sent anything. Returns ANY_MESSAGE if anybody did, and ANY_UNPUBLISHED. */
static uint32_t settle(worker_t *worker)
{
    for (uint32_t sent = 0;; sent = ANY_MESSAGE) {
        uint32_t flags = exchange_round(&worker->exchange, publish_is_due(&worker->step) ? ANY_UNPUBLISHED : 0);
        if (!(flags & ANY_MESSAGE))
            return flags | sent;
        worker->passed_bytes += worker->exchange.inbox.messages.count * sizeof(message_t);
        sort_messages(&worker->sorter, &worker->exchange.inbox.messages);
        deliver_messages(&worker->step, &worker->exchange.inbox);
        CRASH_POINT("round_applied");
    }
}

/* The barrier that ended the last round also says that nobody is reading views any more. */
static void end_stage(worker_t *worker, uint32_t flags)
{
    step_t *step = &worker->step;
    phase_end_stage(step);
    if (!(flags & ANY_UNPUBLISHED))
        return;
    worker->passed_bytes += step->tables.changes.moves.count * sizeof(move_t);
    publish_changes(step);
    CRASH_POINT("views_published");
    exchange_barrier(&worker->exchange, 0);
    zone_shm_follow(step_shm(step), &step->tables.rare_views);
}

static void meet_the_others(void *exchange)
{
    exchange_barrier(exchange, 0);
}

static void apply_arrivals(worker_t *worker)
{
    step_t *step = &worker->step;
    new_factions_t *factions = &step->new_factions;
    uint32_t taken = step_zone(step)->settings->faction_count;
    *factions = (new_factions_t){step_shm(step), meet_the_others, &worker->exchange, .first = taken,
                                 .room = step->input->names_new_factions ? FACTIONS_MAX - taken : 0};
    apply_commands(step, GROUP_ARRIVE);
    new_factions_finish(factions);
    outbox_add(&worker->outbox, BUNDLE_FACTIONS, factions->names, factions->count * sizeof *factions->names);
}

static void arrive(worker_t *worker)
{
    phase_timers(&worker->step);
    apply_openings(&worker->step);
    apply_arrivals(worker);
    CRASH_POINT("arrive");
    end_stage(worker, settle(worker));
}

static void act(worker_t *worker)
{
    uint32_t flags = 0;
    for (unsigned group = GROUP_ACT; group <= GROUP_VANISH; group++) {
        if (route_has_group(&worker->step, group)) {
            apply_commands(&worker->step, group);
            CRASH_POINT("act");
            flags = settle(worker);
        }
    }
    end_stage(worker, flags);
}

static void think(worker_t *worker)
{
    step_t *step = &worker->step;
    if (phase_prepare_to_notice(step)) {
        exchange_barrier(&worker->exchange, 0);
        phase_notice(step);
    }
    phase_think(step);
    CRASH_POINT("think");
    uint32_t flags = settle(worker);
    wakeups_announce(&step->wakeups, &step->tables); /* every zone has by now read what it said before */
    end_stage(worker, flags);
}

static void leave(worker_t *worker)
{
    step_t *step = &worker->step;
    bool clearing = step->input->clear_count > 0;
    if (clearing || route_has_group(step, GROUP_LEAVE)) {
        apply_commands(step, GROUP_LEAVE);
        if (clearing)
            apply_clears(step);
        settle(worker);
    }
    uint32_t flags = ANY_MESSAGE;
    while (flags & ANY_MESSAGE) {
        phase_give_up(step);
        CRASH_POINT("leave");
        flags = settle(worker);
    }
    end_stage(worker, flags);
}

static void hand_in(worker_t *worker)
{
    step_t *step = &worker->step;
    report_t *report = worker_report(worker);
    report->events = step->post.events.count;
    report->digest = events_digest(&step->post.events);
    if (step->input->areas)
        sieve_hand_in(&worker->areas, step, &worker->outbox);
    outbox_add_events(&worker->outbox, BUNDLE_EVENTS, &step->post.events);
    outbox_add_events(&worker->outbox, BUNDLE_REQUESTED, &step->post.requested);
    outbox_add(&worker->outbox, BUNDLE_REFUSALS, step->refusals.at, step->refusals.count * sizeof(refusal_t));
    outbox_add(&worker->outbox, BUNDLE_CENSUS, step->census.at, step->census.count * sizeof(census_change_t));
    step->refusals.count = step->census.count = 0;
}

static tick_t next_due(worker_t *worker)
{
    bool has_chores = worker->unsettled || compact_is_pending(&worker->compactor) || trim_is_pending(worker);
    return has_chores ? step_zone(&worker->step)->now + 1 : phase_next_due(&worker->step);
}

void tick_run(worker_t *worker)
{
    worker->phase_started_ns = clock_now_ns();
    compact_shrink(&worker->compactor, &worker->step);
    sieve_begin(&worker->areas, &worker->step);
    route_share(&worker->router, &worker->step);
    CRASH_POINT("routed");
    exchange_barrier(&worker->exchange, 0);
    end_phase(worker, PHASE_ROUTE);
    arrive(worker);
    end_phase(worker, PHASE_ARRIVE);
    act(worker);
    end_phase(worker, PHASE_ACT);
    think(worker);
    end_phase(worker, PHASE_THINK);
    leave(worker);
    end_phase(worker, PHASE_LEAVE);
    phase_tidy(&worker->step);
    handoff_run(worker, false);
    hand_in(worker);
    compact_move(&worker->compactor, &worker->step);
    worker_report(worker)->due = next_due(worker);
    end_phase(worker, PHASE_FINISH);
}
