/* Checks a whole journal or snapshot, and says what it holds. Works on memory only, and logs nothing. */
#ifndef COORDINATOR_STORE_PARSE_H
#define COORDINATOR_STORE_PARSE_H

#include "coordinator/store/payloads.h"

typedef struct {
    label_t label;
    file_place_t first, end; /* of its good chunks; both 0 if the label is not good */
    tick_t next_tick;        /* after its last good tick */
    frame_t head;            /* the payload of its head, if it has one */
    run_t run;               /* the last one; world_id is 0 if it has none */
    frame_t waiting;         /* the payload of the last settings chunk, if no tick follows it */
    frame_t spawns;          /* the payload of the last spawns chunk */
    tick_t spawns_tick;      /* the tick that follows that */
} parsed_journal_t;

/* The verdict is about what follows `end`. */
read_verdict_t parse_journal(frame_t file, parsed_journal_t *parsed);

typedef struct {
    label_t label;
    head_t head;
    VEC(frame_t) frames; /* for engine_restore; they point into the file */
    uint64_t state_hash;
    size_t good_bytes;
} parsed_snapshot_t;

/* Whatever the verdict, follow it with parsed_snapshot_free. */
read_verdict_t parse_snapshot(frame_t file, parsed_snapshot_t *parsed);
void parsed_snapshot_free(parsed_snapshot_t *parsed);

#endif
