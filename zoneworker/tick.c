/* One tick in one zone: the stages, and the rounds in which each settles. */
#include "common/base/clock.h"
#include "common/base/crash.h"
#include "zoneworker/batches.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/tables/hunt.h"
#include "zoneworker/worker.h"

static void end_phase(worker_t *worker, phase_t phase)
{
    int64_t now_ns = clock_now_ns();
    worker_report(worker)->phase_ns[phase] = (uint64_t)(now_ns - worker->phase_started_ns);
    worker->phase_started_ns = now_ns;
}

static void apply_commands(world_t *world, unsigned group)
{
    for (unsigned from = 0; from < world->zones; from++) {
        size_t count = 0;
        const command_t *commands = route_commands(world, from, group, &count);
        batch_commands(world, commands, count, group);
    }
}

/* Runs rounds until nobody has sent anything. Returns ANY_MESSAGE if anybody did, and ANY_UNPUBLISHED. */
static uint32_t settle(worker_t *worker)
{
    world_t *world = &worker->world;
    for (uint32_t sent = 0;; sent = ANY_MESSAGE) {
        uint32_t flags = exchange_round(&worker->exchange, rowset_any(&world->unpublished) ? ANY_UNPUBLISHED : 0);
        if (!(flags & ANY_MESSAGE))
            return flags | sent;
        sort_messages(&worker->sorter, &worker->exchange.inbox.messages);
        batch_messages(world, &worker->exchange.inbox);
        CRASH_POINT("round_applied");
    }
}

/* The barrier that ended the last round also says that nobody is reading views any more. */
static void end_stage(worker_t *worker, uint32_t flags)
{
    world_t *world = &worker->world;
    for (size_t i = 0; i < world->cleared_rows.count; i++)
        world->cleared.at[world->cleared_rows.at[i]] = REASON_NONE;
    world->cleared_rows.count = 0;
    world->cause = 0;
    if (!(flags & ANY_UNPUBLISHED))
        return;
    rowset_drain(&world->unpublished, &worker->rows);
    batch_views(world, &worker->rows, &worker->stirs);
    CRASH_POINT("views_published");
    exchange_barrier(&worker->exchange, 0);
}

static void set_alarm(world_t *world, const entity_t *entity)
{
    wheel_set(&world->alarms, entity_row(world, entity), world->now, rules_next_timer(world, entity));
}

/* Views hold a template's threat_mult, so all are looked at again. */
static void retune(world_t *world)
{
    const inherited_t *was = input_at(world->input, world->input->inherited);
    for (row_t row = 0; row < world->row_count; row++) {
        const entity_t *entity = world_entity(world, row);
        if (entity->id) {
            rules_retune(world, entity, &was[entity->template]);
            rowset_add(&world->unpublished, row);
            rowset_add(&world->touched, row);
        }
        supply_progress(&world->arena.supply);
    }
}

static void arrive(worker_t *worker)
{
    world_t *world = &worker->world;
    if (world->input->inherited)
        retune(world);
    wheel_turn(&world->alarms, world->now, &world->alarmed);
    rowset_drain(&world->alarmed, &worker->rows);
    for (size_t i = 0; i < worker->rows.count; i++) {
        world_prefetch_row(world, &worker->rows, i);
        rules_timers(world, world_entity(world, worker->rows.at[i]));
        set_alarm(world, world_entity(world, worker->rows.at[i]));
    }
    apply_commands(world, GROUP_ARRIVE);
    CRASH_POINT("arrive");
    end_stage(worker, settle(worker));
}

static void act(worker_t *worker)
{
    uint32_t flags = 0;
    for (unsigned group = GROUP_ACT; group <= GROUP_VANISH; group++) {
        if (route_has_group(&worker->world, group)) {
            apply_commands(&worker->world, group);
            CRASH_POINT("act");
            flags = settle(worker);
        }
    }
    end_stage(worker, flags);
}

static void notice(worker_t *worker)
{
    world_t *world = &worker->world;
    hunt_prepare(world);
    exchange_barrier(&worker->exchange, 0);
    hunt_restless(world, &worker->rows);
    for (size_t i = 0; i < worker->rows.count; i++) {
        world_prefetch_row(world, &worker->rows, i);
        rules_notice(world, world_entity(world, worker->rows.at[i]));
        supply_progress(&world->arena.supply);
    }
}

static void think(worker_t *worker)
{
    world_t *world = &worker->world;
    stirs_wake_watchers(&worker->stirs, world);
    if (rules_is_notice_tick(world))
        notice(worker);
    wheel_turn(&world->thoughts, world->now, &world->awake);
    rowset_list(&world->awake, &worker->rows);
    batch_thoughts(world, &worker->rows);
    rowset_clear(&world->awake);
    CRASH_POINT("think");
    uint32_t flags = settle(worker);
    stirs_forget(&worker->stirs, world);
    end_stage(worker, flags);
}

static void apply_clears(world_t *world)
{
    for (row_t row = 0; row < world->row_count; row++) {
        if (world_entity(world, row)->id)
            rules_clear(world, world_entity(world, row));
        supply_progress(&world->arena.supply);
    }
}

static void leave(worker_t *worker)
{
    world_t *world = &worker->world;
    bool clearing = world->input->clear_count > 0;
    if (clearing || route_has_group(world, GROUP_LEAVE)) {
        apply_commands(world, GROUP_LEAVE);
        if (clearing)
            apply_clears(world);
        settle(worker);
    }
    uint32_t flags = ANY_MESSAGE;
    while (flags & ANY_MESSAGE) {
        world->cause = 0;
        rowset_drain(&world->emptied, &worker->rows);
        for (size_t i = 0; i < worker->rows.count; i++)
            rules_give_up_if_alone(world, world_entity(world, worker->rows.at[i]));
        CRASH_POINT("leave");
        flags = settle(worker);
    }
    end_stage(worker, flags);
}

/* Nothing here changes a view, so nothing is left to publish. */
static void tidy(worker_t *worker)
{
    world_t *world = &worker->world;
    rowset_list(&world->touched, &worker->rows);
    for (size_t i = 0; i < worker->rows.count; i++) {
        world_prefetch_row(world, &worker->rows, i);
        row_t later = worker->rows.at[MIN(i + 8, worker->rows.count - 1)];
        prefetch(&world->watched.at[later]);
        prefetch(&world->alarms.due.at[later]);
        const entity_t *entity = world_entity(world, worker->rows.at[i]);
        if (!(entity->flags & IS_PRESENT)) {
            *VEC_ADD(&worker->departures) = (departure_t){entity->slot, ZONE_NONE};
            world_remove(world, entity);
            continue;
        }
        rules_update_combat_flag(world, entity);
        entity_tidy_rare(world, entity);
        set_alarm(world, entity);
        entity_watch(world, entity, entity->target);
        if (!entity->hate_count && entity->state != STATE_HOMING)
            rowset_remove(&world->awake, worker->rows.at[i]);
    }
    rowset_clear(&world->touched);
    rowset_clear(&world->unpublished);
}

static tick_t next_due(const worker_t *worker)
{
    const world_t *world = &worker->world;
    if (rowset_any(&world->awake) || rowset_any(&world->alarmed) || world->arena.supply.own->stirred_count ||
        worker->unsettled)
        return world->now + 1;
    tick_t thought = wheel_next(&world->thoughts, world->now);
    tick_t alarm = wheel_next(&world->alarms, world->now);
    tick_t hunt = hunt_is_pending(world) ? rules_next_notice_tick(world) : TICK_NEVER;
    return MIN(MIN(thought, alarm), hunt);
}

static void hand_in(worker_t *worker)
{
    world_t *world = &worker->world;
    report_t *report = worker_report(worker);
    report->events = world->events.count;
    report->digest = events_digest(&world->events);
    report->due = next_due(worker);
    outbox_add_events(&worker->outbox, BUNDLE_EVENTS, &world->events);
    outbox_add_events(&worker->outbox, BUNDLE_REQUESTED, &world->requested);
    outbox_add(&worker->outbox, BUNDLE_REFUSALS, world->refusals.at, world->refusals.count * sizeof(refusal_t));
    world->refusals.count = 0;
}

void worker_tick(worker_t *worker)
{
    worker->phase_started_ns = clock_now_ns();
    route_slice(&worker->router, &worker->world);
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
    tidy(worker);
    worker_hand_off(worker, false);
    hand_in(worker);
    end_phase(worker, PHASE_FINISH);
}
