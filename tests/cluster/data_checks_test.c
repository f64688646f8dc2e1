/* Data folders whose checksums are right and whose contents no healthy run would leave, given to real programs. */
#include "client/agro.h"
#include "tests/support/journals.h"
#include "tests/support/unit.h"
#include "tools/support/private_cluster.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORLD_ID = 42 };

typedef struct {
    const char *unsynced_boot;
    uint64_t digest;     /* of the second of two empty ticks, so only 0 is right */
    uint64_t state_hash; /* if not 0, a snapshot after them claims it, and a third tick follows */
} forgery_t;

static int set_up(void **state)
{
    char path[] = "/tmp/agro-test.XXXXXX";
    *state = must_calloc(1, sizeof(folder_t));
    return mkdtemp(path) && folder_open(*state, path, false) ? 0 : -1;
}

static int tear_down(void **state)
{
    folder_t *folder = *state;
    files_t files;
    assert_true(folder_list(folder, &files));
    for (size_t i = 0; i < files.count; i++)
        unlinkat(folder->fd, files.at[i].name.text, 0);
    files_free(&files);
    int result = rmdir(folder->path);
    folder_close(folder);
    free(folder);
    return result;
}

static void forge(const folder_t *folder, forgery_t forgery)
{
    head_t head = {.world_id = WORLD_ID, .settings = settings_default()};
    journal_config_t config = {folder, {FORMAT_JOURNAL, 0, WORLD_ID}, {.world_id = WORLD_ID}, .head = &head};
    snprintf(config.run.unsynced_boot, BOOT_ID_BYTES, "%s", forgery.unsynced_boot ? forgery.unsynced_boot : "");
    journal_t *journal = journal_open(&config);
    assert_true(journal_add_tick(journal, &(stored_tick_t){0}));
    assert_true(journal_add_tick(journal, &(stored_tick_t){.digest = forgery.digest}));
    if (forgery.state_hash) {
        snapshot_file_t file;
        snapshot_writer_t *writer = snapshot_writer_open(snapshot_file_open(&file, folder, journal, NULL), 0, 0);
        assert_true(journal_rotate(journal, 2));
        snapshot_writer_begin(writer, &(label_t){FORMAT_SNAPSHOT, 2, WORLD_ID}, &head);
        snapshot_writer_end(writer, forgery.state_hash);
        snapshot_writer_wait(writer);
        snapshot_writer_close(writer);
        assert_true(journal_add_tick(journal, &(stored_tick_t){0}));
    } else {
        head_free(&head);
    }
    journal_close(journal);
}

static void assert_replay(const folder_t *folder, int expected_status, const char *expected_text)
{
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/agro", getenv("AGRO_BIN"));
    int output = memfd_create("output", 0);
    pid_t pid = fork();
    if (pid == 0) {
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        execl(program, program, "replay", folder->path, NULL);
        _exit(127);
    }
    int status = 0;
    char text[4096] = "";
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_true(pread(output, text, sizeof text - 1, 0) > 0);
    close(output);
    if (!strstr(text, expected_text))
        fail_msg("no '%s' in: %s", expected_text, text);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), expected_status);
}

/* Starts a cluster on the folder and stops it. Returns 0 if it would not start. */
static uint64_t world_id_of(const folder_t *folder)
{
    const char *extra[] = {"--data", folder->path, NULL};
    private_cluster_config_t config = {.programs = getenv("AGRO_BIN"), .workers = 1, .stepped = true, .extra = extra};
    private_cluster_t cluster;
    if (private_cluster_start(&config, &cluster) != 0)
        return 0;
    agro_config_t connection = agro_default_config();
    connection.dir = cluster.dir;
    connection.wait_ms = 60000;
    agro_client_t *client = agro_open(&connection, NULL);
    assert_non_null(client);
    uint64_t id = agro_world(client)->id;
    assert_int_equal(agro_world(client)->connected_tick, 2);
    agro_close(client);
    assert_int_equal(private_cluster_stop(&cluster), 0);
    return id;
}

static void a_synced_journal_keeps_its_world_id(void **state)
{
    forge(*state, (forgery_t){0});
    assert_replay(*state, 0, "hash ");
    assert_int_equal(world_id_of(*state), WORLD_ID);
}

static void a_journal_left_unsynced_by_an_earlier_boot_gets_one_new_world_id(void **state)
{
    forge(*state, (forgery_t){.unsynced_boot = "an earlier boot"});
    uint64_t id = world_id_of(*state);
    assert_true(id != 0 && id != WORLD_ID);
    assert_int_equal(world_id_of(*state), id);
}

static void events_that_differ_from_the_record_stop_a_start_and_a_replay(void **state)
{
    forge(*state, (forgery_t){.digest = 5});
    assert_replay(*state, 1, "journal-0000000000: the events of tick 1 differ");
    assert_int_equal(world_id_of(*state), 0);
}

static void a_state_hash_that_differs_from_the_record_fails_a_replay(void **state)
{
    forge(*state, (forgery_t){.state_hash = 5});
    assert_replay(*state, 1, "snapshot-0000000002: the state hash before tick 2");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_synced_journal_keeps_its_world_id),
        TEST(a_journal_left_unsynced_by_an_earlier_boot_gets_one_new_world_id),
        TEST(events_that_differ_from_the_record_stop_a_start_and_a_replay),
        TEST(a_state_hash_that_differs_from_the_record_fails_a_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
