/* The journal and snapshot writers on a real folder, and what is made of the folder after each kind of accident. */
#include "coordinator/store/poisoned_input.h"
#include "coordinator/store/timeline.h"
#include "tests/support/journals.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WORLD_ID = 42 };

typedef struct {
    folder_t folder;
    journal_t *journal;
    snapshot_file_t file;
    snapshot_writer_t *writer;
    tick_t next_tick;
} world_t;

static const uint8_t FILLER[1000];

/* Each tick's digest is its number, so that a reader can tell which it got. */
static bool append(world_t *world)
{
    tick_batch_t batch = {.commands = {FILLER, sizeof FILLER}, .count = 1, .number = 1};
    return journal_add_tick(world->journal, &(stored_tick_t){.input = {&batch, 1}, .digest = world->next_tick++});
}

static void play_until(world_t *world, tick_t next_tick)
{
    while (world->next_tick < next_tick)
        assert_true(append(world));
}

static void begin_snapshot(world_t *world)
{
    assert_true(journal_rotate(world->journal, world->next_tick));
    snapshot_writer_begin(world->writer, &(label_t){FORMAT_SNAPSHOT, world->next_tick, WORLD_ID},
                          &(head_t){.world_id = WORLD_ID, .settings = settings_default()});
    for (unsigned i = 0; i < 20; i++)
        snapshot_writer_add(world->writer, (frame_t){FILLER, sizeof FILLER});
}

static void snapshot_at(world_t *world, tick_t next_tick)
{
    play_until(world, next_tick);
    begin_snapshot(world);
    snapshot_writer_end(world->writer, 1000 + next_tick);
    snapshot_writer_wait(world->writer);
}

static void stop_writing(world_t *world)
{
    snapshot_writer_close(world->writer);
    journal_close(world->journal);
    world->writer = NULL;
    world->journal = NULL;
}

static int set_up(void **state)
{
    world_t *world = *state = must_calloc(1, sizeof *world);
    char path[] = "/tmp/agro-test.XXXXXX";
    assert_non_null(mkdtemp(path));
    assert_true(folder_open(&world->folder, path, true));
    head_t head = {.world_id = WORLD_ID, .settings = settings_default()};
    world->journal = journal_open(&(journal_config_t){
        .folder = &world->folder, .label = {FORMAT_JOURNAL, 0, WORLD_ID}, .run = {WORLD_ID, "boot"}, .head = &head});
    head_free(&head);
    assert_non_null(world->journal);
    world->writer = snapshot_writer_open(snapshot_file_open(&world->file, &world->folder, world->journal, NULL), 0, 0);
    return 0;
}

static int tear_down(void **state)
{
    world_t *world = *state;
    stop_writing(world);
    int result = remove_data_folder(&world->folder);
    free(world);
    return result;
}

/* `expected` has a letter and a tick for each file: Snapshot, Journal, Fresh journal or Poisoned. */
static void assert_files(const world_t *world, const char *expected)
{
    files_t files;
    assert_true(folder_list(&world->folder, &files));
    char found[512] = "";
    for (size_t i = 0; i < files.count; i++)
        snprintf(strchr(found, 0), 16, "%s%c%u", i ? " " : "", "SJFP"[files.at[i].kind], files.at[i].tick);
    files_free(&files);
    assert_string_equal(found, expected);
}

static void assert_timeline(const world_t *world, timeline_start_t start, tick_t base, tick_t next_tick)
{
    timeline_t timeline;
    assert_true(timeline_open(&timeline, &world->folder, start));
    assert_int_equal(timeline.base.label.tick, base);
    assert_int_equal(timeline.next_tick, next_tick);
    assert_int_equal(timeline.run.world_id, WORLD_ID);
    assert_non_null(timeline.base.head.settings);
    tick_t count = base;
    unpacked_tick_t tick = {0};
    for (chunk_t entry; timeline_read(&timeline, &entry);) {
        if (entry.kind != CHUNK_TICK)
            continue;
        assert_true(tick_unpack(entry.payload, &tick));
        assert_int_equal(tick.entry.digest, count++);
    }
    tick_free(&tick);
    assert_int_equal(count, next_tick);
    if (start == FROM_NEWEST)
        assert_true(timeline_repair(&timeline));
    timeline_close(&timeline);
}

static void assert_refused(const world_t *world)
{
    timeline_t timeline;
    assert_false(timeline_open(&timeline, &world->folder, FROM_NEWEST));
    timeline_close(&timeline);
}

static off_t size_of(const world_t *world, file_kind_t kind, tick_t tick)
{
    struct stat status;
    assert_int_equal(fstatat(world->folder.fd, file_name(kind, tick).text, &status, 0), 0);
    return status.st_size;
}

static void cut(const world_t *world, file_kind_t kind, tick_t tick, off_t bytes)
{
    int fd = openat(world->folder.fd, file_name(kind, tick).text, O_WRONLY);
    assert_int_equal(ftruncate(fd, size_of(world, kind, tick) - bytes), 0);
    close(fd);
}

static void spoil(const world_t *world, file_kind_t kind, tick_t tick)
{
    int fd = openat(world->folder.fd, file_name(kind, tick).text, O_WRONLY);
    assert_int_equal(pwrite(fd, "spoilt", 6, size_of(world, kind, tick) / 2), 6);
    close(fd);
}

static void remove_file(const world_t *world, file_kind_t kind, tick_t tick)
{
    assert_int_equal(unlinkat(world->folder.fd, file_name(kind, tick).text, 0), 0);
}

/* As it is until the thread has synced the journal before it. */
static void make_fresh(const world_t *world, tick_t tick)
{
    file_name_t fresh = file_name(FILE_FRESH_JOURNAL, tick);
    assert_int_equal(folder_rename(&world->folder, file_name(FILE_JOURNAL, tick).text, fresh.text), 0);
}

static world_t *with_two_snapshots(void **state)
{
    world_t *world = *state;
    snapshot_at(world, 10);
    snapshot_at(world, 20);
    play_until(world, 25);
    stop_writing(world);
    return world;
}

static world_t *with_unfinished_snapshot(void **state)
{
    world_t *world = *state;
    play_until(world, 10);
    begin_snapshot(world);
    play_until(world, 15);
    assert_true(journal_sync(world->journal));
    stop_writing(world);
    return world;
}

static void two_starting_points_are_kept(void **state)
{
    world_t *world = *state;
    snapshot_at(world, 10);
    assert_files(world, "J0 S10 J10");
    assert_timeline(world, FROM_OLDEST, 0, 10);
    snapshot_at(world, 20);
    assert_files(world, "S10 J10 S20 J20");
    play_until(world, 25);
    begin_snapshot(world);
    snapshot_at(world, 30);
    assert_files(world, "S20 J20 J25 S30 J30");
    assert_timeline(world, FROM_OLDEST, 20, 30);
    assert_timeline(world, FROM_NEWEST, 30, 30);
}

static void a_damaged_snapshot_falls_back_but_two_do_not(void **state)
{
    world_t *world = with_two_snapshots(state);
    spoil(world, FILE_SNAPSHOT, 20);
    assert_timeline(world, FROM_NEWEST, 10, 25);
    cut(world, FILE_SNAPSHOT, 10, 1);
    assert_refused(world);
}

static void the_first_snapshot_falls_back_to_the_empty_world(void **state)
{
    world_t *world = *state;
    snapshot_at(world, 10);
    cut(world, FILE_SNAPSHOT, 10, size_of(world, FILE_SNAPSHOT, 10));
    assert_timeline(world, FROM_NEWEST, 0, 10);
}

static void damage_before_the_newest_snapshot_matters_only_without_it(void **state)
{
    world_t *world = with_two_snapshots(state);
    spoil(world, FILE_JOURNAL, 10);
    assert_timeline(world, FROM_NEWEST, 20, 25);
    spoil(world, FILE_SNAPSHOT, 20);
    assert_refused(world);
}

static void a_missing_last_journal_is_refused(void **state)
{
    world_t *world = with_two_snapshots(state);
    remove_file(world, FILE_JOURNAL, 20);
    assert_refused(world);
    spoil(world, FILE_SNAPSHOT, 20);
    assert_refused(world);
}

static void journals_without_their_start_are_refused(void **state)
{
    world_t *world = with_two_snapshots(state);
    remove_file(world, FILE_SNAPSHOT, 20);
    assert_timeline(world, FROM_NEWEST, 10, 25);
    remove_file(world, FILE_SNAPSHOT, 10);
    assert_refused(world);
}

static void a_torn_tail_is_cut_only_by_a_repair(void **state)
{
    world_t *world = with_two_snapshots(state);
    cut(world, FILE_JOURNAL, 20, 5);
    off_t torn = size_of(world, FILE_JOURNAL, 20);
    assert_timeline(world, FROM_OLDEST, 10, 24);
    assert_int_equal(size_of(world, FILE_JOURNAL, 20), torn);
    assert_timeline(world, FROM_NEWEST, 20, 24);
    assert_in_range(torn - size_of(world, FILE_JOURNAL, 20), sizeof FILLER, sizeof FILLER + 50);
}

static void a_short_journal_is_damage_unless_the_next_is_fresh(void **state)
{
    world_t *world = with_unfinished_snapshot(state);
    cut(world, FILE_JOURNAL, 0, 5);
    assert_refused(world);
    make_fresh(world, 10);
    assert_timeline(world, FROM_NEWEST, 0, 9);
    assert_files(world, "J0");
}

static void a_fresh_journal_that_follows_on_counts(void **state)
{
    world_t *world = with_unfinished_snapshot(state);
    make_fresh(world, 10);
    assert_timeline(world, FROM_NEWEST, 0, 15);
    assert_files(world, "J0 J10");
}

/* Goes on as a run that syncs every tick, or as one on this boot that does not. */
static void restart(world_t *world, bool sync_always)
{
    stop_writing(world);
    timeline_t timeline;
    assert_true(timeline_open(&timeline, &world->folder, FROM_NEWEST));
    const parsed_journal_t *last = &timeline.journals.at[0].parsed;
    journal_config_t config = {&world->folder, last->label, {.world_id = WORLD_ID}, .end = last->end};
    if (!sync_always)
        memcpy(config.run.unsynced_boot, timeline.boot, BOOT_ID_BYTES);
    world->journal = journal_open(&config);
    timeline_close(&timeline);
}

static void zero_end(const world_t *world, file_kind_t kind, tick_t tick, off_t bytes)
{
    cut(world, kind, tick, bytes);
    cut(world, kind, tick, -bytes);
}

static void assert_loss(const world_t *world, tick_t next_tick, bool expected)
{
    timeline_t timeline;
    assert_true(timeline_open(&timeline, &world->folder, FROM_NEWEST));
    assert_int_equal(timeline.next_tick, next_tick);
    assert_int_equal(timeline.loss != NULL, expected);
    timeline_close(&timeline);
}

static void only_one_chunk_can_be_torn(world_t *world, bool sync_always)
{
    restart(world, sync_always);
    play_until(world, 10);
    stop_writing(world);
    zero_end(world, FILE_JOURNAL, 0, 600);
    assert_loss(world, 9, true);
    cut(world, FILE_JOURNAL, 0, 1);
    assert_loss(world, 9, false);
    for (off_t bytes = 1600; bytes < 4000; bytes += 7) {
        zero_end(world, FILE_JOURNAL, 0, bytes);
        assert_refused(world);
    }
}

static void a_synced_journal_can_lose_only_one_chunk(void **state)
{
    only_one_chunk_can_be_torn(*state, true);
}

static void an_unsynced_journal_can_lose_only_one_chunk_without_a_reboot(void **state)
{
    only_one_chunk_can_be_torn(*state, false);
}

static void a_reboot_can_lose_many_unsynced_chunks(void **state)
{
    play_until(*state, 10);
    stop_writing(*state);
    zero_end(*state, FILE_JOURNAL, 0, 2700);
    assert_loss(*state, 7, true);
}

static void a_fresh_journal_is_not_given_up_without_a_reboot(void **state)
{
    world_t *world = *state;
    restart(world, false);
    play_until(world, 10);
    assert_true(journal_rotate(world->journal, 10));
    play_until(world, 15);
    assert_true(journal_sync(world->journal));
    stop_writing(world);
    make_fresh(world, 10);
    assert_loss(world, 15, false);
    zero_end(world, FILE_FRESH_JOURNAL, 10, size_of(world, FILE_FRESH_JOURNAL, 10));
    assert_refused(world);
    cut(world, FILE_FRESH_JOURNAL, 10, size_of(world, FILE_FRESH_JOURNAL, 10));
    assert_loss(world, 10, false);
    cut(world, FILE_JOURNAL, 0, 5);
    assert_refused(world);
}

static rlim_t limit_files(rlim_t bytes)
{
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, limit.rlim_max}), 0);
    return limit.rlim_cur;
}

static void a_full_disk_fails_the_append_for_good_and_leaves_no_torn_tail(void **state)
{
    world_t *world = *state;
    play_until(world, 30);
    off_t before = size_of(world, FILE_JOURNAL, 0);
    rlim_t usual = limit_files((rlim_t)before + 100);
    bool appended = append(world);
    limit_files(usual);
    assert_false(appended);
    assert_false(append(world));
    assert_int_equal(size_of(world, FILE_JOURNAL, 0), before);
    assert_timeline(world, FROM_NEWEST, 0, 30);
}

static void a_snapshot_that_does_not_fit_costs_nothing(void **state)
{
    world_t *world = *state;
    snapshot_at(world, 10);
    rlim_t usual = limit_files(15000);
    snapshot_at(world, 12);
    limit_files(usual);
    assert_int_equal(snapshot_writer_status(world->writer).failed, 1);
    assert_int_equal(faccessat(world->folder.fd, UNFINISHED_SNAPSHOT, F_OK, 0), -1);
    assert_true(journal_sync(world->journal));
    assert_files(world, "J0 S10 J10 J12");
    snapshot_at(world, 14);
    assert_files(world, "S10 J10 J12 S14 J14");
}

static void an_abandoned_snapshot_is_counted_and_leaves_no_file(void **state)
{
    world_t *world = *state;
    snapshot_writer_abandon(world->writer);
    play_until(world, 10);
    begin_snapshot(world);
    snapshot_writer_abandon(world->writer);
    snapshot_writer_wait(world->writer);
    assert_int_equal(snapshot_writer_status(world->writer).failed, 2);
    assert_int_equal(faccessat(world->folder.fd, UNFINISHED_SNAPSHOT, F_OK, 0), -1);
    snapshot_at(world, 14);
    assert_files(world, "J0 J10 S14 J14");
}

static void only_a_finished_journal_is_known_to_be_synced(void **state)
{
    world_t *world = *state;
    for (unsigned finished = 0; finished <= 1; finished++) {
        assert_true(finished ? journal_finish(world->journal) : append(world));
        timeline_t timeline;
        assert_true(timeline_open(&timeline, &world->folder, FROM_NEWEST));
        assert_string_equal(timeline.run.unsynced_boot, finished ? "" : "boot");
        timeline_close(&timeline);
    }
}

static void the_newest_poisoned_inputs_are_kept(void **state)
{
    world_t *world = *state;
    tick_batch_t batch = {.commands = {FILLER, sizeof FILLER}, .count = 1, .number = 1};
    for (tick_t tick = 1; tick <= 20; tick++) {
        batch.refused = tick < 20 ? REASON_POISONED : REASON_MALFORMED;
        poisoned_input_save(&world->folder, tick, &(stored_tick_t){.input = {&batch, 1}});
    }
    assert_files(world, "J0 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14 P15 P16 P17 P18 P19");
    files_t files;
    unpacked_tick_t tick = {0};
    assert_true(folder_map(&world->folder, &files));
    assert_true(tick_unpack(files.at[1].bytes, &tick));
    assert_int_equal(tick.entry.input.batches[0].commands.bytes, sizeof FILLER);
    tick_free(&tick);
    files_free(&files);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(two_starting_points_are_kept),
        TEST(a_damaged_snapshot_falls_back_but_two_do_not),
        TEST(the_first_snapshot_falls_back_to_the_empty_world),
        TEST(damage_before_the_newest_snapshot_matters_only_without_it),
        TEST(a_missing_last_journal_is_refused),
        TEST(journals_without_their_start_are_refused),
        TEST(a_torn_tail_is_cut_only_by_a_repair),
        TEST(a_short_journal_is_damage_unless_the_next_is_fresh),
        TEST(a_fresh_journal_that_follows_on_counts),
        TEST(a_synced_journal_can_lose_only_one_chunk),
        TEST(an_unsynced_journal_can_lose_only_one_chunk_without_a_reboot),
        TEST(a_reboot_can_lose_many_unsynced_chunks),
        TEST(a_fresh_journal_is_not_given_up_without_a_reboot),
        TEST(a_full_disk_fails_the_append_for_good_and_leaves_no_torn_tail),
        TEST(a_snapshot_that_does_not_fit_costs_nothing),
        TEST(an_abandoned_snapshot_is_counted_and_leaves_no_file),
        TEST(only_a_finished_journal_is_known_to_be_synced),
        TEST(the_newest_poisoned_inputs_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
