#include "coordinator/engine/memory.h"

#include "common/base/cgroup.h"
#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    WORLD_TABLES = 1 << SEGMENT_DIRECTORY | 1 << SEGMENT_ZONE_OF | 1 << SEGMENT_VIEWS | 1 << SEGMENT_MAPS,
    ZONE_TABLES = 1 << SEGMENT_ROWS | 1 << SEGMENT_POOL | 1 << SEGMENT_PREY,
};

static bool create_segments(segment_info_t *infos, unsigned count, unsigned tables)
{
    for (unsigned i = 0; i < count; i++) {
        infos[i] = (segment_info_t){.fd = segment_create(), .is_table = tables >> i & 1};
        if (infos[i].fd < 0) {
            log_error("cannot make shared memory: %s", strerror(errno));
            return false;
        }
    }
    return true;
}

static void close_segments(segment_info_t *infos, unsigned count)
{
    for (unsigned i = 0; i < count && infos[i].fd > 0; i++) {
        close(infos[i].fd);
        infos[i] = (segment_info_t){0};
    }
}

bool memory_open(memory_t *memory, bool (*make_room)(void *), void *context)
{
    *memory = (memory_t){.control_fd = segment_create(), .make_room = make_room, .context = context};
    int error = memory->control_fd < 0 ? errno : posix_fallocate(memory->control_fd, 0, (off_t)control_bytes(1));
    void *control = MAP_FAILED;
    if (!error)
        control = mmap(NULL, sizeof(control_block_t), PROT_READ | PROT_WRITE, MAP_SHARED, memory->control_fd, 0);
    if (control == MAP_FAILED) {
        const char *limit = !error ? "ulimit -v" : error == EFBIG ? "ulimit -f" : "/dev/shm";
        log_error("cannot get the first %zu KB of shared memory (%s): %s", control_bytes(1) >> 10, limit,
                  strerror(error ? error : errno));
        return false;
    }
    memory->control = control;
    const char *limit = getenv("AGRO_SHM_LIMIT");
    memory->control->limit_bytes = limit && strtoull(limit, NULL, 10) ? strtoull(limit, NULL, 10) : UINT64_MAX;
    memory->control->has_cgroup_limit = cgroup_memory(&(cgroup_memory_t){0});
    memory->control->coordinator_pid = getpid();
    snprintf(memory->control->release, sizeof memory->control->release, "%s", AGRO_VERSION);
    for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
        segment_attach(&memory->segments[i], &memory->control->segments[i], true);
    return create_segments(memory->control->segments, WORLD_SEGMENTS, WORLD_TABLES);
}

bool memory_set_zones(memory_t *memory, unsigned zones)
{
    control_block_t *control = memory->control;
    while (control->workers > zones) {
        zone_control_t *zone = &control->zones[--control->workers];
        segment_detach(&memory->outboxes[control->workers]);
        close_segments(zone->segments, ZONE_SEGMENTS);
        memset(zone, 0, sizeof *zone);
    }
    off_t bytes = (off_t)control_bytes(zones);
    int error = ftruncate(memory->control_fd, bytes) == 0 ? posix_fallocate(memory->control_fd, 0, bytes) : errno;
    if (error) {
        log_error("cannot get shared memory for %u zones: %s", zones, strerror(error));
        return false;
    }
    while (control->workers < zones) {
        zone_control_t *zone = &control->zones[control->workers];
        segment_attach(&memory->outboxes[control->workers++], &zone->segments[SEGMENT_OUTBOX], false);
        if (!create_segments(zone->segments, ZONE_SEGMENTS, ZONE_TABLES))
            return false;
    }
    return true;
}

void memory_close(memory_t *memory)
{
    if (memory->control) {
        memory_set_zones(memory, 0);
        for (unsigned i = 0; i < WORLD_SEGMENTS; i++)
            segment_detach(&memory->segments[i]);
        close_segments(memory->control->segments, WORLD_SEGMENTS);
        munmap(memory->control, sizeof(control_block_t));
    }
    if (memory->control_fd >= 0)
        close(memory->control_fd);
}

bool memory_grow(memory_t *memory, unsigned segment, size_t bytes)
{
    segment_t *grown = &memory->segments[segment];
    for (;;) {
        shortage_t shortage = control_grow(memory->control, grown, bytes);
        segment_drop_retired(grown);
        if (!shortage.of)
            return true;
        memory->shortage = shortage;
        if (!memory->make_room(memory->context))
            return false;
    }
}

void memory_explain(const memory_t *memory, char *text, size_t bytes)
{
    static const char *const limits[] = {[SHORT_OF_DEV_SHM] = "/dev/shm",
                                         [SHORT_OF_SHM_LIMIT] = "AGRO_SHM_LIMIT",
                                         [SHORT_OF_CGROUP] = "its share of the cgroup's memory limit"};
    double held_mb = (double)control_shared_bytes(memory->control) / 1e6;
    double more_mb = (double)memory->shortage.bytes / 1e6 + 0.05;
    switch (memory->shortage.of) {
    case SHORT_OF_DISK:
        snprintf(text, bytes, "shared memory is full, and so is the disk: at least %.1f MB are needed there", more_mb);
        break;
    case SHORT_OF_ADDRESSES:
        snprintf(text, bytes, "the address space (ulimit -v) is full: at least %.1f more MB are needed", more_mb);
        break;
    case SHORT_OF_FILE_SIZE:
        snprintf(text, bytes, "a piece of shared memory is at the file size limit (ulimit -f): %.1f MB are needed",
                 more_mb);
        break;
    case SHORT_OF_POOL:
        snprintf(text, bytes, "a zone's pool for lists is full at 8 GB: more workers are needed");
        break;
    case SHORT_OF_PRIVATE_MEMORY:
        snprintf(text, bytes, "a worker is out of private memory (%s)", private_memory_limit_name());
        break;
    default:
        snprintf(text, bytes, "shared memory (%s) is full: %.1f MB are held, and at least %.1f MB are needed",
                 limits[memory->shortage.of], held_mb, held_mb + more_mb);
    }
}

bool memory_put_settings(memory_t *memory, const settings_t *settings)
{
    if (!memory_grow(memory, SEGMENT_SETTINGS, settings_bytes(settings)))
        return false;
    memmove(memory_settings(memory), settings, settings_bytes(settings));
    return true;
}

const bundle_t *memory_next_bundle(const memory_t *memory, unsigned zone, const bundle_t *bundle)
{
    const uint8_t *start = memory->outboxes[zone].at;
    size_t offset = bundle ? (size_t)((const uint8_t *)bundle - start) + bundle_span(bundle->bytes) : 0;
    return offset < memory->control->zones[zone].report.outbox_bytes ? (const bundle_t *)(start + offset) : NULL;
}

bool memory_follow_outboxes(memory_t *memory)
{
    for (unsigned zone = 0; zone < memory->control->workers; zone++) {
        if (!segment_follow(&memory->outboxes[zone])) {
            memory->shortage =
                (shortage_t){.of = SHORT_OF_ADDRESSES, .bytes = atomic_load(&memory->outboxes[zone].info->bytes)};
            return false;
        }
        segment_drop_retired(&memory->outboxes[zone]);
    }
    return true;
}
