#include "coordinator/data/chunk_file.h"

#include "coordinator/store/folder.h"

#include <errno.h>
#include <unistd.h>

chunk_file_t chunk_file_begin(int fd, label_t label)
{
    chunk_file_t file = {.fd = fd, .error = fd < 0 ? errno : 0};
    uint8_t packed[LABEL_BYTES];
    file.end = label_write(&label, packed);
    if (!file.error)
        file.error = file_write(fd, (frame_t){packed, LABEL_BYTES}, 0);
    return file;
}

static void write_envelope(chunk_file_t *file)
{
    size_t offset = file->end.offset;
    frame_t chunk = envelope_seal(&file->envelope, &file->end);
    if (!file->error)
        file->error = file_write(file->fd, chunk, offset);
    if (!file->error)
        file_flush_some(file->fd, &file->flushed_bytes, file->end.offset);
}

void chunk_file_add(chunk_file_t *file, uint32_t kind, frame_t payload)
{
    envelope_bytes(&file->envelope, kind, payload);
    write_envelope(file);
}

void chunk_file_add_snapshot(chunk_file_t *file, const parsed_snapshot_t *snapshot)
{
    chunk_file_add(file, CHUNK_HEAD, snapshot->packed_head);
    for (size_t i = 0; i < snapshot->frames.count; i++)
        chunk_file_add(file, CHUNK_ENTITIES, snapshot->frames.at[i]);
    seal_pack(snapshot->state_hash, &file->envelope);
    write_envelope(file);
}

int chunk_file_end(chunk_file_t *file)
{
    if (!file->error && fdatasync(file->fd) != 0)
        file->error = errno;
    if (file->fd >= 0)
        close(file->fd);
    envelope_free(&file->envelope);
    return file->error;
}
