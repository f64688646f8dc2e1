#include "coordinator/engine/memory.h"

#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    WORLD_TABLES = 1 << SEGMENT_DIRECTORY | 1 << SEGMENT_ZONE_OF | 1 << SEGMENT_VIEWS,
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

bool memory_open(memory_t *memory)
{
    *memory = (memory_t){.control_fd = segment_create()};
    int error = memory->control_fd < 0 ? errno : posix_fallocate(memory->control_fd, 0, sizeof(control_block_t));
    void *control = MAP_FAILED;
    if (!error)
        control = mmap(NULL, sizeof(control_block_t), PROT_READ | PROT_WRITE, MAP_SHARED, memory->control_fd, 0);
    if (control == MAP_FAILED) {
        log_error("cannot get the first %zu KB of shared memory (/dev/shm): %s", sizeof(control_block_t) >> 10,
                  strerror(error ? error : errno));
        return false;
    }
    memory->control = control;
    const char *limit = getenv("AGRO_SHM_LIMIT");
    memory->control->limit_bytes = limit && strtoull(limit, NULL, 10) ? strtoull(limit, NULL, 10) : UINT64_MAX;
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
    uint64_t lacking = control_grow(memory->control, grown, bytes);
    segment_drop_retired(grown);
    if (lacking)
        memory->starved_bytes = lacking;
    return !lacking;
}

void memory_explain(const memory_t *memory, char *text, size_t bytes)
{
    uint64_t held = control_shared_bytes(memory->control);
    snprintf(text, bytes, "shared memory (/dev/shm) is full: %.1f MB are held, and at least %.1f MB are needed",
             (double)held / 1e6, (double)(held + memory->starved_bytes) / 1e6 + 0.05);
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
            memory->starved_bytes = atomic_load(&memory->outboxes[zone].info->bytes);
            return false;
        }
        segment_drop_retired(&memory->outboxes[zone]);
    }
    return true;
}
