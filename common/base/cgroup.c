#include "common/base/cgroup.h"

#include "common/base/number.h"
#include "common/base/units.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Version 1 writes "no limit" as a number just under 2^63. */
#define UNLIMITED_BYTES (UINT64_C(1) << 62)

typedef struct {
    bool is_v2;
    char folder[PATH_MAX];
    size_t mount_length; /* of the start of `folder` that is the highest group that this process can see */
} group_t;

static const char *root_folder(void)
{
#ifdef AGRO_DEBUG
    const char *root = getenv("AGRO_CGROUP_ROOT");
    if (root)
        return root;
#endif
    return "";
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* Cuts up `list`, whose items are separated by commas. */
static bool list_holds(char *list, const char *item)
{
    while (list)
        if (strcmp(strsep(&list, ","), item) == 0)
            return true;
    return false;
}

/* Lines are "ID:CONTROLLERS:PATH". Version 2, whose line lists none, has the controllers that no other line does. */
static bool find_own_path(const char *controller, char path[PATH_MAX], bool *is_v2)
{
    FILE *file = open_in(root_folder(), "proc/self/cgroup");
    if (!file)
        return false;
    bool found = false;
    for (char line[PATH_MAX]; (!found || *is_v2) && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (!rest || (*controllers && !list_holds(controllers, controller)))
            continue;
        found = true;
        *is_v2 = !*controllers;
        snprintf(path, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

/* The table of mounts writes a space or a backslash in a path as a backslash and three octal digits. */
static char *unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return path;
}

/* `mount` is "ID PARENT DEVICE TOP_GROUP FOLDER ... - TYPE SOURCE OPTIONS". In a container, the top group is often
 * the container's own. */
static bool place_in_mount(group_t *group, char *mount, const char *controller, const char *path)
{
    char *tail = strstr(mount, " - ");
    if (!tail)
        return false;
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    if (strcmp(type, group->is_v2 ? "cgroup2" : "cgroup") != 0 ||
        (!group->is_v2 && !list_holds(strsep(&tail, "\n"), controller)))
        return false;
    for (int skipped = 0; skipped < 3; skipped++)
        strsep(&mount, " ");
    char *top = strsep(&mount, " ");
    char *folder = strsep(&mount, " ");
    if (!top || !folder)
        return false;
    unescape(top);
    size_t top_length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(path, top, top_length) != 0 || (path[top_length] && path[top_length] != '/'))
        return false;
    const char *below = strcmp(path, "/") == 0 ? "" : path + top_length;
    int length = snprintf(group->folder, sizeof group->folder, "%s%s%s", root_folder(), unescape(folder), below);
    group->mount_length = (size_t)length - strlen(below);
    return length < (int)sizeof group->folder;
}

static bool find_own_group(const char *controller, group_t *group)
{
    char path[PATH_MAX];
    if (!find_own_path(controller, path, &group->is_v2))
        return false;
    FILE *file = open_in(root_folder(), "proc/self/mountinfo");
    if (!file)
        return false;
    bool found = false;
    char *line = NULL;
    for (size_t capacity = 0; !found && getline(&line, &capacity, file) > 0;)
        found = place_in_mount(group, line, controller, path);
    free(line);
    fclose(file);
    return found;
}

static bool go_to_parent(group_t *group)
{
    char *slash = strrchr(group->folder + group->mount_length, '/');
    if (slash)
        *slash = '\0';
    return slash != NULL;
}

/* The word at `index` of the file, as a number. 0 for a missing one, and for "max" and "-1", which mean no limit. */
static uint64_t read_number(const group_t *group, const char *name, unsigned index)
{
    FILE *file = open_in(group->folder, name);
    if (!file)
        return 0;
    uint64_t value = 0;
    char word[32];
    for (unsigned i = 0; i <= index && fscanf(file, "%31s", word) == 1; i++)
        if (i == index)
            number_parse_id(word, &value);
    fclose(file);
    return value;
}

static uint64_t read_memory_stat(const group_t *group, const char *name)
{
    FILE *file = open_in(group->folder, "memory.stat");
    if (!file)
        return 0;
    uint64_t value = 0;
    for (char key[64], word[32]; fscanf(file, "%63s %31s", key, word) == 2;)
        if (strcmp(key, name) == 0)
            number_parse_id(word, &value);
    fclose(file);
    return value;
}

unsigned cgroup_quota_cores(void)
{
    unsigned least = 0;
    group_t group;
    for (bool more = find_own_group("cpu", &group); more; more = go_to_parent(&group)) {
        uint64_t quota_us = read_number(&group, group.is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
        uint64_t period_us =
            group.is_v2 ? read_number(&group, "cpu.max", 1) : read_number(&group, "cpu.cfs_period_us", 0);
        if (!quota_us || !period_us)
            continue;
        unsigned cores = (unsigned)MIN((quota_us - 1) / period_us + 1, UINT_MAX);
        least = least ? MIN(least, cores) : cores;
    }
    return least;
}

unsigned cgroup_usable_cores(void)
{
    cpu_set_t set;
    long count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    unsigned allowed = (unsigned)MAX(count, 1);
    unsigned quota = cgroup_quota_cores();
    return quota ? MIN(quota, allowed) : allowed;
}

static uint64_t read_memory_limit(const group_t *group)
{
    if (group->is_v2)
        return read_number(group, "memory.max", 0);
    /* This one counts the groups above too, which a container cannot see. */
    uint64_t inherited = read_memory_stat(group, "hierarchical_memory_limit");
    uint64_t own = read_number(group, "memory.limit_in_bytes", 0);
    return inherited ? MIN(own, inherited) : own;
}

static bool read_memory(const group_t *group, cgroup_memory_t *memory)
{
    uint64_t limit = read_memory_limit(group);
    if (!limit || limit >= UNLIMITED_BYTES)
        return false;
    uint64_t used = read_number(group, group->is_v2 ? "memory.current" : "memory.usage_in_bytes", 0);
    /* Not "file" or "cache": those include shared memory, which cannot be dropped. */
    uint64_t cached = read_memory_stat(group, group->is_v2 ? "active_file" : "total_active_file") +
                      read_memory_stat(group, group->is_v2 ? "inactive_file" : "total_inactive_file");
    cached = MIN(cached, used);
    *memory = (cgroup_memory_t){limit, used, cached, limit - MIN(used - cached, limit)};
    return true;
}

bool cgroup_memory(cgroup_memory_t *memory)
{
    bool limited = false;
    group_t group;
    for (bool more = find_own_group("memory", &group); more; more = go_to_parent(&group)) {
        cgroup_memory_t here;
        if (read_memory(&group, &here) && (!limited || here.room_bytes < memory->room_bytes)) {
            *memory = here;
            limited = true;
        }
    }
    return limited;
}
