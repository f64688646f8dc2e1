/* The maps that a stream's world needs, held in memory: each snapshot sends them again, so that all before it can be
 * pruned. Any thread may use it. */
#ifndef COORDINATOR_STREAM_HELD_MAPS_H
#define COORDINATOR_STREAM_HELD_MAPS_H

#include "coordinator/stream/chain.h"

typedef struct {
    uint64_t checksum;
    frame_t file;
    tick_t tick;       /* the last at which something names it */
    uint64_t sequence; /* at or after which the stream has it; 0 if it has yet to be sent */
} held_map_t;

typedef struct {
    pthread_mutex_t lock;
    VEC(held_map_t) all;
} held_maps_t;

void held_maps_open(held_maps_t *maps);
void held_maps_close(held_maps_t *maps);

/* Copies the file, unless it is held. Either way the tick and the sequence only rise. */
void held_maps_add(held_maps_t *maps, held_map_t map);

/* Does nothing for one that is not held. */
void held_maps_note(held_maps_t *maps, uint64_t checksum, tick_t tick);

/* No bytes if it is not held. They last until it is dropped. */
frame_t held_maps_find(held_maps_t *maps, uint64_t checksum);

/* Drops those that nothing names from that tick on, or that the stream has only before that message. */
void held_maps_drop(held_maps_t *maps, tick_t tick, uint64_t sequence);

/* Sends those that the stream does not have at or after that message. */
put_t held_maps_send(held_maps_t *maps, chain_t *chain, uint64_t sequence);

#endif
