#include "coordinator/engine/map_memory.h"

#include "common/shm/maps.h"

#include <assert.h>
#include <string.h>

enum { GROUND_ALIGNMENT = 64 };

const held_map_t *map_memory_find(const held_maps_t *held, uint64_t checksum)
{
    for (size_t i = 0; i < held->count; i++) {
        if (held->at[i].checksum == checksum)
            return &held->at[i];
    }
    return NULL;
}

static bool is_named(const settings_t *settings, uint64_t checksum)
{
    for (uint32_t i = 0; i < settings->map_count; i++) {
        if (settings_maps(settings)[i].checksum == checksum)
            return true;
    }
    return false;
}

static uint64_t end_of(const held_maps_t *held)
{
    const held_map_t *last = held->count ? &held->at[held->count - 1] : NULL;
    uint64_t end = last ? last->offset + last->bytes : sizeof(maps_t);
    return (end + GROUND_ALIGNMENT - 1) / GROUND_ALIGNMENT * GROUND_ALIGNMENT;
}

static void drop_unnamed(held_maps_t *held, segment_t *segment, const settings_t *settings)
{
    size_t count = held->count;
    held->count = 0;
    for (size_t i = 0; i < count; i++) {
        held_map_t map = held->at[i];
        if (!is_named(settings, map.checksum))
            continue;
        uint64_t offset = end_of(held);
        if (offset != map.offset)
            memmove(segment->at + offset, segment->at + map.offset, map.bytes);
        held->at[held->count++] = (held_map_t){map.checksum, offset, map.bytes};
    }
}

static bool add(held_maps_t *held, memory_t *memory, uint64_t checksum, const ground_t *ground)
{
    assert(ground);
    held_map_t map = {checksum, end_of(held), ground->bytes};
    if (!memory_grow(memory, SEGMENT_MAPS, map.offset + map.bytes))
        return false;
    memcpy(memory->segments[SEGMENT_MAPS].at + map.offset, ground, map.bytes);
    *VEC_ADD(held) = map;
    return true;
}

bool map_memory_follow(held_maps_t *held, memory_t *memory, const settings_t *settings, const built_maps_t *built)
{
    segment_t *segment = &memory->segments[SEGMENT_MAPS];
    drop_unnamed(held, segment, settings);
    for (uint32_t i = 0; i < settings->map_count; i++) {
        uint64_t checksum = settings_maps(settings)[i].checksum;
        if (!map_memory_find(held, checksum) && !add(held, memory, checksum, built_maps_find(built, checksum)))
            return false;
        ((maps_t *)segment->at)->grounds[i] = map_memory_find(held, checksum)->offset;
    }
    segment_shrink(segment, end_of(held));
    return true;
}
