/* The data folder's copies of the maps that its snapshots and journals name. Any thread may use it. */
#ifndef COORDINATOR_STORE_MAP_COPIES_H
#define COORDINATOR_STORE_MAP_COPIES_H

#include "common/model/map_files.h"
#include "coordinator/store/folder.h"

#include <pthread.h>

typedef struct {
    uint64_t checksum;
    tick_t tick; /* the last at which something names it */
} needed_map_t;

typedef struct {
    const folder_t *folder;
    pthread_mutex_t lock; /* held while copies are removed */
    VEC(needed_map_t) needed;
} map_copies_t;

void map_copies_open(map_copies_t *copies, const folder_t *folder);
void map_copies_close(map_copies_t *copies);

/* For all settings that the folder holds from its newest good snapshot on, or is about to. Takes NULL. */
void map_copies_note(map_copies_t *copies, const settings_t *settings, tick_t tick);

/* Notes the map, and returns whether it has a copy, good or not. */
bool map_copies_have(map_copies_t *copies, uint64_t checksum, tick_t tick);

/* Returns once a good copy is on the disk, or with an errno, which it has logged. One thread at a time. */
int map_copies_write(map_copies_t *copies, const map_file_t *map);

/* After folder_prune: removes those that nothing names from that tick on. */
void map_copies_prune(map_copies_t *copies, tick_t oldest);

#endif
