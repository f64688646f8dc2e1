/* config.launch: a game that starts its own cluster. */
#include "client/agro.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000 };

static int enter_a_folder(void **state)
{
    char *root = *state = strdup("/tmp/agro-test.XXXXXX");
    const char *programs = getenv("AGRO_BIN");
    return !programs || !mkdtemp(root) || chdir(root) || setenv("PATH", programs, 1) || setenv("TMPDIR", root, 1);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int remove_the_folder(void **state)
{
    int status = nftw(*state, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}

static agro_config_t launching(const char *world_text)
{
    FILE *file = fopen("-world.ini", "w");
    assert_true(file && fputs(world_text, file) >= 0 && fclose(file) == 0);
    agro_config_t config;
    agro_config_init(&config, sizeof config);
    config.launch = "-world.ini";
    config.workers = 1;
    config.stepped = config.mirror = true;
    return config;
}

static void step(agro_client_t *client)
{
    assert_int_equal(agro_step(client, 1, NULL), AGRO_OK);
    while (agro_unacknowledged(client) || !agro_mirror_is_current(client))
        assert_null(agro_poll(client, PATIENCE_MS)->error);
}

/* 0 if it has none. */
static pid_t child_of(pid_t parent)
{
    char path[64];
    char pid[16] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
    int fd = open(path, O_RDONLY);
    assert_true(read(fd, pid, sizeof pid - 1) >= 0 && close(fd) == 0);
    return (pid_t)strtol(pid, NULL, 10);
}

static void its_data_folder_outlasts_it(void **state)
{
    (void)state;
    agro_config_t config = launching("[template.ogre]\nmax_hp = 700\n");
    config.data = "saved world";
    config.address = "tcp://127.0.0.1:1"; /* for when the same program joins a shared cluster */
    for (uint64_t run = 1; run <= 2; run++) {
        agro_client_t *client = agro_open(&config, NULL);
        assert_non_null(client);
        agro_spawn(client, 1, "ogre", 0, 0);
        agro_damage(client, 0, 1, 100);
        step(client);
        assert_int_equal(agro_mirror_find(client, 1)->hp, 700 - 100 * run);

        agro_error_t error;
        assert_null(agro_open(&config, &error));
        assert_non_null(strstr(error.message, "saved world"));
        agro_close(client);
        assert_int_equal(child_of(getpid()), 0);
    }
}

static void a_failed_start_names_its_cause(void **state)
{
    (void)state;
    agro_error_t error;
    agro_config_t config = launching("[template.ogre]\nmax_hq = 700\n");
    assert_null(agro_open(&config, &error));
    assert_int_equal(error.code, AGRO_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "-world.ini:2: unknown key 'max_hq'; did you mean 'max_hp'?"));

    config.launch = "absent.ini";
    assert_null(agro_open(&config, &error));
    assert_non_null(strstr(error.message, "absent.ini"));

    assert_int_equal(setenv("PATH", "/nowhere", 1), 0);
    assert_null(agro_open(&config, &error));
    assert_non_null(strstr(error.message, "PATH"));
    assert_int_equal(child_of(getpid()), 0);
}

static void it_ends_with_a_game_that_is_killed_and_holds_none_of_its_files(void **state)
{
    (void)state;
    agro_config_t config = launching("");
    config.launch = "";
    int ready[2];
    assert_int_equal(pipe(ready), 0);
    pid_t game = fork();
    if (!game) {
        /* As a daemon does. */
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        if (agro_open(&config, NULL) && write(ready[1], "", 1) == 1 && close(ready[1]) == 0)
            sleep(PATIENCE_MS / 1000);
        _exit(EXIT_FAILURE);
    }
    char byte;
    assert_true(close(ready[1]) == 0 && read(ready[0], &byte, 1) == 1);
    assert_int_equal(read(ready[0], &byte, 1), 0);
    int cluster = pidfd_open(child_of(game), 0);
    assert_true(cluster >= 0 && kill(game, SIGKILL) == 0 && waitpid(game, NULL, 0) == game);
    assert_int_equal(poll(&(struct pollfd){cluster, POLLIN, 0}, 1, PATIENCE_MS), 1);
    assert_true(close(cluster) == 0 && close(ready[0]) == 0);
}

/* It keeps all that it inherits, until the pipe's other end closes. */
static pid_t fork_an_idler(const int until[2])
{
    pid_t child = fork();
    char byte;
    if (!child)
        _exit(close(until[1]) || read(until[0], &byte, 1));
    return child;
}

static void it_ends_with_a_killed_game_whose_forked_child_lives_on(void **state)
{
    (void)state;
    agro_config_t config = launching("[world]\n");
    int ready[2], until[2];
    assert_int_equal(pipe(ready) | pipe(until), 0);
    pid_t game = fork();
    if (!game) {
        pid_t cluster = agro_open(&config, NULL) ? child_of(getpid()) : 0;
        if (fork_an_idler(until) > 0 && write(ready[1], &cluster, sizeof cluster) > 0)
            sleep(PATIENCE_MS / 1000);
        _exit(EXIT_FAILURE);
    }
    pid_t pid = 0;
    assert_true(close(ready[1]) == 0 && read(ready[0], &pid, sizeof pid) == sizeof pid);
    int cluster = pidfd_open(pid, 0);
    assert_true(cluster >= 0 && kill(game, SIGKILL) == 0 && waitpid(game, NULL, 0) == game);
    assert_int_equal(poll(&(struct pollfd){cluster, POLLIN, 0}, 1, PATIENCE_MS), 1);
    assert_int_equal(close(cluster) | close(ready[0]) | close(until[0]) | close(until[1]), 0);
}

static void *open_client(void *config)
{
    return agro_open(config, NULL);
}

static void it_outlasts_the_thread_that_opened_it_and_closes_despite_a_forked_child(void **state)
{
    (void)state;
    agro_config_t config = launching("[world]\n");
    pthread_t thread;
    void *client = NULL;
    assert_true(pthread_create(&thread, NULL, open_client, &config) == 0 && pthread_join(thread, &client) == 0);
    assert_non_null(client);
    step(client);
    int until[2];
    assert_int_equal(pipe(until), 0);
    pid_t idler = fork_an_idler(until);
    time_t before = time(NULL);
    agro_close(client);
    assert_true(time(NULL) - before < PATIENCE_MS / 1000 - 1); /* after that it would have been killed */
    assert_true(close(until[0]) == 0 && close(until[1]) == 0 && waitpid(idler, NULL, 0) == idler);
}

static void the_game_hears_of_its_death(void **state)
{
    (void)state;
    agro_config_t config = launching("[world]\n");
    agro_client_t *client = agro_open(&config, NULL);
    assert_non_null(client);
    pid_t cluster = child_of(getpid());
    assert_true(cluster > 0 && kill(cluster, SIGKILL) == 0);
    const agro_message_t *message;
    while ((message = agro_poll(client, PATIENCE_MS))->type != AGRO_MESSAGE_FAILED)
        assert_int_not_equal(message->type, AGRO_MESSAGE_NONE);
    assert_non_null(strstr(message->error->message, "has ended"));
    agro_close(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(its_data_folder_outlasts_it, enter_a_folder, remove_the_folder),
        cmocka_unit_test_setup_teardown(a_failed_start_names_its_cause, enter_a_folder, remove_the_folder),
        cmocka_unit_test_setup_teardown(it_ends_with_a_game_that_is_killed_and_holds_none_of_its_files, enter_a_folder,
                                        remove_the_folder),
        cmocka_unit_test_setup_teardown(it_ends_with_a_killed_game_whose_forked_child_lives_on, enter_a_folder,
                                        remove_the_folder),
        cmocka_unit_test_setup_teardown(it_outlasts_the_thread_that_opened_it_and_closes_despite_a_forked_child,
                                        enter_a_folder, remove_the_folder),
        cmocka_unit_test_setup_teardown(the_game_hears_of_its_death, enter_a_folder, remove_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
