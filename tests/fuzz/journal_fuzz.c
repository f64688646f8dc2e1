/* A journal file, as it is and with its checksums made right. */
#include "coordinator/store/scan.h"
#include "tests/fuzz/fuzz.h"

static void read_tick(frame_t payload, roster_t *roster)
{
    unpacked_tick_t tick = {0};
    if (tick_unpack(payload, &tick)) {
        for (size_t i = 0; i < tick.entry.mark_count; i++)
            roster_mark(roster, &tick.entry.marks[i], 0);
        if (tick.settings)
            fuzz_check_settings(tick.settings);
        envelope_t again = {0};
        tick_pack(&tick.entry, REASON_NONE, &again);
        assert(tick_unpack(envelope_payload(&again), &tick));
        envelope_free(&again);
    }
    tick_free(&tick);
}

static void read_journal(frame_t file)
{
    journal_scan_t scan;
    read_verdict_t verdict = scan_journal(file, &scan);
    assert(scan.end.offset <= file.bytes && (verdict != READ_GOOD || scan.end.offset == file.bytes));
    if (scan.end.offset == 0)
        return;

    /* Cutting off a tail must leave a good journal with the same ticks. */
    journal_scan_t cut;
    file.bytes = scan.end.offset;
    assert(scan_journal(file, &cut) == READ_GOOD && cut.next_tick == scan.next_tick);

    head_t head = {0};
    if (scan.head.at && head_unpack(scan.head, &head))
        fuzz_check_settings(head.settings);
    head_free(&head);
    roster_t *roster = roster_new();
    tick_t next_tick = scan.label.tick;
    for (record_t record; record_next(file, &scan.first, &record);) {
        if (record.kind == RECORD_TICK) {
            read_tick(record.payload, roster);
            next_tick++;
        }
    }
    assert(next_tick == scan.next_tick);
    roster_free(roster);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_journal((frame_t){data, size});
    uint8_t *resealed = fuzz_reseal(data, size, false);
    read_journal((frame_t){resealed, size});
    free(resealed);
    return 0;
}
