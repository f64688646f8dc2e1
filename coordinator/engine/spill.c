#include "coordinator/engine/spill.h"

#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    STAY_TICKS = 200, /* each move restarts the workers, so a world on the edge must not move at every tick */
    LOOK_EVERY_TICKS = 20,
    RETURN_SPARE_SHARE = 8, /* a move back must leave this share of what is then held free, for the next ticks */
    FOLDERS_MAX = 4,
    WORLD_BUFFERS = 1 << SEGMENT_INPUT | 1 << SEGMENT_ROUTES,
    ZONE_BUFFERS = ~(1 << SEGMENT_ROWS | 1 << SEGMENT_POOL),
};

typedef enum { BUFFERS, TABLES } kind_t;

static const char *const kind_names[] = {[BUFFERS] = "the ticks' buffers", [TABLES] = "the entities' tables"};

/* The segments of one kind that are in one place. */
typedef struct {
    kind_t kind;
    bool is_on_disk;
    size_t count;
    uint64_t bytes;
    segment_t *segments[WORLD_SEGMENTS + WORKERS_MAX * ZONE_SEGMENTS]; /* the coordinator's mapping, or NULL */
    segment_info_t *infos[WORLD_SEGMENTS + WORKERS_MAX * ZONE_SEGMENTS];
} group_t;

static void consider(group_t *group, bool is_buffer, segment_info_t *info, segment_t *segment)
{
    if (is_buffer != (group->kind == BUFFERS) || info->is_on_disk != group->is_on_disk)
        return;
    group->bytes += atomic_load(&info->bytes);
    group->segments[group->count] = segment;
    group->infos[group->count++] = info;
}

static group_t find_group(memory_t *memory, kind_t kind, bool is_on_disk)
{
    control_block_t *control = memory->control;
    group_t group = {.kind = kind, .is_on_disk = is_on_disk};
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        consider(&group, (unsigned)WORLD_BUFFERS >> i & 1, &control->segments[i], &memory->segments[i]);
    for (unsigned zone = 0; zone < control->workers; zone++) {
        for (unsigned i = 0; i < ZONE_SEGMENTS; i++)
            consider(&group, (unsigned)ZONE_BUFFERS >> i & 1, &control->zones[zone].segments[i],
                     i == SEGMENT_OUTBOX ? &memory->outboxes[zone] : NULL);
    }
    return group;
}

/* To files in `folder`, or to shared memory if that is NULL. Sets errno if any stays where it was. */
static bool move_group(const group_t *group, const char *folder)
{
    for (size_t i = 0; i < group->count; i++) {
        int fd = folder ? open(folder, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600) : segment_create();
        if (fd < 0 || !segment_move(group->infos[i], group->segments[i], fd, folder != NULL))
            return false;
    }
    return true;
}

static bool is_in_memory(const char *folder)
{
    struct statfs system;
    return statfs(folder, &system) == 0 && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

/* Best first. A tmpfs is a last resort, and none against a cgroup, which would be charged for it and kill. */
static size_t list_folders(const spill_t *spill, const char *folders[FOLDERS_MAX])
{
    const char *known[FOLDERS_MAX] = {spill->data_dir, getenv("TMPDIR"), "/var/tmp", "/tmp"};
    size_t count = 0;
    for (int in_memory = 0; in_memory <= !spill->workers->memory->control->has_cgroup_limit; in_memory++) {
        for (size_t i = 0; i < FOLDERS_MAX; i++) {
            if (known[i] && known[i][0] == '/' && is_in_memory(known[i]) == in_memory)
                folders[count++] = known[i];
        }
    }
    return count;
}

static bool move_to_disk(spill_t *spill, kind_t kind)
{
    memory_t *memory = spill->workers->memory;
    const char *folders[FOLDERS_MAX];
    size_t count = list_folders(spill, folders);
    char why[256];
    memory_explain(memory, why, sizeof why);
    if (!count)
        log_warning("cannot move %s to disk: the data folder, $TMPDIR, /var/tmp and /tmp are all in memory",
                    kind_names[kind]);
    for (size_t i = 0; i < count; i++) {
        group_t group = find_group(memory, kind, false);
        if (move_group(&group, folders[i])) {
            log_warning("%s; %s (%.1f MB) go to disk in %s until there is room", why, kind_names[kind],
                        (double)group.bytes / 1e6, folders[i]);
            return true;
        }
        if (errno == ENOSPC || errno == EDQUOT)
            memory->shortage = (shortage_t){.of = SHORT_OF_DISK, .bytes = group.bytes};
        log_warning("cannot move %s to %s: %s", kind_names[kind], folders[i], strerror(errno));
    }
    return false;
}

bool spill_make_room(spill_t *spill)
{
    memory_t *memory = spill->workers->memory;
    short_of_t of = memory->shortage.of;
    bool disk_helps = of == SHORT_OF_DEV_SHM || of == SHORT_OF_SHM_LIMIT || of == SHORT_OF_CGROUP;
    kind_t kind = find_group(memory, BUFFERS, false).count ? BUFFERS : TABLES;
    if (spill->is_forbidden || memory->shortage.is_reserve || !disk_helps || !find_group(memory, kind, false).count)
        return false;
    workers_stop(spill->workers);
    spill->is_fresh = true;
    return move_to_disk(spill, kind);
}

/* Whether all of the kind are in shared memory afterwards. */
static bool move_back(spill_t *spill, kind_t kind)
{
    memory_t *memory = spill->workers->memory;
    group_t group = find_group(memory, kind, true);
    if (!group.count)
        return true;
    uint64_t spare = (control_shared_bytes(memory->control) + group.bytes) / RETURN_SPARE_SHARE;
    if (group.bytes + spare > control_free_bytes(memory->control))
        return false;
    workers_stop(spill->workers);
    if (!move_group(&group, NULL)) {
        log_warning("cannot move %s back to shared memory: %s", kind_names[kind], strerror(errno));
        spill->is_fresh = true;
        return false;
    }
    log_info("%s are back in shared memory", kind_names[kind]);
    return true;
}

void spill_tend(spill_t *spill, tick_t next_tick)
{
    if (spill->is_fresh)
        spill->look_tick = tick_after(next_tick, STAY_TICKS);
    spill->is_fresh = false;
    if (next_tick < spill->look_tick)
        return;
    spill->look_tick = tick_after(next_tick, LOOK_EVERY_TICKS);
    if (move_back(spill, TABLES))
        move_back(spill, BUFFERS);
}
