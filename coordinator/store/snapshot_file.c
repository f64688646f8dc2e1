#include "coordinator/store/snapshot_file.h"

#include "common/base/crash.h"
#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static void drop(snapshot_sink_t *sink)
{
    snapshot_file_t *file = (snapshot_file_t *)sink;
    if (file->fd < 0)
        return;
    close(file->fd);
    file->fd = -1;
    unlinkat(file->folder->fd, UNFINISHED_SNAPSHOT, 0);
}

static void write_bytes(snapshot_file_t *file, frame_t bytes)
{
    if (!file->error)
        file->error = file_write(file->fd, bytes, file->end.offset - bytes.bytes);
    if (file->error)
        drop(&file->sink); /* at once, for the journal needs the room more */
    else
        file_flush_some(file->fd, &file->flushed_bytes, file->end.offset);
}

static void begin(snapshot_sink_t *sink, const label_t *label)
{
    snapshot_file_t *file = (snapshot_file_t *)sink;
    drop(sink);
    file->fd = folder_create(file->folder, UNFINISHED_SNAPSHOT);
    file->error = file->fd < 0 ? errno : 0;
    file->tick = label->tick;
    file->flushed_bytes = 0;
    CRASH_POINT("snapshot_created");
    uint8_t packed[LABEL_BYTES];
    file->end = label_write(label, packed);
    write_bytes(file, (frame_t){packed, LABEL_BYTES});
}

static void add(snapshot_sink_t *sink, envelope_t *chunk)
{
    snapshot_file_t *file = (snapshot_file_t *)sink;
    write_bytes(file, envelope_seal(chunk, &file->end));
    CRASH_POINT("snapshot_mid_write");
}

static bool give_name(snapshot_file_t *file)
{
    file_name_t name = file_name(FILE_SNAPSHOT, file->tick);
    CRASH_POINT("snapshot_before_sync");
    if (!file->error && fdatasync(file->fd) != 0)
        file->error = errno;
    file_release_cache(file->fd);
    if (!file->error && !journal_sync(file->journal))
        return false;
    CRASH_POINT("snapshot_before_rename");
    if (!file->error)
        file->error = folder_rename(file->folder, UNFINISHED_SNAPSHOT, name.text);
    if (file->error) {
        folder_log_write_error(file->folder, name.text, file->error, file->end.offset,
                               "this snapshot is left out, and the journal still holds everything");
        return false;
    }
    CRASH_POINT("snapshot_after_rename");
    log_info("wrote %s/%s: %zu bytes", file->folder->path, name.text, file->end.offset);
    return true;
}

static uint64_t end(snapshot_sink_t *sink, envelope_t *seal, tick_t older)
{
    snapshot_file_t *file = (snapshot_file_t *)sink;
    add(sink, seal);
    bool is_named = give_name(file);
    drop(sink);
    if (!is_named)
        return 0;
    folder_prune(file->folder, older, file->tick);
    if (file->maps)
        map_copies_prune(file->maps, older);
    return file->end.offset;
}

snapshot_sink_t *snapshot_file_open(snapshot_file_t *file, const folder_t *folder, journal_t *journal,
                                    map_copies_t *maps)
{
    *file = (snapshot_file_t){{begin, add, end, drop}, folder, journal, maps, .fd = -1};
    return &file->sink;
}
