/* The journal and snapshot formats, in memory: every cut and every flipped byte gets the right verdict. */
#include "common/base/random.h"
#include "coordinator/store/parse.h"
#include "tests/support/unit.h"

#include <string.h>
#include <xxhash.h>

enum { FIRST_TICK = 40, TICKS = 6, SAMPLE_BYTES = 1 << 14 };

typedef struct {
    uint8_t bytes[SAMPLE_BYTES];
    file_place_t end;
    size_t tick_ends[TICKS];
} sample_t;

static frame_t first_bytes(const sample_t *sample, size_t count)
{
    return (frame_t){sample->bytes, count};
}

static void add(sample_t *sample, envelope_t *envelope)
{
    size_t offset = sample->end.offset;
    frame_t chunk = envelope_seal(envelope, &sample->end);
    assert_in_range(sample->end.offset, 0, SAMPLE_BYTES / 2);
    memcpy(sample->bytes + offset, chunk.at, chunk.bytes);
    envelope_free(envelope);
}

/* Even ticks are empty. */
static void make_journal(sample_t *sample)
{
    *sample = (sample_t){0};
    sample->end = label_write(&(label_t){FORMAT_JOURNAL, FIRST_TICK, 99}, sample->bytes);
    uint8_t commands[600];
    memset(commands, 'c', sizeof commands);
    for (unsigned i = 0; i < TICKS; i++) {
        tick_batch_t batch = {.commands = {commands, sizeof commands}, .count = 3, .number = i};
        envelope_t envelope = {0};
        tick_pack(&(stored_tick_t){.input = {&batch, i % 2}}, REASON_NONE, &envelope);
        add(sample, &envelope);
        sample->tick_ends[i] = sample->end.offset;
    }
}

static tick_t next_tick_within(const sample_t *sample, size_t bytes)
{
    unsigned whole = 0;
    while (whole < TICKS && sample->tick_ends[whole] <= bytes)
        whole++;
    return FIRST_TICK + whole;
}

static void an_empty_tick_takes_20_bytes(void **state)
{
    (void)state;
    sample_t sample;
    make_journal(&sample);
    assert_int_equal(sample.tick_ends[2] - sample.tick_ends[1], 20);
}

static void a_journal_cut_anywhere_is_torn_and_keeps_its_whole_ticks(void **state)
{
    (void)state;
    sample_t sample;
    make_journal(&sample);
    for (size_t bytes = LABEL_BYTES; bytes <= sample.end.offset; bytes++) {
        parsed_journal_t parsed;
        read_verdict_t verdict = parse_journal(first_bytes(&sample, bytes), &parsed);
        assert_int_equal(parsed.next_tick, next_tick_within(&sample, bytes));
        assert_int_equal(verdict, parsed.end.offset == bytes ? READ_GOOD : READ_TORN);
    }
}

static void any_changed_byte_of_a_journal_is_damage_even_in_its_last_chunk(void **state)
{
    (void)state;
    sample_t sample;
    make_journal(&sample);
    for (size_t at = 0; at < sample.end.offset; at++) {
        parsed_journal_t parsed;
        sample.bytes[at] ^= (uint8_t)(1U << at % 8);
        assert_int_equal(parse_journal(first_bytes(&sample, sample.end.offset), &parsed), READ_DAMAGED);
        assert_in_range(parsed.end.offset, 0, at);
        sample.bytes[at] ^= (uint8_t)(1U << at % 8);
    }
}

static void unwritten_sectors_at_the_end_are_torn_but_in_the_middle_are_damage(void **state)
{
    (void)state;
    sample_t sample;
    parsed_journal_t parsed;
    for (size_t from = 512; from < 2048; from += 512) {
        make_journal(&sample);
        memset(sample.bytes + from, 0, SAMPLE_BYTES - from);
        assert_int_equal(parse_journal(first_bytes(&sample, SAMPLE_BYTES), &parsed), READ_TORN);
        assert_int_equal(parsed.next_tick, next_tick_within(&sample, from));
    }
    make_journal(&sample);
    memset(sample.bytes + 512, 0, 512);
    assert_int_equal(parse_journal(first_bytes(&sample, sample.end.offset), &parsed), READ_DAMAGED);
}

static void noise_or_stale_chunks_after_the_last_one_are_torn(void **state)
{
    (void)state;
    sample_t sample;
    make_journal(&sample);
    size_t end = sample.end.offset;
    parsed_journal_t parsed;
    memcpy(sample.bytes + end, sample.bytes + LABEL_BYTES, end - LABEL_BYTES);
    assert_int_equal(parse_journal(first_bytes(&sample, 2 * end - LABEL_BYTES), &parsed), READ_TORN);

    random_t random = {1};
    for (size_t bytes = end + 1; bytes < end + 100; bytes++) {
        sample.bytes[bytes - 1] = (uint8_t)random_next(&random);
        assert_int_equal(parse_journal(first_bytes(&sample, bytes), &parsed), READ_TORN);
        assert_int_equal(parsed.end.offset, end);
    }
}

static void a_later_version_is_not_taken_for_damage(void **state)
{
    (void)state;
    sample_t sample;
    make_journal(&sample);
    sample.bytes[8] = FORMAT_VERSION + 1;
    uint64_t check = XXH3_64bits(sample.bytes, 24);
    for (unsigned i = 0; i < 8; i++)
        sample.bytes[24 + i] = (uint8_t)(check >> 8 * i);
    parsed_journal_t parsed;
    assert_int_equal(parse_journal(first_bytes(&sample, sample.end.offset), &parsed), READ_TOO_NEW);
}

static void a_tick_keeps_its_applied_batches_marks_and_settings(void **state)
{
    (void)state;
    tick_batch_t batches[] = {
        {.commands = {(const uint8_t *)"one", 3}, .count = 1, .number = 11},
        {.commands = {(const uint8_t *)"two", 3}, .count = 2, .number = 12, .refused = REASON_MALFORMED},
        {.number = UINT64_MAX},
    };
    batch_mark_t marks[] = {{.name = "realm", .number = 12}, {.name = "gone"}};
    settings_t *settings = settings_default();
    settings->capacity = 1234;
    envelope_t envelope = {0};
    tick_pack(&(stored_tick_t){{batches, 3, .settings = settings}, {marks, 2, .start_id = 55}, .digest = 77},
              REASON_NONE, &envelope);

    unpacked_tick_t tick = {0};
    assert_true(tick_unpack(envelope_payload(&envelope), &tick));
    const tick_input_t *input = &tick.entry.input;
    assert_int_equal(input->batch_count, 2);
    assert_int_equal(input->batches[0].count, 1);
    assert_int_equal(input->batches[0].commands.bytes, 3);
    assert_memory_equal(input->batches[0].commands.at, "one", 3);
    assert_int_equal(input->batches[1].number, UINT64_MAX);
    assert_memory_equal(input->settings, settings, settings_bytes(settings));
    assert_int_equal(tick.entry.marks.count, 2);
    assert_string_equal(tick.entry.marks.at[1].name, "gone");
    assert_int_equal(tick.entry.marks.at[0].number, 12);
    assert_int_equal(tick.entry.marks.start_id, 55);
    assert_int_equal(tick.entry.digest, 77);

    batches[0].count = TICK_COMMANDS_MAX + 1;
    tick_pack(&(stored_tick_t){.input = {batches, 1}}, REASON_NONE, &envelope);
    assert_false(tick_unpack(envelope_payload(&envelope), &tick));
    tick_free(&tick);
    envelope_free(&envelope);
    free(settings);
}

static void marks_with_no_imprint_get_one_only_where_their_batch_is_certain(void **state)
{
    (void)state;
    tick_batch_t batches[] = {
        {.commands = {(const uint8_t *)"table", 5}, .count = 1, .number = 0},
        {.commands = {(const uint8_t *)"one", 3}, .count = 1, .number = 7},
        {.commands = {(const uint8_t *)"two", 3}, .count = 1, .number = 7},
        {.commands = {(const uint8_t *)"whose", 5}, .count = 1, .number = 9},
    };
    batch_mark_t marks[] = {{.name = "a", .number = 7},
                            {.name = "b", .number = 7},
                            {.name = "empty", .number = 8},
                            {.name = "c", .number = 9},
                            {.name = "d", .number = 9}};
    envelope_t envelope = {0};
    tick_pack(&(stored_tick_t){.input = {.batches = batches, .batch_count = COUNT_OF(batches)},
                               .marks = {.at = marks, .count = COUNT_OF(marks)}},
              REASON_NONE, &envelope);
    unpacked_tick_t tick = {0};
    assert_true(tick_unpack(envelope_payload(&envelope), &tick));
    const uint64_t hashes[] = {imprint_of(batches[1].commands, 1, 0, 0).hash,
                               imprint_of(batches[2].commands, 1, 0, 0).hash, imprint_of((frame_t){0}, 0, 0, 0).hash, 0,
                               0};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        assert_int_equal(tick.entry.marks.at[i].imprint.hash, hashes[i]);
    tick_free(&tick);
    envelope_free(&envelope);
}

static void make_snapshot(sample_t *sample)
{
    sample->end = label_write(&(label_t){FORMAT_SNAPSHOT, FIRST_TICK, 99}, sample->bytes);
    head_t head = {
        5,    settings_default(),       &(sender_t){"realm", 12, 39, &(fate_t){12, {0xfeed, 4}, 39, true}, 1, 1}, 1,
        NULL, .starts = {{{55, 30}}, 1}};
    envelope_t envelope = {0};
    head_pack(&head, &envelope);
    free(head.settings);
    add(sample, &envelope);
    envelope_bytes(&envelope, CHUNK_ENTITIES, (frame_t){(const uint8_t *)"wolves", 6});
    add(sample, &envelope);
    Agro__Store__Seal seal = AGRO__STORE__SEAL__INIT;
    seal.state_hash = 0xabc;
    envelope_message(&envelope, CHUNK_SEAL, &seal.base);
    add(sample, &envelope);
}

static bool is_good_snapshot(frame_t file)
{
    parsed_snapshot_t parsed;
    read_verdict_t verdict = parse_snapshot(file, &parsed);
    parsed_snapshot_free(&parsed);
    return verdict == READ_GOOD;
}

static void a_snapshot_is_good_only_when_whole(void **state)
{
    (void)state;
    sample_t sample = {0};
    make_snapshot(&sample);
    frame_t file = first_bytes(&sample, sample.end.offset);
    parsed_snapshot_t parsed;
    assert_int_equal(parse_snapshot(file, &parsed), READ_GOOD);
    assert_int_equal(parsed.state_hash, 0xabc);
    assert_int_equal(parsed.head.world_id, 5);
    assert_string_equal(parsed.head.senders[0].name, "realm");
    assert_int_equal(parsed.head.senders[0].last_batch, 12);
    assert_int_equal(parsed.head.senders[0].tick, 39);
    const starts_t *starts = &parsed.head.starts;
    assert_true(starts->count == 1 && starts->at[0].id == 55 && starts->at[0].first_tick == 30);
    const fate_t *fate = parsed.head.senders[0].fates;
    assert_true(parsed.head.senders[0].fate_count == 1 && parsed.head.senders[0].fresh_count == 1);
    assert_true(fate->number == 12 && fate->imprint.hash == 0xfeed && fate->imprint.from_tick == 4);
    assert_true(fate->tick == 39 && fate->has_receipt);
    assert_int_equal(parsed.frames.count, 1);
    assert_memory_equal(parsed.frames.at[0].at, "wolves", 6);
    parsed_snapshot_free(&parsed);

    assert_false(is_good_snapshot(first_bytes(&sample, file.bytes + 1)));
    for (size_t at = 0; at < file.bytes; at++) {
        assert_false(is_good_snapshot(first_bytes(&sample, at)));
        sample.bytes[at] ^= 1;
        assert_false(is_good_snapshot(file));
        sample.bytes[at] ^= 1;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_tick_takes_20_bytes),
        cmocka_unit_test(a_journal_cut_anywhere_is_torn_and_keeps_its_whole_ticks),
        cmocka_unit_test(any_changed_byte_of_a_journal_is_damage_even_in_its_last_chunk),
        cmocka_unit_test(unwritten_sectors_at_the_end_are_torn_but_in_the_middle_are_damage),
        cmocka_unit_test(noise_or_stale_chunks_after_the_last_one_are_torn),
        cmocka_unit_test(a_later_version_is_not_taken_for_damage),
        cmocka_unit_test(a_tick_keeps_its_applied_batches_marks_and_settings),
        cmocka_unit_test(marks_with_no_imprint_get_one_only_where_their_batch_is_certain),
        cmocka_unit_test(a_snapshot_is_good_only_when_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
