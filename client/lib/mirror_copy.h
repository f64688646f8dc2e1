/* How the mirror's copy of one entity follows events, dumps and the passing of time. */
#ifndef CLIENT_LIB_MIRROR_COPY_H
#define CLIENT_LIB_MIRROR_COPY_H

#include "client/lib/mirror_table.h"

/* A moment of world time: `into_us` after the start of a tick that has committed. Quiet ticks are not
 * announced, so that may be many ticks later. */
typedef struct {
    uint64_t tick, into_us, tick_us;
} lib_moment_t;

/* Returns whether it has changed in a way that only a dump can show. */
bool lib_copy_hear(lib_copy_t *copy, const agro_event_t *event, uint64_t tick, const agro_world_t *world);

/* The same for an event of a tick that its dump already shows. */
void lib_copy_hear_late(lib_copy_t *copy, const agro_event_t *event, uint64_t tick, uint64_t tick_us);

/* The tick before which a leg that was only guessed needs another dump, or UINT64_MAX. */
uint64_t lib_copy_guess_ends(const lib_copy_t *copy, uint64_t tick_us);

/* Takes in the entity as it stood before `next_tick`. Returns whether that differs from what the copy showed. */
bool lib_copy_load(lib_copy_t *copy, const agro_entity_t *entity, uint64_t next_tick, uint64_t tick_us,
                   bool follows_legs);

const agro_mirrored_t *lib_copy_show(lib_copy_t *copy, lib_moment_t now);

#endif
