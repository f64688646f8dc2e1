#include "client/lib/scratch.h"

#include "common/base/units.h"

#include <stdalign.h>
#include <stdlib.h>

/* A reply of the emptiest real entities grows about 40 times when unpacked and converted. */
enum { CHUNK_BYTES_MIN = 64 << 10, CHUNK_BYTES_KEPT = 64 << 20, GROWTH_MAX = 256 };

struct scratch_chunk {
    struct scratch_chunk *older;
    size_t used, room;
    alignas(max_align_t) unsigned char bytes[];
};

void *lib_scratch_take(lib_scratch_t *scratch, size_t bytes)
{
    if (bytes > scratch->allowance)
        return NULL;
    scratch->allowance -= bytes;
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct scratch_chunk *chunk = scratch->chunks;
    if (!chunk || bytes > chunk->room - chunk->used) {
        size_t room = MAX(bytes, chunk ? chunk->room * 2 : CHUNK_BYTES_MIN);
        chunk = malloc(sizeof *chunk + room);
        if (!chunk)
            return NULL;
        *chunk = (struct scratch_chunk){.older = scratch->chunks, .room = room};
        scratch->chunks = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

static void *take(void *scratch, size_t bytes)
{
    return lib_scratch_take(scratch, bytes);
}

static void keep(void *scratch, void *piece)
{
    (void)scratch;
    (void)piece;
}

void *lib_scratch_unpack(lib_scratch_t *scratch, const ProtobufCMessageDescriptor *type, const void *packed,
                         size_t bytes)
{
    ProtobufCAllocator allocator = {take, keep, scratch};
    scratch->allowance += CHUNK_BYTES_MIN + bytes * GROWTH_MAX;
    return protobuf_c_message_unpack(type, &allocator, bytes, packed);
}

static void free_from(struct scratch_chunk **link)
{
    while (*link) {
        struct scratch_chunk *chunk = *link;
        *link = chunk->older;
        free(chunk);
    }
}

void lib_scratch_reset(lib_scratch_t *scratch)
{
    scratch->allowance = 0;
    if (!scratch->chunks)
        return;
    scratch->chunks->used = 0;
    free_from(scratch->chunks->room > CHUNK_BYTES_KEPT ? &scratch->chunks : &scratch->chunks->older);
}

void lib_scratch_free(lib_scratch_t *scratch)
{
    free_from(&scratch->chunks);
}
