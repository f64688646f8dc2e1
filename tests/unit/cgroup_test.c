/* Limits read from made-up trees of /proc and /sys, laid out as on hosts and in containers. */
#include "common/base/cgroup.h"

#include "tests/support/unit.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define V2_MOUNT "30 25 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static int make_tree(void **state)
{
    *state = strdup("/tmp/agro-cgroup.XXXXXX");
    return mkdtemp(*state) ? setenv("AGRO_CGROUP_ROOT", *state, 1) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_tree(void **state)
{
    int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put(void **state, const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", (const char *)*state, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_memory(cgroup_memory_t expected)
{
    cgroup_memory_t memory;
    assert_true(cgroup_memory(&memory));
    assert_memory_equal(&memory, &expected, sizeof memory);
}

static void assert_no_limits(void)
{
    assert_int_equal(cgroup_quota_cores(), 0);
    assert_false(cgroup_memory(&(cgroup_memory_t){0}));
}

static void what_is_missing_or_unreadable_is_no_limit(void **state)
{
    assert_no_limits();
    assert_true(cgroup_usable_cores() >= 1);
    put(state, "proc/self/cgroup", "\nnonsense\n0::/\n");
    put(state, "proc/self/mountinfo", "\n1 - \n1 - cgroup2 \n" V2_MOUNT);
    assert_no_limits();
    put(state, "cg/cpu.max", "100000 0\n");
    put(state, "cg/memory.max", "lots\n");
    assert_no_limits();
    put(state, "cg/cpu.max", "max 100000\n");
    put(state, "cg/memory.max", "max\n");
    assert_no_limits();
}

static void the_smallest_quota_above_counts_rounded_up(void **state)
{
    put(state, "proc/self/cgroup", "0::/games.slice/agro.service\n");
    put(state, "proc/self/mountinfo", V2_MOUNT);
    put(state, "cg/games.slice/agro.service/cpu.max", "400000 100000\n");
    assert_int_equal(cgroup_quota_cores(), 4);
    put(state, "cg/games.slice/cpu.max", "125000 50000\n");
    assert_int_equal(cgroup_quota_cores(), 3);
    put(state, "cg/cpu.max", "1000 100000\n");
    assert_int_equal(cgroup_quota_cores(), 1);
    assert_int_equal(cgroup_usable_cores(), 1);
}

static void the_group_with_least_room_counts_and_cached_files_are_room(void **state)
{
    put(state, "proc/self/cgroup", "0::/pod/agro\n");
    put(state, "proc/self/mountinfo", V2_MOUNT);
    put(state, "cg/pod/agro/memory.max", "1000\n");
    put(state, "cg/pod/agro/memory.current", "900\n");
    put(state, "cg/pod/agro/memory.stat", "anon 100\nfile 800\nshmem 500\ninactive_file 200\nactive_file 100\n");
    assert_memory((cgroup_memory_t){1000, 900, 300, 400});
    put(state, "cg/pod/memory.max", "5000\n");
    put(state, "cg/pod/memory.current", "4900\n");
    assert_memory((cgroup_memory_t){5000, 4900, 0, 100});
    put(state, "cg/pod/memory.current", "5100\n");
    assert_memory((cgroup_memory_t){5000, 5100, 0, 0});
}

static void a_version_1_container_sees_its_own_group_at_the_top(void **state)
{
    put(state, "proc/self/cgroup", "5:cpuset:/\n4:memory:/box\\x2d1\n3:cpu,cpuacct:/box\\x2d1\n0::/\n");
    put(state, "proc/self/mountinfo",
        V2_MOUNT "31 25 0:27 / /v1/cpuset ro - cgroup cgroup rw,cpuset\n"
                 "32 25 0:28 /box /other ro - cgroup cgroup rw,cpu,cpuacct\n"
                 "33 25 0:28 /box\\134x2d1 /v1/cpu ro master:9 - cgroup cgroup rw,cpu,cpuacct\n"
                 "34 25 0:29 /box\\134x2d1 /v1/memory ro - cgroup cgroup rw,memory\n");
    put(state, "v1/cpu/cpu.cfs_quota_us", "-1\n");
    put(state, "v1/cpu/cpu.cfs_period_us", "100000\n");
    put(state, "v1/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put(state, "v1/memory/memory.usage_in_bytes", "700\n");
    assert_no_limits();
    put(state, "v1/cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(cgroup_quota_cores(), 2);
    put(state, "v1/memory/memory.stat",
        "active_file 1\nhierarchical_memory_limit 2000\ntotal_inactive_file 50\ntotal_active_file 150\n");
    assert_memory((cgroup_memory_t){2000, 700, 200, 1500});
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_tree, remove_tree)
    const struct CMUnitTest tests[] = {
        TEST(what_is_missing_or_unreadable_is_no_limit),
        TEST(the_smallest_quota_above_counts_rounded_up),
        TEST(the_group_with_least_room_counts_and_cached_files_are_room),
        TEST(a_version_1_container_sees_its_own_group_at_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
