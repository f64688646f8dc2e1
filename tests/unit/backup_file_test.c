/* A restore refuses a backup with any byte wrong, missing or added, before it writes anything. */
#include "coordinator/data/backup_file.h"
#include "coordinator/data/commands.h"
#include "coordinator/store/folder.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    backup_t good;
    int fd; /* of a copy to spoil */
    char path[32], scratch[32], folder[48];
} trial_t;

static int set_up(void **state)
{
    trial_t *trial = *state = must_calloc(1, sizeof *trial);
    *trial = (trial_t){.fd = memfd_create("backup", MFD_CLOEXEC), .scratch = "/tmp/agro-test.XXXXXX"};
    assert_true(backup_open(&trial->good, "tests/fixtures/backup-v1/world.backup", "the fixture"));
    assert_int_equal(file_write(trial->fd, trial->good.bytes, 0), 0);
    assert_non_null(mkdtemp(trial->scratch));
    snprintf(trial->path, sizeof trial->path, "/proc/self/fd/%d", trial->fd);
    snprintf(trial->folder, sizeof trial->folder, "%s/data", trial->scratch);
    backup_t copy;
    assert_true(backup_open(&copy, trial->path, "its copy"));
    backup_close(&copy);
    return 0;
}

/* It fails if anything was written. */
static int tear_down(void **state)
{
    trial_t *trial = *state;
    int result = rmdir(trial->scratch);
    close(trial->fd);
    backup_close(&trial->good);
    free(trial);
    return result;
}

static void assert_refused(trial_t *trial)
{
    assert_int_equal(restore_command(3, (char *[]){"restore", trial->path, trial->folder, NULL}), EXIT_FAILURE);
}

static void every_truncation_is_refused(void **state)
{
    trial_t *trial = *state;
    for (size_t bytes = trial->good.bytes.bytes; bytes-- > 0;) {
        assert_int_equal(ftruncate(trial->fd, (off_t)bytes), 0);
        assert_refused(trial);
    }
}

static void every_flipped_byte_is_refused(void **state)
{
    trial_t *trial = *state;
    frame_t good = trial->good.bytes;
    for (size_t i = 0; i < good.bytes; i++) {
        assert_int_equal(file_write(trial->fd, (frame_t){&(uint8_t){(uint8_t)(good.at[i] ^ 1U << i % 8)}, 1}, i), 0);
        assert_refused(trial);
        assert_int_equal(file_write(trial->fd, (frame_t){good.at + i, 1}, i), 0);
    }
}

static void a_byte_after_the_end_is_refused(void **state)
{
    trial_t *trial = *state;
    assert_int_equal(ftruncate(trial->fd, (off_t)trial->good.bytes.bytes + 1), 0);
    assert_refused(trial);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_truncation_is_refused),
        TEST(every_flipped_byte_is_refused),
        TEST(a_byte_after_the_end_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
