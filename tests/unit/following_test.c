/* What a standby reads from a real folder while a leader writes it, and what it makes of the leader's end. */
#include "coordinator/store/folder_medium.h"
#include "tests/support/journals.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { WORLD_ID = 42, FIRST_TICKS = 2 };

typedef struct {
    folder_t folder; /* the leader's */
    journal_t *journal;
    tick_t written, read;
    medium_t *standby;
} pair_t;

/* Each tick's digest is its number, so that the standby can tell which it got. */
static void write_until(pair_t *pair, tick_t next_tick)
{
    while (pair->written < next_tick)
        assert_true(journal_add_tick(pair->journal, &(stored_tick_t){.digest = pair->written++}));
}

/* Returns what follows the last entry. */
static found_t read_on(pair_t *pair)
{
    chunk_t entry;
    found_t found;
    while ((found = pair->standby->calls->read(pair->standby, &entry)) == FOUND_ENTRY) {
        unpacked_tick_t tick = {0};
        if (entry.kind != CHUNK_TICK)
            continue;
        assert_true(tick_unpack(entry.payload, &tick));
        assert_int_equal(tick.entry.digest, pair->read++);
        tick_free(&tick);
    }
    return found;
}

static void stand_by(pair_t *pair)
{
    if (pair->standby)
        pair->standby->calls->close(pair->standby);
    pair->read = 0;
    pair->standby = folder_medium_open(&(medium_config_t){pair->folder.path, USE_STAND_BY, false, NULL});
    assert_non_null(pair->standby);
}

/* With "", the leader syncs every tick. */
static pair_t *begin(void **state, const char *unsynced_boot)
{
    pair_t *pair = *state = must_calloc(1, sizeof *pair);
    char path[] = "/tmp/agro-test.XXXXXX";
    assert_non_null(mkdtemp(path));
    assert_true(folder_open(&pair->folder, path, true));
    head_t head = {.world_id = WORLD_ID, .settings = settings_default()};
    journal_config_t config = {&pair->folder, {FORMAT_JOURNAL, 0, WORLD_ID}, {WORLD_ID, ""}, .head = &head};
    memcpy(config.run.unsynced_boot, unsynced_boot, strlen(unsynced_boot));
    pair->journal = journal_open(&config);
    head_free(&head);
    write_until(pair, FIRST_TICKS);
    stand_by(pair);
    assert_int_equal(read_on(pair), FOUND_END);
    assert_int_equal(pair->read, FIRST_TICKS);
    return pair;
}

static int tear_down(void **state)
{
    pair_t *pair = *state;
    journal_close(pair->journal);
    pair->standby->calls->close(pair->standby);
    int result = remove_data_folder(&pair->folder);
    free(pair);
    return result;
}

static int open_first_journal(const pair_t *pair)
{
    return openat(pair->folder.fd, file_name(FILE_JOURNAL, 0).text, O_RDWR | O_CLOEXEC);
}

static void ticks_are_read_in_order_across_files(void **state)
{
    pair_t *pair = begin(state, "");
    for (tick_t tick = 5; tick <= 15; tick += 5) {
        write_until(pair, tick);
        assert_true(journal_rotate(pair->journal, tick));
    }
    write_until(pair, 17);
    assert_int_equal(pair->standby->calls->leader_tick(pair->standby), 17);
    assert_int_equal(read_on(pair), FOUND_END);
    assert_int_equal(pair->read, 17);
    write_until(pair, 18);
    folder_unlock(&pair->folder);
    assert_int_equal(read_on(pair), FOUND_LEAD);
    assert_int_equal(pair->read, 18);
}

static void a_tick_is_read_only_once_it_is_whole(void **state)
{
    pair_t *pair = begin(state, "");
    int fd = open_first_journal(pair);
    off_t start = lseek(fd, 0, SEEK_END);
    write_until(pair, FIRST_TICKS + 1);
    uint8_t chunk[256];
    ssize_t bytes = pread(fd, chunk, sizeof chunk, start);
    assert_int_equal(ftruncate(fd, start), 0);
    for (ssize_t i = 0; i < bytes; i++) {
        assert_int_equal(read_on(pair), FOUND_END);
        assert_int_equal(pair->read, FIRST_TICKS);
        assert_int_equal(pwrite(fd, chunk + i, 1, start + i), 1);
    }
    assert_int_equal(read_on(pair), FOUND_END);
    assert_int_equal(pair->read, FIRST_TICKS + 1);
    close(fd);
}

static void half_a_tick_and_a_file_with_no_label_are_cleared_away(void **state)
{
    pair_t *pair = begin(state, "");
    int fd = open_first_journal(pair);
    off_t start = lseek(fd, 0, SEEK_END);
    write_until(pair, FIRST_TICKS + 1);
    assert_int_equal(ftruncate(fd, lseek(fd, 0, SEEK_END) - 1), 0);
    file_name_t fresh = file_name(FILE_FRESH_JOURNAL, FIRST_TICKS);
    close(folder_create(&pair->folder, fresh.text));
    folder_unlock(&pair->folder);
    assert_int_equal(read_on(pair), FOUND_LEAD);
    assert_int_equal(pair->read, FIRST_TICKS);
    assert_null(pair->standby->loss);
    assert_int_equal(lseek(fd, 0, SEEK_END), start);
    assert_int_not_equal(faccessat(pair->folder.fd, fresh.text, F_OK, 0), 0);
    close(fd);
}

static void a_damaged_tick_is_left_to_a_start(void **state)
{
    pair_t *pair = begin(state, "");
    write_until(pair, FIRST_TICKS + 1);
    int fd = open_first_journal(pair);
    assert_int_equal(pwrite(fd, "damage", 6, lseek(fd, 0, SEEK_END) - 6), 6);
    close(fd);
    assert_int_equal(read_on(pair), FOUND_HOLE);
    assert_int_equal(pair->read, FIRST_TICKS);
}

static void nothing_is_read_from_a_pruned_journal(void **state)
{
    pair_t *pair = begin(state, "");
    write_until(pair, 5);
    assert_true(journal_rotate(pair->journal, 5));
    folder_prune(&pair->folder, 5, 5);
    assert_int_equal(read_on(pair), FOUND_HOLE);
    assert_int_equal(pair->read, FIRST_TICKS);
}

/* Both start after a power cut, and the one that has the lock dies before it has given the world a new id. */
static void a_power_cut_that_no_leader_has_dealt_with_is_a_loss(void **state)
{
    pair_t *pair = begin(state, "an earlier boot");
    folder_unlock(&pair->folder);
    assert_int_equal(read_on(pair), FOUND_HOLE);
    stand_by(pair);
    assert_int_equal(read_on(pair), FOUND_LEAD);
    assert_non_null(pair->standby->loss);
}

/* A successor makes a world with no tick anew, perhaps before the old leader's last sync. */
static void a_journal_that_is_offered_may_be_removed(void **state)
{
    pair_t *pair = begin(state, "");
    journal_offer(pair->journal, true);
    unlinkat(pair->folder.fd, file_name(FILE_JOURNAL, 0).text, 0);
    assert_true(journal_add_tick(pair->journal, &(stored_tick_t){0}));
    journal_offer(pair->journal, false);
    assert_false(journal_add_tick(pair->journal, &(stored_tick_t){0}));
}

#define TEST(name) cmocka_unit_test_teardown(name, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(ticks_are_read_in_order_across_files),
        TEST(a_tick_is_read_only_once_it_is_whole),
        TEST(half_a_tick_and_a_file_with_no_label_are_cleared_away),
        TEST(a_damaged_tick_is_left_to_a_start),
        TEST(nothing_is_read_from_a_pruned_journal),
        TEST(a_power_cut_that_no_leader_has_dealt_with_is_a_loss),
        TEST(a_journal_that_is_offered_may_be_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
