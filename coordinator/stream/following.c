#include "coordinator/stream/following.h"

#include "common/base/log.h"
#include "common/ground/map_file.h"

#include <inttypes.h>
#include <string.h>

/* The leader may prune a snapshot while it is read, but only by writing two more. */
enum { START_TRIES = 5 };

static void add_copy(copied_chunks_t *chunks, const chunk_t *chunk)
{
    uint8_t *bytes = must_calloc(chunk->payload.bytes + 1, 1);
    if (chunk->payload.bytes)
        memcpy(bytes, chunk->payload.at, chunk->payload.bytes);
    *VEC_ADD(chunks) = (chunk_t){chunk->kind, {bytes, chunk->payload.bytes}};
}

static void free_copies(copied_chunks_t *chunks)
{
    for (size_t i = 0; i < chunks->count; i++)
        free((void *)chunks->at[i].payload.at);
    VEC_FREE(chunks);
}

static void drop_start(stream_t *stream)
{
    parsed_snapshot_free(&stream->start);
    free_copies(&stream->start_chunks);
}

void following_end(stream_t *stream)
{
    drop_start(stream);
    free_copies(&stream->early);
    stream->early_read = 0;
    reader_close(&stream->reader);
}

/* Takes note of what the stream holds beside the journal. True for an entry of that. */
static bool note_chunk(stream_t *stream, const chunk_t *chunk)
{
    const Agro__Store__Part *part = stream->reader.part;
    uint64_t sequence = stream->reader.next - 1;
    if (chunk->kind != CHUNK_SEED || sequence == 1)
        stream->is_offered = chunk->kind == CHUNK_SEED ||
                             (chunk->kind == CHUNK_OFFER && (!part->successor || part->successor == stream->self.id));
    switch (chunk->kind) {
    case CHUNK_MAP:
        if (chunk->payload.bytes)
            held_maps_add(&stream->maps, (held_map_t){map_file_checksum(chunk->payload.at, chunk->payload.bytes),
                                                      chunk->payload, 0, part->from_sequence});
        return false;
    case CHUNK_SEAL:
        held_maps_drop(&stream->maps, 0, part->from_sequence);
        stream->kept_from = part->from_sequence;
        stream->medium.snapshot_tick = part->tick;
        stream->medium.snapshot_bytes = part->snapshot_bytes;
        stream->medium.journal_bytes = 0;
        return false;
    case CHUNK_HEAD:
    case CHUNK_ENTITIES:
    case CHUNK_SEED:
    case CHUNK_CLAIM:
    case CHUNK_BEAT:
    case CHUNK_OFFER:
        return false;
    default:
        stream->medium.journal_bytes += chunk->payload.bytes;
        return true;
    }
}

/* ---- The start ---- */

static found_t collect_start(stream_t *stream, uint64_t seal_sequence)
{
    while (stream->reader.next <= seal_sequence) {
        chunk_t chunk;
        found_t found = reader_next(&stream->reader, &chunk);
        if (found != FOUND_ENTRY)
            return found == FOUND_END ? FOUND_HOLE : found;
        if (chunk.kind == CHUNK_HEAD) /* any before it was given up */
            free_copies(&stream->start_chunks);
        if (chunk.kind == CHUNK_HEAD || chunk.kind == CHUNK_ENTITIES || chunk.kind == CHUNK_SEAL)
            add_copy(&stream->start_chunks, &chunk);
        if (note_chunk(stream, &chunk))
            add_copy(&stream->early, &chunk);
    }
    for (size_t i = 0; i < stream->start_chunks.count; i++) {
        if (!parse_snapshot_chunk(&stream->start, &stream->start_chunks.at[i])) {
            log_error("the snapshot that ends at message %" PRIu64 " in the stream of %s is not valid", seal_sequence,
                      stream->medium.name);
            return FOUND_FAULT;
        }
    }
    return FOUND_ENTRY;
}

/* A stream with no seal holds no world, whatever else is in it. Its last message may be an offer. */
static found_t load_start(stream_t *stream)
{
    extent_t extent;
    natsMsg *message = NULL;
    if (!link_extent(&stream->link, &extent))
        return FOUND_FAULT;
    found_t found = link_get_seal(&stream->link, &message);
    stream->reader = (reader_t){&stream->link, extent.first > extent.last ? extent.last + 1 : MAX(extent.last, 1),
                                extent.last, .partials = {0}};
    if (found != FOUND_ENTRY)
        return found;
    uint64_t sequence = natsMsg_GetSequence(message);
    Agro__Store__Part *seal = reader_unpack(&stream->link, message);
    if (!seal)
        return FOUND_FAULT;
    stream->start = (parsed_snapshot_t){.label = {FORMAT_SNAPSHOT, seal->tick, seal->origin}};
    stream->reader.next = MAX(MIN(seal->from_sequence, sequence), 1);
    stream->reader.last = MAX(extent.last, sequence);
    agro__store__part__free_unpacked(seal, NULL);
    return collect_start(stream, sequence);
}

bool following_begin(stream_t *stream)
{
    found_t found = load_start(stream);
    for (int tries = 1; found == FOUND_HOLE && tries < START_TRIES; tries++) {
        following_end(stream);
        found = load_start(stream);
    }
    if (found == FOUND_HOLE)
        log_error("the stream of %s lacks message %" PRIu64 ", which its newest snapshot needs", stream->medium.name,
                  stream->reader.next);
    stream->medium.start = &stream->start;
    stream->medium.world_id = stream->start.head.world_id;
    stream->medium.origin = stream->start.label.origin;
    return found == FOUND_ENTRY || found == FOUND_END;
}

/* ---- The journal ---- */

static found_t read_known(stream_t *stream, chunk_t *entry)
{
    for (;;) {
        found_t found = reader_next(&stream->reader, entry);
        if (found != FOUND_ENTRY)
            return found;
        /* A world has begun, or one that had run no tick has begun again. */
        const Agro__Store__Part *part = stream->reader.part;
        if (entry->kind == CHUNK_SEAL && (part->tick == 0 || part->origin != stream->medium.origin))
            return FOUND_HOLE;
        if (note_chunk(stream, entry) && stream->medium.world_id)
            return FOUND_ENTRY;
    }
}

/* At the end of what is known. FOUND_ENTRY says that there is more to read. */
static found_t try_for_lead(stream_t *stream)
{
    reader_t *reader = &stream->reader;
    if (reader->last == 0) {
        reader->last = 1;
        return chain_seed(&stream->link) ? FOUND_ENTRY : FOUND_FAULT;
    }
    extent_t extent = {.last = reader->last};
    if (!stream->is_offered && !link_extent(&stream->link, &extent))
        return FOUND_FAULT;
    if (extent.last + 1 < reader->next)
        return FOUND_HOLE;
    /* The servers may have taken long to answer, and the leader be back. */
    if (extent.last <= reader->last && !stream->is_offered && pulses_silence_ns(stream->pulses) < SILENCE_NS)
        return FOUND_END;
    put_t put = extent.last > reader->last ? PUT_FENCED : chain_claim(&stream->chain, reader->last);
    if (put == PUT_DONE) {
        pulses_set_role(stream->pulses, ROLE_LEADER);
        following_end(stream);
        return FOUND_LEAD;
    }
    stream->is_offered = false;
    reader->last = MAX(extent.last, reader->last + 1);
    pulses_end_silence(stream->pulses);
    return put == PUT_FENCED ? FOUND_ENTRY : FOUND_FAULT;
}

/* False if this cluster was not to follow a leader. */
static bool listen_to_others(stream_t *stream)
{
    heard_t heard = pulses_hear(stream->pulses);
    /* Whatever role the pulse had, the writer of a new message may be serving clients on the strength of it. */
    if (heard.sequence > stream->reader.last)
        pulses_end_silence(stream->pulses);
    stream->reader.last = MAX(stream->reader.last, heard.sequence);
    link_note_stored(&stream->link, heard.sequence);
    stream->medium.has_met_leader |= heard.leader_id != 0;
    if (!heard.leader_id || stream->use == USE_STAND_BY)
        return true;
    log_error("another cluster (%s) leads %s; to follow it, give --standby", heard.leader_name, stream->medium.name);
    return false;
}

found_t following_read(medium_t *medium, chunk_t *entry)
{
    stream_t *stream = (stream_t *)medium;
    drop_start(stream);
    if (stream->early_read < stream->early.count) {
        *entry = stream->early.at[stream->early_read++];
        return FOUND_ENTRY;
    }
    free_copies(&stream->early);
    for (;;) {
        if (stream->pulses && !listen_to_others(stream))
            return FOUND_FAULT;
        found_t found = read_known(stream, entry);
        if (found != FOUND_END || !stream->pulses)
            return found;
        if (stream->reader.last && !stream->is_offered && pulses_silence_ns(stream->pulses) < SILENCE_NS)
            return FOUND_END;
        found = try_for_lead(stream);
        if (found != FOUND_ENTRY)
            return found;
    }
}
