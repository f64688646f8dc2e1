#include "zoneworker/handoff.h"

#include "common/base/crash.h"

/* After the cuts move, each tick looks at and sends away at most these shares of the zone, so that none is late. */
enum { LOOK_SHARE = 8, LOOK_LEAST = 16384, SEND_SHARE = 64, SEND_LEAST = 1024, SEND_IN_A_HURRY = 32768 };

/* Each this many of its entries count as one more entity. */
enum { ENTRIES_AS_ONE = 8 };

/* Returns how many entities that counts as. */
static uint32_t send_away_if_outside(worker_t *worker, const box_t *bounds, const entity_t *entity)
{
    step_t *step = &worker->step;
    if (!entity->id || box_holds(bounds, entity_place(entity)))
        return 0;
    uint32_t weight = 1 + entity->hate_count / ENTRIES_AS_ONE;
    unsigned zone = cuts_zone(&step_shm(step)->control->cuts, entity_place(entity));
    worker->exchange.leaving[zone].is_handoff = true;
    records_add(&worker->exchange.leaving[zone], step_zone(step), entity);
    step_remove(step, entity, zone);
    worker_report(worker)->handoffs++;
    CRASH_POINT("handoff_removed");
    return weight;
}

static void settle_rows(worker_t *worker, const box_t *bounds, bool hurry)
{
    const step_t *step = &worker->step;
    uint64_t looks = hurry ? UINT64_MAX : MAX(step->tables.row_count / LOOK_SHARE, LOOK_LEAST);
    uint64_t sends = hurry ? SEND_IN_A_HURRY : MAX(step->tables.entity_count / SEND_SHARE, SEND_LEAST);
    worker->unsettled = MIN(worker->unsettled, step->tables.row_count);
    for (uint64_t sent = 0; worker->unsettled && looks && sent < sends; looks--)
        sent += send_away_if_outside(worker, bounds, tables_row(&step->tables, --worker->unsettled));
}

void handoff_run(worker_t *worker, bool hurry)
{
    step_t *step = &worker->step;
    const cuts_t *cuts = &step_shm(step)->control->cuts;
    bool held = !hurry && step_shm(step)->control->order.holds_handoffs;
    if (held)
        worker->cuts_version = worker->unsettled = 0;
    if (step->tables.zones > 1 && !held) {
        box_t bounds = cuts_box(cuts, step->tables.number);
        if (worker->cuts_version != cuts->version)
            worker->unsettled = step->tables.row_count;
        worker->cuts_version = cuts->version;
        rowset_list(&step->strayed, &step->rows);
        for (size_t i = 0; i < step->rows.count; i++) {
            tables_prefetch_row(&step->tables, &step->rows, i);
            send_away_if_outside(worker, &step->bounds, tables_row(&step->tables, step->rows.at[i]));
        }
        settle_rows(worker, &bounds, hurry);
        exchange_round(&worker->exchange, 0);
    }
    rowset_clear(&step->strayed);
    outbox_add(&worker->outbox, BUNDLE_DEPARTURES, step->departures.at, step->departures.count * sizeof(departure_t));
    step->departures.count = 0;
    worker_report(worker)->settling = worker->unsettled > 0 || held;
}
