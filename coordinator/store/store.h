/* What a world keeps across restarts: a starting point, and the ticks after it. The store reads and writes them in a
 * medium, and runs none. Without a medium it starts empty and keeps only poisoned input. For the thread that runs the
 * ticks:
 *
 *     store_open  store_read_tick ...  [store_start_writing  store_append ...  [store_finish]]  store_close
 *
 * Unless it says otherwise, a function that returns NULL or false has logged why, and only store_close may follow. */
#ifndef COORDINATOR_STORE_STORE_H
#define COORDINATOR_STORE_STORE_H

#include "coordinator/store/medium.h"

typedef struct store store_t;

/* Takes over the medium, which may be NULL. Poisoned input goes to that folder, or with NULL to the working one. */
store_t *store_open(medium_t *medium, const char *poison_folder);
void store_close(store_t *store); /* takes NULL */

/* For what the store does not wrap. NULL if it has none. */
medium_t *store_medium(const store_t *store);

/* ---- Reading, up to store_start_writing ---- */

typedef struct {
    const char *name;  /* for messages; it lasts until store_close */
    tick_t first_tick; /* `head` and `entities` show the world before this tick */
    const head_t *head;
    const frame_t *entities; /* until the first tick is read */
    size_t entity_frames;

    /* As of what has been read. */
    uint64_t world_id; /* 0 if it is empty */
    tick_t next_tick;
    frame_t waiting_settings; /* packed, for next_tick; no bytes if none wait */
    frame_t spawns;           /* the packed SpawnRecord; no bytes if there is none */
} stored_world_t;

const stored_world_t *store_world(const store_t *store);

/* With FOUND_ENTRY, sets the next tick, which is valid until the next call. Each call tells the leader that the ticks
 * before have been played. */
found_t store_read_tick(store_t *store, const stored_tick_t **tick);

/* Adds a map that the stored settings name to `built`, from the medium's copy. */
bool store_build_map(const store_t *store, const map_t *map, built_maps_t *built);

/* For messages: where the tick last read is kept, and the snapshot before a tick. */
location_t store_locate_tick(const store_t *store);
location_t store_locate_snapshot(const store_t *store, tick_t tick);

/* ---- Writing, after FOUND_LEAD ---- */

/* Before the store is given settings that name the map, for `tick` or later: sees to it that the medium has a copy.
 * With `trusts_copy` it does not read one that is there. Returns 0, or an errno that it has logged, and the store goes
 * on. One other thread may call it instead. */
int store_keep_map(store_t *store, const map_file_t *map, tick_t tick, bool trusts_copy);

/* The first change to the world in the medium, but for that. A new world begins with `settings`. `changed` is as for
 * store_hold_settings. Sets the world's id, which is a new one if acknowledged input may have been lost. */
bool store_start_writing(store_t *store, const settings_t *settings, const settings_t *changed, uint64_t *world_id);

/* For every tick, empty ones too. Once it returns true the tick survives this process; if it returns false, nothing
 * of the tick may be sent or acknowledged. Batches that the engine refused are left out of the journal. Poisoned ones
 * are saved to a file of their own. */
bool store_append(store_t *store, tick_t number, const stored_tick_t *tick);

/* Whether the next tick may be the first that some reader gets. */
bool store_is_at_start(const store_t *store);

/* Between ticks, before a reload is acknowledged: keeps the settings that the next tick is to carry, or NULL if it is
 * to carry none. The next start finds them as waiting_settings. */
bool store_hold_settings(store_t *store, const settings_t *settings);

/* Between ticks: keeps a packed SpawnRecord in place of the one before. */
bool store_keep_spawns(store_t *store, frame_t record);

/* Marks a clean stop. Append nothing after it. */
bool store_finish(store_t *store);

/* ---- Snapshots, only while it writes a medium ---- */

bool store_takes_snapshots(const store_t *store);

/* Written since the store opened. Unlike store_stats, it takes no lock. */
uint64_t store_journal_bytes(const store_t *store);

/* As the calls of snapshot_writer.h. The first starts a new journal, and always takes over the head's memory. */
bool store_begin_snapshot(store_t *store, tick_t next_tick, const head_t *head);
void store_add_to_snapshot(store_t *store, frame_t entities);
void store_end_snapshot(store_t *store, uint64_t state_hash);
void store_abandon_snapshot(store_t *store);
void store_wait_for_snapshot(store_t *store);

/* ---- Stats ---- */

typedef struct {
    uint64_t journal_bytes;                 /* written since the store opened */
    uint64_t snapshots, failed_snapshots;   /* likewise */
    uint64_t snapshot_tick, snapshot_bytes; /* of the newest good one; 0 if there is none */
    bool is_busy, is_behind;                /* with writing a snapshot */
} store_stats_t;

store_stats_t store_stats(const store_t *store);

#endif
