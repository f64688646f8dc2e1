/* Checks a whole journal or snapshot, and says what it holds. Works on memory only, and logs nothing. */
#ifndef COORDINATOR_STORE_SCAN_H
#define COORDINATOR_STORE_SCAN_H

#include "coordinator/store/contents.h"

typedef struct {
    label_t label;
    file_place_t first, end; /* of its good records; both 0 if the label is not good */
    tick_t next_tick;        /* after its last good tick */
    frame_t head;            /* the payload of its head, if it has one */
    run_t run;               /* the last one; world_id is 0 if it has none */
    frame_t waiting;         /* the payload of the last settings record, if no tick follows it */
} journal_scan_t;

/* The verdict is about what follows `end`. */
read_verdict_t scan_journal(frame_t file, journal_scan_t *scan);

typedef struct {
    label_t label;
    head_t head;
    VEC(frame_t) frames; /* for engine_restore; they point into the file */
    uint64_t state_hash;
    size_t good_bytes;
} snapshot_scan_t;

/* Whatever the verdict, follow it with snapshot_scan_free. */
read_verdict_t scan_snapshot(frame_t file, snapshot_scan_t *scan);
void snapshot_scan_free(snapshot_scan_t *scan);

#endif
