/* What a data folder holds, seen as one starting point and an unbroken run of ticks after it. It decides what is a
 * torn tail and what is damage. Only timeline_repair changes the folder. */
#ifndef COORDINATOR_STORE_TIMELINE_H
#define COORDINATOR_STORE_TIMELINE_H

#include "coordinator/store/folder.h"
#include "coordinator/store/parse.h"

typedef struct {
    const file_t *file;
    parsed_journal_t parsed;
} timeline_journal_t;

typedef struct {
    const folder_t *folder;
    files_t files;
    parsed_snapshot_t base;           /* at tick 0 it has only a label and a head; in an empty folder, nothing */
    VEC(timeline_journal_t) journals; /* from the base on */
    const file_t *torn_journal;       /* a fresh journal that counts as part of a torn tail */
    tick_t next_tick;                 /* after the last recorded tick */
    run_t run;                        /* the last */
    uint64_t journal_bytes;
    char boot[BOOT_ID_BYTES]; /* the kernel's id now */
    const char *loss;         /* if not NULL, why acknowledged input may be missing all the same */
    bool has_passed_over;     /* a snapshot that it needed was not good */

    size_t reading; /* an index into `journals` */
    file_place_t place;
} timeline_t;

typedef enum { FROM_NEWEST, FROM_OLDEST } timeline_start_t;

/* Returns false, having named the file, if more is missing than a crash or a power cut explains. Either way, follow it
 * with timeline_close. */
bool timeline_open(timeline_t *timeline, const folder_t *folder, timeline_start_t start);
void timeline_close(timeline_t *timeline);

/* Of that run. Whatever a killed process wrote is safe with the kernel, unless the machine has gone down since. It may
 * be asked after timeline_close. */
bool timeline_may_have_lost_ticks(const timeline_t *timeline, const run_t *run);

/* For one who knows that no cluster is still writing it. */
void timeline_warn_of_torn_tail(const timeline_t *timeline);

/* The journals' next entry, or false after the last. */
bool timeline_read(timeline_t *timeline, chunk_t *entry);

/* The file that the entry last read came from. */
file_name_t timeline_file(const timeline_t *timeline);

/* NULL if the folder had no copy. */
const file_t *timeline_find_map(const timeline_t *timeline, uint64_t checksum);

/* Returns false unless there is a good snapshot that stands before this tick. */
bool timeline_state_hash(timeline_t *timeline, tick_t tick, uint64_t *hash);

/* Cuts off a torn tail, clears away unfinished files, and leaves the last journal synced and ready to be added to.
 * After a `loss` it leaves NEW_ID_FLAG, to be removed once the new id is on the disk. */
bool timeline_repair(const timeline_t *timeline);

#endif
