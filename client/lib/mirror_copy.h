/* How the mirror's copy of one entity follows events, dumps and the passing of time. */
#ifndef CLIENT_LIB_MIRROR_COPY_H
#define CLIENT_LIB_MIRROR_COPY_H

#include "client/lib/mirror_table.h"

/* A moment of world time: `into_us` after the start of a tick that has committed. */
typedef struct {
    uint64_t tick, into_us, tick_us;
} lib_moment_t;

/* Returns whether it has changed in a way that only a dump can show. */
bool lib_copy_hear(lib_copy_t *copy, const agro_event_t *event, uint64_t tick, const agro_world_t *world);

/* Takes in the entity as it stood before `next_tick`. Returns whether that differs from what the copy showed. */
bool lib_copy_load(lib_copy_t *copy, const agro_entity_t *entity, uint64_t next_tick, uint64_t tick_us,
                   bool follows_legs);

const agro_mirrored_t *lib_copy_show(lib_copy_t *copy, lib_moment_t now);

#endif
