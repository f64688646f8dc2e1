/* Whose an entity is. A player names its client by a key, and a pet goes with its owner. */
#ifndef COMMON_SHM_BELONGING_H
#define COMMON_SHM_BELONGING_H

#include "common/shm/input.h"

enum { OWNERS_FOLLOWED_MAX = 8 };

/* From 1 to INT64_MAX, or 0 if no client can have that name. Snapshots and journals store these. */
uint64_t client_key(const char *name);

typedef struct {
    const view_t *views;
    const rare_view_t *rare_views;
    uint32_t slot_count;
    /* Once a tick's spawns have arrived: with these, an owner that one of them has replaced still counts. */
    const input_t *input;
    const directory_t *directory;
} belonging_t;

/* The key of the last in its line of owners that has one, or else its own, or 0. */
uint64_t belonging_client(const belonging_t *world, slot_t slot);

#endif
