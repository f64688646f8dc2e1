#include "coordinator/stream/held_maps.h"

#include <string.h>

void held_maps_open(held_maps_t *maps)
{
    *maps = (held_maps_t){0};
    pthread_mutex_init(&maps->lock, NULL);
}

void held_maps_close(held_maps_t *maps)
{
    held_maps_drop(maps, 0, UINT64_MAX);
    VEC_FREE(&maps->all);
    pthread_mutex_destroy(&maps->lock);
}

static held_map_t *find(const held_maps_t *maps, uint64_t checksum)
{
    for (size_t i = 0; i < maps->all.count; i++)
        if (maps->all.at[i].checksum == checksum)
            return &maps->all.at[i];
    return NULL;
}

void held_maps_add(held_maps_t *maps, held_map_t map)
{
    pthread_mutex_lock(&maps->lock);
    held_map_t *held = find(maps, map.checksum);
    if (held) {
        held->tick = MAX(held->tick, map.tick);
        held->sequence = MAX(held->sequence, map.sequence);
    } else {
        map.file.at = memcpy(must_calloc(map.file.bytes, 1), map.file.at, map.file.bytes);
        *VEC_ADD(&maps->all) = map;
    }
    pthread_mutex_unlock(&maps->lock);
}

void held_maps_note(held_maps_t *maps, uint64_t checksum, tick_t tick)
{
    pthread_mutex_lock(&maps->lock);
    held_map_t *held = find(maps, checksum);
    if (held)
        held->tick = MAX(held->tick, tick);
    pthread_mutex_unlock(&maps->lock);
}

frame_t held_maps_find(held_maps_t *maps, uint64_t checksum)
{
    pthread_mutex_lock(&maps->lock);
    const held_map_t *held = find(maps, checksum);
    frame_t file = held ? held->file : (frame_t){0};
    pthread_mutex_unlock(&maps->lock);
    return file;
}

void held_maps_drop(held_maps_t *maps, tick_t tick, uint64_t sequence)
{
    size_t kept = 0;
    pthread_mutex_lock(&maps->lock);
    for (size_t i = 0; i < maps->all.count; i++) {
        held_map_t map = maps->all.at[i];
        if (map.tick >= tick && map.sequence >= sequence)
            maps->all.at[kept++] = map;
        else
            free((void *)map.file.at);
    }
    maps->all.count = kept;
    pthread_mutex_unlock(&maps->lock);
}

/* A copy, since the map may be dropped while it is sent. No bytes if there is none. */
static held_map_t copy_first_unsent(held_maps_t *maps, uint64_t sequence)
{
    held_map_t map = {0};
    pthread_mutex_lock(&maps->lock);
    for (size_t i = 0; i < maps->all.count && !map.file.at; i++)
        if (maps->all.at[i].sequence < sequence)
            map = maps->all.at[i];
    if (map.file.at)
        map.file.at = memcpy(must_calloc(map.file.bytes, 1), map.file.at, map.file.bytes);
    pthread_mutex_unlock(&maps->lock);
    return map;
}

put_t held_maps_send(held_maps_t *maps, chain_t *chain, uint64_t sequence)
{
    put_t put = PUT_DONE;
    for (held_map_t map; put == PUT_DONE && (map = copy_first_unsent(maps, sequence)).file.at;) {
        Agro__Store__Part part = chain_part(CHUNK_MAP);
        map.sequence = part.from_sequence = chain->last + 1;
        put = chain_put(chain, part, map.file);
        if (put == PUT_DONE)
            held_maps_add(maps, map);
        free((void *)map.file.at);
    }
    return put;
}
