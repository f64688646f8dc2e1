#include "zoneworker/answers.h"

#include "common/base/clock.h"
#include "common/base/crash.h"
#include "zoneworker/survey.h"

#include <string.h>

/* Packing what was taken then costs about as much again. */
#define SLICE_NS (2 * MS_NS)

enum { ROWS_BETWEEN_CHECKS = 128, AHEAD = 8 };

static void take(answers_t *answers, ask_kind_t kind, row_t row)
{
    sweep_t *sweep = &answers->sweeps[kind];
    const entity_t *entity = tables_row(answers->tables, row);
    if (!entity->id)
        return;
    if (kind != ASK_DUMP)
        sweep->hash += records_add(&sweep->records, &answers->tables->zone, entity);
    else if (!sweep->one_instance || entity->instance == sweep->instance)
        dump_add(&sweep->dump, &answers->tables->zone, entity);
    if (kind == ASK_HASH)
        records_clear(&sweep->records);
}

static bool is_wanted(const sweep_t *sweep, row_t row)
{
    return row >= sweep->next && row < sweep->end && !rowset_has(&sweep->taken, row);
}

static void prefetch_for_preserve(void *context, row_t row)
{
    const answers_t *answers = context;
    if (!is_wanted(&answers->sweeps[ASK_SNAPSHOT], row))
        return;
    const entity_t *entity = tables_row(answers->tables, row);
    prefetch(&entity->max_hp);
    records_prefetch(&answers->tables->zone, entity);
}

static void preserve(void *context, row_t row)
{
    answers_t *answers = context;
    for (ask_kind_t kind = 0; kind < (ask_kind_t)SWEEP_KINDS; kind++) {
        sweep_t *sweep = &answers->sweeps[kind];
        if (is_wanted(sweep, row)) {
            const entity_t *entity = tables_row(answers->tables, row);
            rowset_add(&sweep->taken, row);
            if (kind == ASK_DUMP || !entity->id || !copies_add(&sweep->copies, answers->tables, entity))
                take(answers, kind, row);
        }
    }
}

static void close_sweep(sweep_t *sweep)
{
    rowset_free(&sweep->taken);
    copies_free(&sweep->copies);
    records_free(&sweep->records);
    dump_free(&sweep->dump);
    *sweep = (sweep_t){0};
}

static void start_sweep(sweep_t *sweep, const tables_t *tables, const dump_order_t *dump)
{
    sweep_copies_t warm = {.spare = sweep->copies.spare};
    memset(&sweep->copies.spare, 0, sizeof warm.spare);
    close_sweep(sweep);
    sweep->copies = warm;
    sweep->end = tables->row_count;
    sweep->one_instance = dump->one_instance;
    sweep->instance = dump->instance;
    rowset_fit(&sweep->taken, sweep->end);
}

/* A record's word packs to about 2 bytes. */
static size_t taken_bytes(const sweep_t *sweep)
{
    return 2 * sweep->records.words.count + sweep->dump.packed.count;
}

static bool is_done(const sweep_t *sweep)
{
    return sweep->next == sweep->end && copies_is_empty(&sweep->copies);
}

static void take_next(answers_t *answers, ask_kind_t kind)
{
    sweep_t *sweep = &answers->sweeps[kind];
    if (sweep->next == sweep->end) {
        sweep->hash += copies_take(&sweep->copies, answers->tables, &sweep->records);
        if (kind == ASK_HASH)
            records_clear(&sweep->records);
        return;
    }
    if (sweep->next + AHEAD < sweep->end && !rowset_has(&sweep->taken, sweep->next + AHEAD))
        records_prefetch(&answers->tables->zone, tables_row(answers->tables, sweep->next + AHEAD));
    if (!rowset_has(&sweep->taken, sweep->next))
        take(answers, kind, sweep->next);
    sweep->next++;
}

/* The rows come before the copies, since each one taken is one that no tick has to copy. */
static void take_slice(answers_t *answers, ask_kind_t kind, size_t bytes)
{
    sweep_t *sweep = &answers->sweeps[kind];
    int64_t deadline_ns = clock_now_ns() + SLICE_NS;
    size_t full = taken_bytes(sweep) + bytes;
    do {
        for (unsigned i = 0; i < ROWS_BETWEEN_CHECKS && !is_done(sweep); i++)
            take_next(answers, kind);
    } while (!is_done(sweep) && taken_bytes(sweep) < full && clock_now_ns() < deadline_ns);
    CRASH_POINT("sweep_slice");
}

/* Returns whether it has finished. */
static bool warm_up(sweep_t *sweep, const tables_t *tables)
{
    if (sweep->end)
        close_sweep(sweep); /* one that was cancelled */
    for (int64_t deadline_ns = clock_now_ns() + SLICE_NS; copies_warm_up(&sweep->copies, tables);) {
        if (clock_now_ns() >= deadline_ns)
            return false;
    }
    return true;
}

static void hand_in_sweep(sweep_t *sweep, ask_kind_t kind, outbox_t *outbox)
{
    report_t *report = &outbox->shm.own->report;
    Agro__Records__Records records = records_message(&sweep->records);
    outbox_add_message(outbox, BUNDLE_ANSWER + kind, &records.base);
    outbox_add(outbox, BUNDLE_ANSWER + kind, sweep->dump.packed.at, sweep->dump.packed.count);
    records_clear(&sweep->records);
    sweep->dump.packed.count = 0;
    if (!is_done(sweep))
        return;
    report->answered |= 1U << kind;
    report->hash[kind] = sweep->hash;
    close_sweep(sweep);
}

static void dump_ids(const tables_t *tables, const dump_order_t *order, outbox_t *outbox)
{
    dump_t dump = {0};
    for (uint32_t i = 0; i < order->id_count; i++) {
        slot_t slot = directory_find(&tables->directory, order->ids[i])->slot;
        if (slot && tables->zone_of[slot] == tables->number)
            dump_add(&dump, &tables->zone, tables_entity(tables, slot));
        zone_shm_heartbeat(&outbox->shm);
    }
    outbox_add(outbox, BUNDLE_ANSWER + ASK_DUMP_IDS, dump.packed.at, dump.packed.count);
    dump_free(&dump);
}

void answers_work(answers_t *answers, tables_t *tables, outbox_t *outbox)
{
    const order_t *order = &outbox->shm.control->order;
    bool sweeping = false;
    answers->tables = tables;
    for (ask_kind_t kind = 0; kind < (ask_kind_t)SWEEP_KINDS; kind++) {
        sweep_t *sweep = &answers->sweeps[kind];
        if (order->warm >> kind & 1) {
            if (order->sweep >> kind & 1 && warm_up(sweep, tables))
                outbox->shm.own->report.warm |= 1U << kind;
            continue;
        }
        if (order->start >> kind & 1)
            start_sweep(sweep, tables, &order->dump);
        if (!(order->open >> kind & 1)) {
            close_sweep(sweep);
            continue;
        }
        /* Compaction may have cut rows off. Those who had them were preserved as they left. */
        sweep->end = MAX(sweep->next, MIN(sweep->end, tables->row_count));
        if (order->sweep >> kind & 1)
            take_slice(answers, kind, order->slice_bytes);
        hand_in_sweep(sweep, kind, outbox);
        sweeping |= sweep->next < sweep->end;
    }
    tables->before_edit = (before_edit_t){sweeping ? preserve : NULL, prefetch_for_preserve, answers};
    if (order->open >> ASK_DUMP_IDS & 1)
        dump_ids(tables, &order->dump, outbox);
    if (order->open >> ASK_SURVEY & 1)
        survey_answer(tables, &order->survey, outbox);
    outbox->shm.own->report.answered |= 1U << ASK_DUMP_IDS | 1U << ASK_SURVEY;
}
