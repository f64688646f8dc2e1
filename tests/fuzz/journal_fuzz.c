/* A journal file, as it is and with its checksums made right. */
#include "coordinator/clients/audience.h"
#include "coordinator/store/parse.h"
#include "coordinator/world/spawn_rows.h"
#include "tests/fuzz/fuzz.h"

static void read_spawns(frame_t payload)
{
    spawn_sheet_t sheet;
    spawn_sheet_unpack(payload, true, &sheet);
    spawn_sheet_free(&sheet);
}

static void read_audience(frame_t packed)
{
    uint64_t kinds = 0;
    watched_areas_t areas = {0};
    audience_apply(packed, &kinds, &areas, 0);
    watched_areas_list(&areas, 1);
    assert(!(kinds & ~EVENTS_ON_REQUEST) && areas.all.count <= AREAS_MAX);
    watched_areas_free(&areas);
}

static void read_tick(frame_t payload, senders_t *senders)
{
    unpacked_tick_t tick = {0};
    if (tick_unpack(payload, &tick)) {
        for (size_t i = 0; i < tick.entry.marks.count; i++)
            senders_mark(senders, &tick.entry.marks.at[i], 0);
        if (tick.settings)
            fuzz_check_settings(tick.settings);
        read_audience(tick.entry.audience);
        envelope_t again = {0};
        tick_pack(&tick.entry, REASON_NONE, &again);
        assert(tick_unpack(envelope_payload(&again), &tick));
        envelope_free(&again);
    }
    tick_free(&tick);
}

static void read_journal(frame_t file)
{
    parsed_journal_t parsed;
    read_verdict_t verdict = parse_journal(file, &parsed);
    assert(parsed.end.offset <= file.bytes && (verdict != READ_GOOD || parsed.end.offset == file.bytes));
    if (parsed.end.offset == 0)
        return;

    /* Cutting off a tail must leave a good journal with the same ticks. */
    parsed_journal_t cut;
    file.bytes = parsed.end.offset;
    assert(parse_journal(file, &cut) == READ_GOOD && cut.next_tick == parsed.next_tick);

    head_t head = {0};
    if (parsed.head.at && head_unpack(parsed.head, &head))
        fuzz_check_settings(head.settings);
    head_free(&head);
    senders_t *senders = senders_new();
    tick_t next_tick = parsed.label.tick;
    for (chunk_t chunk; chunk_next(file, &parsed.first, &chunk);) {
        if (chunk.kind == CHUNK_SPAWNS)
            read_spawns(chunk.payload);
        if (chunk.kind == CHUNK_TICK) {
            read_tick(chunk.payload, senders);
            next_tick++;
        }
    }
    assert(next_tick == parsed.next_tick);
    senders_free(senders);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_journal((frame_t){data, size});
    uint8_t *resealed = fuzz_reseal(data, size, FORMAT_JOURNAL);
    read_journal((frame_t){resealed, size});
    free(resealed);
    return 0;
}
