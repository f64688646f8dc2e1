/* What the files of the stream medium share. */
#ifndef COORDINATOR_STREAM_STREAM_STATE_H
#define COORDINATOR_STREAM_STREAM_STATE_H

#include "common/base/clock.h"
#include "coordinator/stream/held_maps.h"
#include "coordinator/stream/pulses.h"
#include "coordinator/stream/reader.h"

/* A standby tries for the lead after this much silence. Only the chain keeps a deposed leader from acknowledging. But
 * that one must not answer from its stale world either, so a leader serves clients only for SURE_NS after sending a
 * message that the stream took. */
#define SILENCE_NS (4 * SECOND_NS)
#define SURE_NS (3 * SECOND_NS)

typedef VEC(chunk_t) copied_chunks_t; /* each owns its payload */

typedef struct stream stream_t;

typedef struct {
    snapshot_sink_t sink;
    stream_t *stream;
    label_t label;
    uint64_t from_sequence, bytes;
} stream_sink_t;

struct stream {
    medium_t medium;
    medium_use_t use;
    standby_t self;
    link_t link;
    pulses_t *pulses; /* NULL if it only reads */
    held_maps_t maps;
    uint64_t kept_from; /* the from_sequence of the newest seal */

    /* Reading. */
    reader_t reader;
    parsed_snapshot_t start;
    copied_chunks_t start_chunks; /* that `start` points into */
    copied_chunks_t early;        /* the journal's entries from before the start's seal */
    size_t early_read;
    bool is_offered; /* the lead, to this cluster, by the last message */

    /* Writing. */
    chain_t chain;
    bool is_writing;
    _Atomic bool has_told_of_fence;
    _Atomic uint64_t rotated_from; /* the first message after the latest rotation */
    stream_sink_t sink;
};

#endif
