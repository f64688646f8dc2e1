#include "coordinator/stream/leading.h"

#include "common/base/log.h"
#include "coordinator/stream/pruning.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>

/* A leader that has written nothing for so long writes a beat. */
#define IDLE_NS (500 * MS_NS)

static bool is_done(stream_t *stream, put_t put)
{
    if (put == PUT_DONE)
        return true;
    stream->medium.sure_until_ns = 0;
    if (atomic_exchange(&stream->has_told_of_fence, true))
        return false;
    pulses_set_role(stream->pulses, ROLE_GONE);
    if (put == PUT_FENCED)
        log_error("another cluster has taken the lead of %s, or its stream has lost messages; this one stops, and "
                  "acknowledges nothing more",
                  stream->medium.name);
    return false;
}

/* Beats until a message that the stream took is no older than that. A write can be confirmed late, as after a freeze.
 */
static bool make_sure(stream_t *stream, int64_t age_ns)
{
    while (clock_now_ns() - stream->chain.sent_ns > age_ns || stream->has_told_of_fence) {
        if (!is_done(stream, chain_put(&stream->chain, chain_part(CHUNK_BEAT), (frame_t){0})))
            return false;
        age_ns = SURE_NS / 2;
    }
    stream->medium.sure_until_ns = stream->chain.sent_ns + SURE_NS;
    return true;
}

bool leading_keep_lead(medium_t *medium)
{
    return make_sure((stream_t *)medium, IDLE_NS);
}

bool leading_write(medium_t *medium, envelope_t *entry)
{
    stream_t *stream = (stream_t *)medium;
    medium->written_bytes += entry->payload_bytes;
    return is_done(stream, chain_put(&stream->chain, chain_part(entry->kind), envelope_payload(entry))) &&
           make_sure(stream, SURE_NS / 2);
}

bool leading_rotate(medium_t *medium, tick_t next_tick)
{
    (void)next_tick;
    stream_t *stream = (stream_t *)medium;
    stream->rotated_from = stream->chain.last + 1;
    return true;
}

/* Before the writing starts, it is not known whether a snapshot is about to send it. */
int leading_keep_map(medium_t *medium, const map_file_t *map, tick_t tick, bool trusts_copy)
{
    (void)trusts_copy;
    stream_t *stream = (stream_t *)medium;
    held_maps_add(&stream->maps, (held_map_t){map->checksum, {map->file, map->bytes}, tick, 0});
    return !stream->is_writing || is_done(stream, held_maps_send(&stream->maps, &stream->chain, 1)) ? 0 : EIO;
}

/* ---- Snapshots. A failure is the chain's, which stays failed. ---- */

/* A snapshot that a later rotation has overtaken is never ended, so the latest rotation is the one that counts. */
static void begin_snapshot(snapshot_sink_t *base, const label_t *label)
{
    stream_sink_t *sink = (stream_sink_t *)base;
    stream_t *stream = sink->stream;
    sink->label = *label;
    sink->from_sequence = stream->rotated_from;
    sink->bytes = 0;
    held_maps_drop(&stream->maps, label->tick, 0);
    is_done(stream, held_maps_send(&stream->maps, &stream->chain, sink->from_sequence));
}

static void add_to_snapshot(snapshot_sink_t *base, envelope_t *chunk)
{
    stream_sink_t *sink = (stream_sink_t *)base;
    sink->bytes += chunk->payload_bytes;
    is_done(sink->stream, chain_put(&sink->stream->chain, chain_part(chunk->kind), envelope_payload(chunk)));
}

/* The snapshot before stays, with its journal, for standbys and backups that are still reading it. */
static uint64_t end_snapshot(snapshot_sink_t *base, envelope_t *seal, tick_t older)
{
    (void)older;
    stream_sink_t *sink = (stream_sink_t *)base;
    stream_t *stream = sink->stream;
    Agro__Store__Part part = chain_part(CHUNK_SEAL);
    part.tick = sink->label.tick;
    part.origin = sink->label.origin;
    part.from_sequence = sink->from_sequence;
    part.snapshot_bytes = sink->bytes;
    if (!is_done(stream, chain_put(&stream->chain, part, envelope_payload(seal))))
        return 0;
    if (part.tick)
        log_info("wrote the snapshot before tick %" PRIu32 " to %s: %" PRIu64 " bytes", part.tick, stream->medium.name,
                 sink->bytes);
    stream_prune(&stream->link, stream->kept_from);
    stream->kept_from = sink->from_sequence;
    return sink->bytes;
}

static void drop_snapshot(snapshot_sink_t *base)
{
    (void)base;
}

void leading_prepare(stream_t *stream)
{
    stream->sink = (stream_sink_t){{begin_snapshot, add_to_snapshot, end_snapshot, drop_snapshot}, .stream = stream};
    stream->medium.sink = &stream->sink.sink;
}

/* ---- Starting and stopping ---- */

/* A new world starts with a snapshot of no entities. */
static bool begin_world(stream_t *stream, const head_t *head)
{
    snapshot_sink_t *sink = stream->medium.sink;
    envelope_t envelope = {0};
    stream->medium.origin = head->world_id;
    leading_rotate(&stream->medium, 0);
    sink->begin(sink, &(label_t){FORMAT_SNAPSHOT, 0, head->world_id});
    head_pack(head, &envelope);
    sink->add(sink, &envelope);
    seal_pack(0, &envelope);
    bool is_written = sink->end(sink, &envelope, 0) > 0;
    envelope_free(&envelope);
    stream->medium.snapshot_bytes = 0;
    return is_written;
}

bool leading_start_writing(medium_t *medium, const head_t *head, uint64_t world_id)
{
    (void)world_id;
    stream_t *stream = (stream_t *)medium;
    stream->is_writing = true;
    return (head ? begin_world(stream, head) : is_done(stream, held_maps_send(&stream->maps, &stream->chain, 1))) &&
           leading_keep_lead(medium);
}

static bool offer_lead(stream_t *stream, uint64_t successor)
{
    Agro__Store__Part offer = chain_part(CHUNK_OFFER);
    offer.successor = successor;
    stream->medium.sure_until_ns = 0;
    if (!is_done(stream, chain_put(&stream->chain, offer, (frame_t){0})))
        return false;
    pulses_set_role(stream->pulses, ROLE_GONE);
    return true;
}

bool leading_finish(medium_t *medium)
{
    return offer_lead((stream_t *)medium, 0);
}

/* If no pulse says that the offer was taken, a beat settles it: either that or the standby's claim is stored. */
handed_t leading_hand_over(medium_t *medium, const standby_t *successor)
{
    stream_t *stream = (stream_t *)medium;
    if (!offer_lead(stream, successor->id))
        return LEAD_FAULT;
    for (int64_t end_ns = clock_now_ns() + OFFER_NS; clock_now_ns() < end_ns; waits_sleep(stream->link.waits, MS_NS))
        if (pulses_hear(stream->pulses).leader_id == successor->id)
            return LEAD_PASSED;
    put_t put = chain_put(&stream->chain, chain_part(CHUNK_BEAT), (frame_t){0});
    if (put != PUT_DONE)
        return put == PUT_FENCED ? LEAD_PASSED : LEAD_FAULT;
    pulses_set_role(stream->pulses, ROLE_LEADER);
    return leading_keep_lead(medium) ? LEAD_KEPT : LEAD_FAULT;
}
