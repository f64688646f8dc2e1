/* Writes the journal, and syncs it: once a second from a thread of its own, or before each append returns.
 * One thread may use it, except for journal_sync. Failures are logged, and final. */
#ifndef COORDINATOR_STORE_JOURNAL_H
#define COORDINATOR_STORE_JOURNAL_H

#include "coordinator/store/folder.h"
#include "coordinator/store/payloads.h"

typedef struct journal journal_t;

typedef struct {
    const folder_t *folder; /* must outlast the journal */
    label_t label;
    run_t run;          /* with no unsynced_boot, every append is synced */
    const head_t *head; /* for a new world: the file is made anew */
    file_place_t end;   /* otherwise: where the file ends */
    bool repeats_run;   /* the same `run` is on the disk already, so opening need not wait for this one */
} journal_config_t;

journal_t *journal_open(const journal_config_t *config);
void journal_close(journal_t *journal);

bool journal_write(journal_t *journal, envelope_t *entry);

/* Goes on in a new file, unless this one starts at that tick. It waits for the disk only if the file before is still
 * being synced, or if every append does. */
bool journal_rotate(journal_t *journal, tick_t next_tick);

/* For any thread. Returns once all that was appended is on the disk, under its final name. */
bool journal_sync(journal_t *journal);

/* Records that nothing acknowledged is unsynced. Append nothing after it. */
bool journal_finish(journal_t *journal);

/* Whether its file has yet to get its final name. */
bool journal_is_fresh(journal_t *journal);

/* While it is on offer to a successor, which may remove its file, that is no failure. */
void journal_offer(journal_t *journal, bool is_offered);

/* Whether another cluster has added to its file, or replaced it. */
bool journal_has_other_writer(const journal_t *journal);

/* Written since it was opened. */
uint64_t journal_bytes(const journal_t *journal);

#endif
