/* Handoffs: an entity that is well past its zone's edge travels whole to the zone that it is in. */
#include "common/base/crash.h"
#include "zoneworker/worker.h"

/* After the cuts move, each tick looks at and sends away at most these shares of the zone, so that none is late. */
enum { LOOK_SHARE = 8, LOOK_LEAST = 16384, SEND_SHARE = 64, SEND_LEAST = 1024, SEND_IN_A_HURRY = 32768 };

static void send_away_if_outside(worker_t *worker, const box_t *bounds, const entity_t *entity)
{
    world_t *world = &worker->world;
    if (!entity->id || box_holds(bounds, entity_place(entity)))
        return;
    unsigned zone = cuts_zone(&world->arena.supply.control->cuts, entity_place(entity));
    records_add(&worker->exchange.leaving[zone], world, entity);
    *VEC_ADD(&worker->departures) = (departure_t){entity->slot, zone};
    world_remove(world, entity);
    worker_report(worker)->handoffs++;
    CRASH_POINT("handoff_removed");
}

static void settle_rows(worker_t *worker, const box_t *bounds, bool hurry)
{
    const world_t *world = &worker->world;
    uint64_t looks = hurry ? UINT64_MAX : MAX(world->row_count / LOOK_SHARE, LOOK_LEAST);
    uint64_t sends = hurry ? SEND_IN_A_HURRY : MAX(world->entity_count / SEND_SHARE, SEND_LEAST);
    sends += worker_report(worker)->handoffs;
    for (; worker->unsettled && looks && worker_report(worker)->handoffs < sends; looks--)
        send_away_if_outside(worker, bounds, world_entity(world, --worker->unsettled));
}

void worker_hand_off(worker_t *worker, bool hurry)
{
    world_t *world = &worker->world;
    const cuts_t *cuts = &world->arena.supply.control->cuts;
    bool held = !hurry && world->arena.supply.control->order.holds_handoffs;
    if (held)
        worker->cuts_version = worker->unsettled = 0;
    if (world->zones > 1 && !held) {
        box_t bounds = cuts_box(cuts, world->zone);
        if (worker->cuts_version != cuts->version)
            worker->unsettled = world->row_count;
        worker->cuts_version = cuts->version;
        rowset_list(&world->strayed, &worker->rows);
        for (size_t i = 0; i < worker->rows.count; i++) {
            world_prefetch_row(world, &worker->rows, i);
            send_away_if_outside(worker, &world->bounds, world_entity(world, worker->rows.at[i]));
        }
        settle_rows(worker, &bounds, hurry);
        exchange_round(&worker->exchange, 0);
    }
    rowset_clear(&world->strayed);
    outbox_add(&worker->outbox, BUNDLE_DEPARTURES, worker->departures.at,
               worker->departures.count * sizeof(departure_t));
    worker->departures.count = 0;
    worker_report(worker)->settling = worker->unsettled > 0 || held;
}
