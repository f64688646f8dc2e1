/* Finds clients that have seen more than the world holds, as after a backup was restored. Such a client is given
 * another id for the world, which is how every release's clients learn of a loss. The others keep theirs, so that no
 * client's claim can disturb them. */
#ifndef COORDINATOR_CLIENTS_REWIND_H
#define COORDINATOR_CLIENTS_REWIND_H

#include "coordinator/world/world.h"

typedef struct {
    const world_t *world;
    start_t start;      /* this one */
    uint64_t starts[2]; /* for Welcome.starts: this one's id and the one before, or 0 */
    senders_t *absent;  /* names that had batches before this start, and have had no session since */
} rewind_t;

/* `next_tick` is the first that this start will run. */
void rewind_init(rewind_t *rewind, const world_t *world, tick_t next_tick);
void rewind_free(rewind_t *rewind); /* takes a zeroed one */

/* The world's id for this client: the one in its Hello, if it may resume. `is_sender` says whether the world keeps
 * marks of its batches. */
uint64_t rewind_greet(rewind_t *rewind, const Agro__Hello *hello, bool is_sender, tick_t next_tick);

/* For the coming tick's marks: this start's id if the world has yet to note it, or 0. */
uint64_t rewind_start_to_mark(const rewind_t *rewind);

#endif
