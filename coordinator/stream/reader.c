#include "coordinator/stream/reader.h"

#include "common/base/log.h"
#include "coordinator/stream/chain.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum { PARTIALS_MAX = 16 };

static void forget_chunk(reader_t *reader)
{
    if (reader->part)
        agro__store__part__free_unpacked(reader->part, NULL);
    free(reader->whole);
    reader->part = NULL;
    reader->whole = NULL;
}

static void forget_partials(reader_t *reader)
{
    for (size_t i = 0; i < reader->partials.count; i++)
        VEC_FREE(&reader->partials.at[i].bytes);
    VEC_FREE(&reader->partials);
}

void reader_close(reader_t *reader)
{
    forget_chunk(reader);
    forget_partials(reader);
}

Agro__Store__Part *reader_unpack(const link_t *link, natsMsg *message)
{
    uint64_t sequence = natsMsg_GetSequence(message);
    Agro__Store__Part *part = agro__store__part__unpack(NULL, (size_t)natsMsg_GetDataLength(message),
                                                        (const uint8_t *)natsMsg_GetData(message));
    natsMsg_Destroy(message);
    if (part && part->version == STREAM_VERSION && part->chunk_bytes <= CHUNK_BYTES_MAX &&
        part->offset <= part->chunk_bytes && part->bytes.len <= part->chunk_bytes - part->offset)
        return part;
    log_error("message %" PRIu64 " in the stream of %s %s", sequence, link->address.name,
              part && part->version > STREAM_VERSION ? "was written by a later release of agro" : "is not agro's");
    if (part)
        agro__store__part__free_unpacked(part, NULL);
    return NULL;
}

static partial_t *partial_of(reader_t *reader, const Agro__Store__Part *part)
{
    for (size_t i = 0; i < reader->partials.count; i++)
        if (reader->partials.at[i].serial == part->serial)
            return &reader->partials.at[i];
    if (part->offset > 0 || reader->partials.count == PARTIALS_MAX)
        return NULL;
    partial_t *partial = VEC_ADD(&reader->partials);
    *partial = (partial_t){.serial = part->serial};
    return partial;
}

/* True if the part completes a chunk. One with a part missing fails its checksum. */
static bool assemble(reader_t *reader, chunk_t *chunk)
{
    const Agro__Store__Part *part = reader->part;
    *chunk = (chunk_t){part->kind, {part->bytes.data, part->bytes.len}};
    if (chunk->kind == CHUNK_CLAIM)
        forget_partials(reader);
    if (part->bytes.len == part->chunk_bytes)
        return true;
    partial_t *partial = partial_of(reader, part);
    if (!partial || !part->bytes.len)
        return false;
    VEC_RESERVE(&partial->bytes, partial->bytes.count + part->bytes.len);
    memcpy(partial->bytes.at + partial->bytes.count, part->bytes.data, part->bytes.len);
    partial->bytes.count += part->bytes.len;
    if (part->offset + part->bytes.len < part->chunk_bytes)
        return false;
    reader->whole = partial->bytes.at;
    chunk->payload = (frame_t){partial->bytes.at, partial->bytes.count};
    *partial = reader->partials.at[--reader->partials.count];
    return true;
}

found_t reader_next(reader_t *reader, chunk_t *chunk)
{
    do {
        natsMsg *message = NULL;
        forget_chunk(reader);
        found_t found = reader->next > reader->last ? FOUND_END : link_get(reader->link, reader->next, &message);
        if (found == FOUND_END)
            reader->last = reader->next - 1;
        if (found != FOUND_ENTRY)
            return found;
        reader->part = reader_unpack(reader->link, message);
        if (!reader->part)
            return FOUND_FAULT;
        reader->next++;
    } while (!assemble(reader, chunk));
    if (chunk->kind == CHUNK_SEED || XXH3_64bits(chunk->payload.at, chunk->payload.bytes) == reader->part->checksum)
        return FOUND_ENTRY;
    log_error("message %" PRIu64 " in the stream of %s is damaged", reader->next - 1, reader->link->address.name);
    return FOUND_FAULT;
}
