/* A batch's frame gives the same columns however it is encoded, in memory of about its own size. */
#include "tests/support/unit.h"

#include "common/base/random.h"
#include "coordinator/engine/unpacker.h"
#include "coordinator/tick/wire_fields.h"

#include <string.h>

enum { OP = 1, ID = 2, NAMES = 10, UNKNOWN = 15, VARINT = 0, FIXED64 = 1, LENGTH = 2, FIXED32 = 5 };

typedef VEC(uint8_t) bytes_t;

static void put(bytes_t *out, uint64_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        *VEC_ADD(out) = (uint8_t)(value >> 8 * i);
}

/* Rows `first` on, each holding its own number. A single row is not packed. */
static void put_rows(bytes_t *out, unsigned field, size_t row_bytes, uint32_t first, uint32_t rows)
{
    put(out, field << 3 | (rows != 1 ? LENGTH : row_bytes == 4 ? FIXED32 : FIXED64), 1);
    if (rows != 1)
        put(out, rows * row_bytes, 1);
    for (uint32_t i = 0; i < rows; i++)
        put(out, first + i, row_bytes);
}

static const char *read_within_bounds(unpacker_t *unpacker, const bytes_t *frame, uint32_t count)
{
    const char *fault = unpacker_read(unpacker, (frame_t){frame->at, frame->count}, count);
    assert_in_range(unpacker->memory.room, 0, frame->count + (1 << 20));
    return fault;
}

static void check_runs_of(uint32_t least, uint32_t most, uint32_t count)
{
    random_t random = {1};
    bytes_t frame = {0};
    for (uint32_t row = 0, rows = 0; row < count; row += rows) {
        rows = least + (uint32_t)random_below(&random, most - least + 1);
        rows = MIN(rows, count - row);
        put_rows(&frame, ID, 8, row, rows);
        put(&frame, UNKNOWN << 3 | VARINT, 2);
        put_rows(&frame, OP, 4, row, rows);
    }
    unpacker_t unpacker = {0};
    assert_null(read_within_bounds(&unpacker, &frame, count));
    assert_int_equal(unpacker.commands.n_id, count);
    for (uint32_t row = 0; row < count; row++)
        assert_true(unpacker.commands.op[row] == row && unpacker.commands.id[row] == row);
    unpacker_free(&unpacker);
    VEC_FREE(&frame);
}

static void the_largest_batch_may_come_a_row_at_a_time(void **state)
{
    (void)state;
    check_runs_of(1, 1, BATCH_COMMANDS_MAX);
}

static void single_rows_and_packed_runs_may_mix(void **state)
{
    (void)state;
    check_runs_of(0, 3, 100000);
}

static void names_are_counted_before_they_take_memory(void **state)
{
    (void)state;
    bytes_t frame = {0};
    unpacker_t unpacker = {0};
    for (size_t i = 0; i < BATCH_NAMES_MAX; i++)
        put(&frame, NAMES << 3 | LENGTH, 2);
    assert_null(read_within_bounds(&unpacker, &frame, 0));
    for (size_t i = 0; i < 1000000; i++)
        put(&frame, NAMES << 3 | LENGTH, 2);
    assert_string_equal(read_within_bounds(&unpacker, &frame, 0), "it has more than 65,536 names");
    unpacker_free(&unpacker);
    VEC_FREE(&frame);
}

static void an_unknown_group_is_passed_over_with_all_in_it(void **state)
{
    (void)state;
    const uint8_t frame[] = {UNKNOWN << 3 | 3, OP << 3 | FIXED32, 1, 0, 0, 0, UNKNOWN << 3 | 4};
    unpacker_t unpacker = {0};
    assert_null(unpacker_read(&unpacker, (frame_t){frame, sizeof frame}, 0));
    assert_non_null(unpacker_read(&unpacker, (frame_t){frame, sizeof frame - 1}, 0));
    unpacker_free(&unpacker);
}

static void a_stored_name_ends_at_its_zero_byte(void **state)
{
    (void)state;
    const uint8_t bytes[] = {NAMES << 3 | LENGTH, 5, 'n', 'p', 'c', 0, 'x'};
    frame_t frame = {bytes, sizeof bytes};
    unpacker_t unpacker = {0};
    assert_true(wire_has_zero_in_string(&agro__commands__descriptor, frame));
    assert_null(unpacker_read(&unpacker, frame, 0));
    assert_string_equal(unpacker.commands.names[0], "npc");
    unpacker_free(&unpacker);
}

static void put_random_field(bytes_t *frame, random_t *random)
{
    static const unsigned types[] = {VARINT, FIXED64, LENGTH, LENGTH, FIXED32};
    unsigned type = types[random_below(random, COUNT_OF(types))];
    size_t bytes = type == VARINT ? 1 : type == FIXED64 ? 8 : type == FIXED32 ? 4 : 2 * random_below(random, 5);
    put(frame, random_below(random, 13) << 3 | type, 1);
    if (type == LENGTH)
        put(frame, bytes, 1);
    for (size_t i = 0; i < bytes; i++)
        put(frame, random_below(random, 3), 1);
}

/* Journals hold frames that protobuf-c once read. */
static void it_reads_what_protobuf_c_reads(void **state)
{
    (void)state;
    random_t random = {1};
    unpacker_t unpacker = {0};
    bytes_t frame = {0};
    unsigned accepted = 0;
    for (unsigned round = 0; round < 100000; round++) {
        frame.count = 0;
        for (uint64_t fields = 1 + random_below(&random, 4); fields > 0; fields--)
            put_random_field(&frame, &random);
        frame.count -= random_below(&random, 8) == 0;
        Agro__Commands *theirs = agro__commands__unpack(NULL, frame.count, frame.at);
        const char *fault = read_within_bounds(&unpacker, &frame, theirs ? (uint32_t)theirs->n_op : 0);
        assert_int_equal(fault && strstr(fault, "not a Commands message"), !theirs);
        if (theirs && !fault) {
            Agro__Commands known = *theirs;
            known.base.n_unknown_fields = 0;
            uint8_t packed[2][128];
            size_t bytes = agro__commands__pack(&known, packed[0]);
            assert_int_equal(agro__commands__pack(&unpacker.commands, packed[1]), bytes);
            assert_memory_equal(packed[0], packed[1], bytes);
            accepted += bytes > 0;
        }
        agro__commands__free_unpacked(theirs, NULL);
    }
    assert_in_range(accepted, 1000, 99000);
    unpacker_free(&unpacker);
    VEC_FREE(&frame);
}

/* It must give what unpacker_read does, and write nothing beyond where it says that it ended. Returns the fault. */
static const char *check_read_into(const bytes_t *bytes, uint32_t count)
{
    enum { ROOM = 1024, UNTOUCHED = 0xa5 };
    _Alignas(uint64_t) uint8_t room[ROOM];
    uint8_t *end = memset(room, UNTOUCHED, sizeof room);
    frame_t frame = {bytes->at, bytes->count};
    unpacker_t apart = {0}, into = {0};
    const char *fault = unpacker_read_into(&into, frame, count, &end);
    assert_ptr_equal(fault, unpacker_read(&apart, frame, count));
    assert_in_range(unpacker_main_bytes(frame, count), end - room, ROOM);
    assert_int_equal((size_t)(end - room) % sizeof(uint64_t), 0);
    while (end < room + ROOM && *end == UNTOUCHED)
        end++;
    assert_ptr_equal(end, room + ROOM);
    if (!fault) {
        uint8_t packed[2][ROOM];
        size_t length = agro__commands__pack(&apart.commands, packed[0]);
        assert_int_equal(agro__commands__pack(&into.commands, packed[1]), length);
        assert_memory_equal(packed[0], packed[1], length);
        assert_ptr_equal(into.commands.op, room);
    }
    unpacker_free(&apart);
    unpacker_free(&into);
    return fault;
}

/* Some columns are missing or of the wrong length, and some frames have a stray field, a false count or a cut end. */
static void main_columns_stay_within_the_room_asked_for(void **state)
{
    (void)state;
    static const size_t row_bytes[] = {4, 8, 8, 8, 4, 4};
    random_t random = {2};
    bytes_t frame = {0};
    unsigned accepted = 0;
    for (unsigned round = 0; round < 20000; round++) {
        uint32_t count = random_below(&random, 8);
        frame.count = 0;
        for (unsigned column = 0; column < COUNT_OF(row_bytes); column++) {
            uint32_t rows = random_below(&random, 16) ? count : random_below(&random, 16);
            if (!column || random_below(&random, 4))
                put_rows(&frame, OP + column, row_bytes[column], 10 * column, rows);
        }
        if (random_below(&random, 4) == 0)
            put_random_field(&frame, &random);
        frame.count -= random_below(&random, 16) == 0;
        accepted += !check_read_into(&frame, random_below(&random, 16) ? count : (uint32_t)random_next(&random));
    }
    assert_in_range(accepted, 5000, 15000);
    VEC_FREE(&frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_largest_batch_may_come_a_row_at_a_time),
        cmocka_unit_test(single_rows_and_packed_runs_may_mix),
        cmocka_unit_test(names_are_counted_before_they_take_memory),
        cmocka_unit_test(an_unknown_group_is_passed_over_with_all_in_it),
        cmocka_unit_test(a_stored_name_ends_at_its_zero_byte),
        cmocka_unit_test(it_reads_what_protobuf_c_reads),
        cmocka_unit_test(main_columns_stay_within_the_room_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
