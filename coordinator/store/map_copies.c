#include "coordinator/store/map_copies.h"

#include "common/base/crash.h"
#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void map_copies_open(map_copies_t *copies, const folder_t *folder)
{
    *copies = (map_copies_t){.folder = folder};
    pthread_mutex_init(&copies->lock, NULL);
}

void map_copies_close(map_copies_t *copies)
{
    pthread_mutex_destroy(&copies->lock);
    VEC_FREE(&copies->needed);
}

static needed_map_t *find(const map_copies_t *copies, uint64_t checksum)
{
    for (size_t i = 0; i < copies->needed.count; i++) {
        if (copies->needed.at[i].checksum == checksum)
            return &copies->needed.at[i];
    }
    return NULL;
}

static void note(map_copies_t *copies, uint64_t checksum, tick_t tick)
{
    pthread_mutex_lock(&copies->lock);
    needed_map_t *known = find(copies, checksum);
    if (known)
        known->tick = MAX(known->tick, tick);
    else
        *VEC_ADD(&copies->needed) = (needed_map_t){checksum, tick};
    pthread_mutex_unlock(&copies->lock);
}

void map_copies_note(map_copies_t *copies, const settings_t *settings, tick_t tick)
{
    for (uint32_t i = 0; settings && i < settings->map_count; i++)
        note(copies, settings_maps(settings)[i].checksum, tick);
}

bool map_copies_have(map_copies_t *copies, uint64_t checksum, tick_t tick)
{
    note(copies, checksum, tick);
    return faccessat(copies->folder->fd, file_name_of_map(checksum).text, F_OK, 0) == 0;
}

static bool is_good(const folder_t *folder, const char *name, const map_file_t *map)
{
    int fd = openat(folder->fd, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    uint8_t block[1 << 16];
    size_t same = 0;
    ssize_t got = 0;
    while ((got = read(fd, block, sizeof block)) > 0 && (size_t)got <= map->bytes - same &&
           memcmp(block, map->file + same, (size_t)got) == 0)
        same += (size_t)got;
    close(fd);
    bool is_same = got == 0 && same == map->bytes;
    if (!is_same)
        log_warning("%s/%s is damaged; writing it again from the world file's map", folder->path, name);
    return is_same;
}

/* Returns 0 or an errno. */
static int write_anew(const folder_t *folder, const char *name, const map_file_t *map)
{
    int fd = folder_create(folder, UNFINISHED_MAP);
    if (fd < 0)
        return errno;
    CRASH_POINT("map_copy_created");
    int error = file_write(fd, (frame_t){map->file, map->bytes}, 0);
    if (!error && fdatasync(fd) != 0)
        error = errno;
    file_release_cache(fd);
    close(fd);
    CRASH_POINT("map_copy_before_rename");
    if (!error)
        error = folder_rename(folder, UNFINISHED_MAP, name);
    CRASH_POINT("map_copy_after_rename");
    if (error)
        unlinkat(folder->fd, UNFINISHED_MAP, 0);
    return error;
}

int map_copies_write(map_copies_t *copies, const map_file_t *map)
{
    const folder_t *folder = copies->folder;
    file_name_t name = file_name_of_map(map->checksum);
    /* The process that gave a good one its name may have died before it synced that. */
    if (is_good(folder, name.text, map) && fsync(folder->fd) == 0)
        return 0;
    int error = write_anew(folder, name.text, map);
    if (error)
        folder_log_write_error(folder, name.text, error, map->bytes, "the world file cannot be taken up");
    return error;
}

void map_copies_prune(map_copies_t *copies, tick_t oldest)
{
    const folder_t *folder = copies->folder;
    files_t files;
    if (!folder_list(folder, &files))
        return;
    pthread_mutex_lock(&copies->lock);
    size_t kept = 0;
    for (size_t i = 0; i < copies->needed.count; i++) {
        if (copies->needed.at[i].tick >= oldest)
            copies->needed.at[kept++] = copies->needed.at[i];
    }
    copies->needed.count = kept;
    for (size_t i = 0; i < files.count; i++) {
        const file_t *file = &files.at[i];
        if (file->kind != FILE_MAP || find(copies, file->checksum))
            continue;
        CRASH_POINT("map_copy_pruning");
        if (unlinkat(folder->fd, file->name.text, 0) != 0)
            log_warning("cannot remove %s/%s: %s", folder->path, file->name.text, strerror(errno));
    }
    pthread_mutex_unlock(&copies->lock);
    files_free(&files);
}
