/* The pieces that processes share: segments, the barrier, the directory and the zone map. */
#include "common/base/random.h"
#include "common/shm/barrier.h"
#include "common/shm/directory.h"
#include "common/shm/segment.h"
#include "coordinator/engine/partition.h"
#include "tests/support/unit.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_follower_sees_growth_and_old_pointers_last(void **state)
{
    (void)state;
    segment_info_t info = {.fd = segment_create()};
    segment_t writer;
    segment_t reader;
    segment_attach(&writer, &info, true);
    segment_attach(&reader, &info, false);
    assert_true(segment_grow(&writer, 100));
    uint8_t *early = writer.at;
    assert_true(segment_grow(&writer, 9 << 20));
    early[7] = 42;
    writer.at[(9 << 20) - 1] = 43;
    assert_true(segment_follow(&reader));
    assert_int_equal(reader.at[7], 42);
    assert_int_equal(reader.at[(9 << 20) - 1], 43);

    segment_shrink(&writer, 100);
    assert_in_range(info.bytes, 100, 64 << 10);
    assert_true(segment_grow(&writer, 9 << 20));
    assert_int_equal(writer.at[7], 42);
    assert_int_equal(writer.at[(9 << 20) - 1], 0);
    segment_detach(&writer);
    segment_detach(&reader);
    close(info.fd);
}

static void one_huge_tick_does_not_keep_its_memory(void **state)
{
    (void)state;
    peak_t peak = {0};
    size_t room = peak_note(&peak, 50000000, 50000000);
    for (int tick = 0; tick < 60; tick++)
        room = peak_note(&peak, 1000, room);
    assert_int_equal(room, 1000);
    for (int tick = 0; tick < 200; tick++)
        assert_int_equal(peak_note(&peak, tick % 20 ? 1000 : 5000000, 5000000), 5000000);
}

enum { PARTIES = 4, MEETINGS = 2000 };

typedef struct {
    barrier_t barrier;
    int said[2][PARTIES];
} meeting_t;

static bool attend(meeting_t *meeting, unsigned party)
{
    bool agreed = true;
    for (int round = 1; round <= MEETINGS; round++) {
        meeting->said[round % 2][party] = round;
        barrier_wait(&meeting->barrier, PARTIES, party % 2 ? 100 : 0);
        for (unsigned other = 0; other < PARTIES; other++)
            agreed &= meeting->said[round % 2][other] == round;
    }
    return agreed;
}

static void nobody_passes_a_barrier_early(void **state)
{
    (void)state;
    meeting_t *meeting = mmap(NULL, sizeof *meeting, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t pids[PARTIES];
    for (unsigned party = 0; party < PARTIES; party++) {
        if ((pids[party] = fork()) == 0)
            _exit(!attend(meeting, party));
    }
    for (unsigned party = 0; party < PARTIES; party++) {
        int status = -1;
        waitpid(pids[party], &status, 0);
        assert_int_equal(status, 0);
    }
    munmap(meeting, sizeof *meeting);
}

static void the_directory_agrees_with_a_plain_array(void **state)
{
    (void)state;
    enum { IDS = 60 };
    directory_entry_t entries[IDS + 1] = {0};
    directory_t directory = {entries, COUNT_OF(entries)};
    slot_t wanted[IDS] = {0};
    random_t random = {1};
    for (slot_t step = 1; step < 20000; step++) {
        uint32_t which = random_below(&random, IDS);
        directory_entry_t *entry = directory_find(&directory, random_mix(which + 1));
        if (!entry->id)
            *entry = (directory_entry_t){random_mix(which + 1), wanted[which] = step, 0};
        else if (step % 4 == 0)
            directory_remove(&directory, entry), wanted[which] = 0;
        for (uint32_t i = 0; i < IDS; i++)
            assert_int_equal(directory_find(&directory, random_mix(i + 1))->slot, wanted[i]);
    }
}

enum { SAMPLES = 4000 };

static void assert_even_cuts(sample_t *samples, unsigned zones)
{
    cuts_t cuts = {.zones = zones};
    partition(&cuts, samples, SAMPLES);
    assert_true(partition_heaviest(&cuts, samples, SAMPLES) < 1.15 * SAMPLES / zones);
    for (size_t i = 0; i < SAMPLES; i++) {
        for (unsigned zone = 0; zone <= zones; zone++) {
            box_t box = cuts_box(&cuts, zone);
            assert_int_equal(box_holds(&box, samples[i].place), cuts_zone(&cuts, samples[i].place) == zone);
        }
    }
}

static void cuts_share_out_a_crowded_corner(void **state)
{
    (void)state;
    static sample_t samples[SAMPLES];
    random_t random = {2};
    for (size_t i = 0; i < SAMPLES; i++) {
        uint32_t side = i % 2 ? 1000 : POSITION_MAX;
        point_t at = {-(int32_t)random_below(&random, side), (int32_t)random_below(&random, side), 0};
        samples[i] = (sample_t){place_of(at, 0), 1};
    }
    for (unsigned zones = 1; zones <= WORKERS_MAX; zones += 7)
        assert_even_cuts(samples, zones);
}

static void cuts_share_out_instances_of_one_spot(void **state)
{
    (void)state;
    static sample_t samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i] = (sample_t){place_of((point_t){5, 5, 0}, UINT64_MAX - i % 500), 1};
    assert_even_cuts(samples, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_follower_sees_growth_and_old_pointers_last),
        cmocka_unit_test(one_huge_tick_does_not_keep_its_memory),
        cmocka_unit_test(nobody_passes_a_barrier_early),
        cmocka_unit_test(the_directory_agrees_with_a_plain_array),
        cmocka_unit_test(cuts_share_out_a_crowded_corner),
        cmocka_unit_test(cuts_share_out_instances_of_one_spot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
