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
} parsed_journal_t;

/* The verdict is about what follows `end`. */
read_verdict_t parse_journal(frame_t file, parsed_journal_t *parsed);

typedef struct {
    label_t label;
    head_t head;
    frame_t packed_head; /* it points into the file */
    VEC(frame_t) frames; /* for engine_restore; they point into the file */
    uint64_t state_hash;
    size_t good_bytes;
} parsed_snapshot_t;

/* Takes the next of a snapshot's chunks: its head, any number of frames, and its seal. False if it is not valid. */
bool parse_snapshot_chunk(parsed_snapshot_t *parsed, const chunk_t *chunk);

/* Whatever the verdict, follow it with parsed_snapshot_free. */
read_verdict_t parse_snapshot(frame_t file, parsed_snapshot_t *parsed);
void parsed_snapshot_free(parsed_snapshot_t *parsed);

#endif
