#include "coordinator/data/backup_file.h"

#include "common/base/log.h"
#include "common/ground/map_file.h"
#include "coordinator/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool backup_settings_of(const chunk_t *entry, settings_t **settings)
{
    *settings = NULL;
    if (entry->kind == CHUNK_SETTINGS && entry->payload.bytes)
        return (*settings = settings_unpack(entry->payload.at, entry->payload.bytes)) != NULL;
    if (entry->kind == CHUNK_RUN)
        return run_unpack(entry->payload, &(run_t){0});
    if (entry->kind != CHUNK_TICK)
        return entry->kind == CHUNK_SETTINGS || entry->kind == CHUNK_SPAWNS;
    unpacked_tick_t tick = {0};
    bool is_valid = tick_unpack(entry->payload, &tick);
    if (is_valid) {
        *settings = tick.settings;
        tick.settings = NULL;
    }
    tick_free(&tick);
    return is_valid;
}

static bool has_maps(const backup_t *backup, const settings_t *settings)
{
    for (uint32_t i = 0; settings && i < settings->map_count; i++)
        if (!map_files_find(backup->maps.at, backup->maps.count, settings_maps(settings)[i].checksum))
            return false;
    return true;
}

static bool take_map(backup_t *backup, frame_t file)
{
    char why[GROUND_WHY_BYTES];
    shapes_t shapes;
    if (!map_file_unpack(file.at, file.bytes, &shapes, why))
        return false;
    shapes_free(&shapes);
    *VEC_ADD(&backup->maps) = (map_file_t){map_file_checksum(file.at, file.bytes), (uint8_t *)file.at, file.bytes};
    return true;
}

static bool take_entry(backup_t *backup, const chunk_t *entry)
{
    settings_t *settings = NULL;
    bool is_valid = backup_settings_of(entry, &settings) && has_maps(backup, settings) &&
                    (entry->kind != CHUNK_TICK || backup->next_tick++ < TICK_LIMIT);
    free(settings);
    *VEC_ADD(&backup->entries) = *entry;
    return is_valid;
}

/* Leaves the place at the first chunk that is not good. A map stands before whatever names it. */
static bool take_chunks(backup_t *backup, file_place_t *good)
{
    bool is_sealed = false;
    file_place_t place = *good;
    for (chunk_t chunk; chunk_next(backup->bytes, &place, &chunk); *good = place) {
        if (chunk.kind == CHUNK_END)
            return is_sealed && place.offset == backup->bytes.bytes;
        bool is_good = chunk.kind == CHUNK_MAP ? take_map(backup, chunk.payload)
                       : is_sealed             ? take_entry(backup, &chunk)
                                               : parse_snapshot_chunk(&backup->start, &chunk);
        if (!is_good || (chunk.kind == CHUNK_HEAD && !has_maps(backup, backup->start.head.settings)))
            return false;
        is_sealed |= chunk.kind == CHUNK_SEAL;
    }
    return false;
}

/* Returns 0 or an errno. */
static int map_path(const char *path, frame_t *bytes)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    file_t file = {.error = fd < 0 ? errno : file_map_open(fd, bytes)};
    if (fd >= 0)
        close(fd);
    file.bytes = *bytes;
    return file_fetch(&file);
}

bool backup_open(backup_t *backup, const char *path, const char *name)
{
    *backup = (backup_t){0};
    int error = map_path(path, &backup->bytes);
    if (error) {
        log_error("cannot read the backup %s: %s", name, error == EINVAL ? "it is not a plain file" : strerror(error));
        return false;
    }
    file_place_t place = {0};
    read_verdict_t verdict = label_read(backup->bytes, FORMAT_BACKUP, &backup->start.label, &place);
    backup->next_tick = backup->start.label.tick;
    if (verdict == READ_TOO_NEW)
        log_error("%s was written by a later release of agro; this one reads format %d", name, FORMAT_VERSION);
    else if (verdict != READ_GOOD)
        log_error("%s does not start as a file from `agro backup` does", name);
    else if (take_chunks(backup, &place))
        return true;
    else
        log_error("the backup %s is damaged or cut short at byte %zu", name, place.offset);
    return false;
}

void backup_close(backup_t *backup)
{
    parsed_snapshot_free(&backup->start);
    VEC_FREE(&backup->entries);
    VEC_FREE(&backup->maps);
    file_unmap(&(file_t){.bytes = backup->bytes});
}

bool backup_has_label(const char *path)
{
    uint8_t bytes[LABEL_BYTES];
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, bytes, sizeof bytes);
    if (fd >= 0)
        close(fd);
    read_verdict_t verdict =
        label_read((frame_t){bytes, (size_t)MAX(got, 0)}, FORMAT_BACKUP, &(label_t){0}, &(file_place_t){0});
    return verdict == READ_GOOD || verdict == READ_TOO_NEW;
}
