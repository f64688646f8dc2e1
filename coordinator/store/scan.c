#include "coordinator/store/scan.h"

static bool take_journal_record(journal_scan_t *scan, const record_t *record)
{
    bool wants_head = scan->label.tick == 0 && !scan->head.at;
    if (wants_head != (record->kind == RECORD_HEAD))
        return false;
    run_t run;
    switch (record->kind) {
    case RECORD_HEAD:
        scan->head = record->payload;
        return true;
    case RECORD_RUN:
        if (!run_unpack(record->payload, &run))
            return false;
        scan->run = run;
        return true;
    case RECORD_TICK:
        if (scan->next_tick == TICK_LIMIT)
            return false;
        scan->next_tick++;
        scan->waiting = (frame_t){0};
        return true;
    case RECORD_SETTINGS:
        scan->waiting = record->payload;
        return true;
    default:
        return false;
    }
}

read_verdict_t scan_journal(frame_t file, journal_scan_t *scan)
{
    *scan = (journal_scan_t){0};
    file_place_t place;
    read_verdict_t verdict = label_read(file, FORMAT_JOURNAL, &scan->label, &place);
    if (verdict != READ_GOOD)
        return verdict;
    scan->first = scan->end = place;
    scan->next_tick = scan->label.tick;
    for (record_t record; record_next(file, &place, &record); scan->end = place)
        if (!take_journal_record(scan, &record))
            return READ_DAMAGED;
    return record_judge_rest(file, place);
}

static bool take_seal(snapshot_scan_t *scan, frame_t payload)
{
    Agro__Store__Seal *seal = agro__store__seal__unpack(NULL, payload.bytes, payload.at);
    if (!seal)
        return false;
    scan->state_hash = seal->state_hash;
    agro__store__seal__free_unpacked(seal, NULL);
    return true;
}

static bool take_snapshot_record(snapshot_scan_t *scan, const record_t *record)
{
    if (!scan->head.settings)
        return record->kind == RECORD_HEAD && head_unpack(record->payload, &scan->head);
    if (record->kind != RECORD_ENTITIES)
        return record->kind == RECORD_SEAL && take_seal(scan, record->payload);
    *VEC_ADD(&scan->frames) = record->payload;
    return true;
}

read_verdict_t scan_snapshot(frame_t file, snapshot_scan_t *scan)
{
    *scan = (snapshot_scan_t){0};
    file_place_t place;
    read_verdict_t verdict = label_read(file, FORMAT_SNAPSHOT, &scan->label, &place);
    if (verdict != READ_GOOD)
        return verdict;
    scan->good_bytes = place.offset;
    for (record_t record; record_next(file, &place, &record) && take_snapshot_record(scan, &record);) {
        scan->good_bytes = place.offset;
        if (record.kind == RECORD_SEAL)
            return place.offset == file.bytes ? READ_GOOD : READ_DAMAGED;
    }
    return READ_DAMAGED;
}

void snapshot_scan_free(snapshot_scan_t *scan)
{
    head_free(&scan->head);
    VEC_FREE(&scan->frames);
}
