/* Copies that are shared among threads. */
#include "tests/support/unit.h"

#include "common/base/random.h"
#include "common/base/vec.h"
#include "coordinator/tick/copier.h"

#include <dirent.h>
#include <string.h>

enum { ROOM_BYTES = 10 * COPIER_SHARE_LEAST_BYTES };

static unsigned thread_count(void)
{
    unsigned count = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (const struct dirent *task; (task = readdir(tasks));)
        count += task->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static void threads_start_only_when_a_copy_needs_them(void **state)
{
    (void)state;
    uint8_t *from = must_calloc(ROOM_BYTES, 1), *to = must_calloc(ROOM_BYTES, 1);
    copier_t *copier = copier_new();
    unsigned before = thread_count();
    const unsigned cases[][3] = {{1, 10, 1}, {64, 1, 1}, {2, 10, 2}, {64, 3, 3}, {64, 10, COPIER_THREADS_MAX}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        copier_set_threads(copier, cases[i][0]);
        copier_add(copier, to, from, (size_t)cases[i][1] * COPIER_SHARE_LEAST_BYTES);
        copier_finish(copier);
        assert_int_equal(thread_count() - before + 1, cases[i][2]);
    }
    copier_free(copier);
    free(from);
    free(to);
}

static void any_copies_give_what_memcpy_gives_and_touch_nothing_else(void **state)
{
    (void)state;
    random_t random = {1};
    uint8_t *from = must_calloc(ROOM_BYTES, 1), *to = must_calloc(ROOM_BYTES, 1), *wanted = must_calloc(ROOM_BYTES, 1);
    for (size_t i = 0; i < ROOM_BYTES; i++)
        from[i] = (uint8_t)random_below(&random, 256);
    copier_t *copier = copier_new();
    for (int round = 0; round < 100; round++) {
        copier_set_threads(copier, 1 + random_below(&random, 10));
        size_t end = random_below(&random, ROOM_BYTES);
        for (size_t at = 0, bytes; at < end; at += bytes + random_below(&random, 3)) {
            bytes = random_below(&random, 4U << random_below(&random, 21)) % (end - at + 1);
            const uint8_t *source = from + random_below(&random, (uint32_t)(ROOM_BYTES - bytes));
            memcpy(wanted + at, source, bytes);
            copier_add(copier, to + at, source, bytes);
        }
        copier_finish(copier);
        assert_int_equal(memcmp(to, wanted, ROOM_BYTES), 0);
    }
    copier_free(copier);
    free(from);
    free(to);
    free(wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_start_only_when_a_copy_needs_them),
        cmocka_unit_test(any_copies_give_what_memcpy_gives_and_touch_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
