#include "coordinator/store/folder.h"

#include "common/base/crash.h"
#include "common/base/log.h"
#include "coordinator/store/page_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCK_TRIES = 20, LOCK_PAUSE_US = 10000, MAP_TRIES = 100, OPENED_FIRST = 8 };

file_name_t file_name(file_kind_t kind, tick_t tick)
{
    static const char *const STEMS[FILE_MAP] = {"snapshot", "journal", "journal", "poisoned"};
    file_name_t name;
    snprintf(name.text, sizeof name.text, "%s-%010" PRIu32 "%s", STEMS[kind], tick,
             kind == FILE_FRESH_JOURNAL ? ".new" : "");
    return name;
}

file_name_t file_name_of_map(uint64_t checksum)
{
    file_name_t name;
    snprintf(name.text, sizeof name.text, "map-%016" PRIx64 ".agromap", checksum);
    return name;
}

bool folder_try_lock(folder_t *folder)
{
    folder->is_locked = flock(folder->fd, LOCK_EX | LOCK_NB) == 0;
    return folder->is_locked;
}

void folder_unlock(folder_t *folder)
{
    flock(folder->fd, LOCK_UN);
    folder->is_locked = false;
}

/* The child of a killed coordinator holds its lock for the moment between fork and exec. */
static bool lock(folder_t *folder)
{
    for (int tries = 1; !folder_try_lock(folder); tries++) {
        if (errno != EWOULDBLOCK) {
            log_error("cannot lock the data folder %s: %s", folder->path, strerror(errno));
            return false;
        }
        if (tries == LOCK_TRIES) {
            log_error("the data folder %s is locked: another cluster is using it", folder->path);
            return false;
        }
        usleep(LOCK_PAUSE_US);
    }
    return true;
}

/* Makes the folder and any missing above it, and syncs each new name. Returns 0 or an errno. */
static int make_folders(char *path)
{
    for (char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        char saved = *end;
        *end = '\0';
        int error = mkdir(path, 0700) == 0 ? 0 : errno;
        int made = error ? -1 : open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        *end = saved;
        if (error && error != EEXIST)
            return error;
        if (made < 0)
            continue;
        int parent = openat(made, "..", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        close(made);
        if (parent >= 0) {
            fsync(parent);
            close(parent);
        }
    }
    return 0;
}

static bool open_path(folder_t *folder, const char *path, bool to_write)
{
    size_t bytes = strlen(path) + 1;
    folder->path = memcpy(must_calloc(bytes, 1), path, bytes);
    int error = to_write && access(path, F_OK) != 0 ? make_folders(folder->path) : 0;
    folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    folder->is_locked = false;
    if (folder->fd < 0)
        log_error("cannot open the data folder %s: %s", path, strerror(error ? error : errno));
    return folder->fd >= 0;
}

bool folder_open(folder_t *folder, const char *path, bool to_write)
{
    return open_path(folder, path, to_write) && (!to_write || lock(folder));
}

bool folder_make(folder_t *folder, const char *path)
{
    return open_path(folder, path, true);
}

void folder_close(folder_t *folder)
{
    if (folder->fd >= 0)
        close(folder->fd);
    free(folder->path);
    *folder = (folder_t){.fd = -1};
}

static void add_if_ours(files_t *files, const char *name)
{
    const char *dash = strchr(name, '-');
    tick_t tick = dash ? (tick_t)strtoull(dash + 1, NULL, 10) : 0;
    for (file_kind_t kind = 0; kind < FILE_MAP; kind++) {
        file_t file = {.kind = kind, .tick = tick, .name = file_name(kind, tick)};
        if (strcmp(name, file.name.text) == 0)
            *VEC_ADD(files) = file;
    }
    uint64_t checksum = dash ? strtoull(dash + 1, NULL, 16) : 0;
    file_t map = {.kind = FILE_MAP, .checksum = checksum, .name = file_name_of_map(checksum)};
    if (strcmp(name, map.name.text) == 0)
        *VEC_ADD(files) = map;
}

static int compare_files(const void *left, const void *right)
{
    const file_t *a = left;
    const file_t *b = right;
    return a->tick != b->tick ? (a->tick > b->tick) - (a->tick < b->tick) : (int)a->kind - (int)b->kind;
}

bool folder_list(const folder_t *folder, files_t *files)
{
    *files = (files_t){0};
    struct dirent **entries = NULL;
    int count = scandirat(folder->fd, ".", &entries, NULL, NULL);
    if (count < 0) {
        log_error("cannot list %s: %s", folder->path, strerror(errno));
        return false;
    }
    for (int i = 0; i < count; i++) {
        add_if_ours(files, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    if (files->count)
        qsort(files->at, files->count, sizeof *files->at, compare_files);
    return true;
}

int file_map_open(int fd, frame_t *bytes)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if (status.st_size == 0)
        return 0;
    void *at = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (at == MAP_FAILED)
        return errno;
    *bytes = (frame_t){at, (size_t)status.st_size};
    return 0;
}

/* Returns 0 or an errno. */
static int check_against_disk(const folder_t *folder, const file_t *file, int fd)
{
    cache_check_t check = page_cache_check(fd, file->bytes, folder->is_locked);
    const char *outcome = !folder->is_locked ? "start its cluster, which writes it again"
                          : check.error      ? "it cannot be written again"
                                             : "it has been written again";
    if (check.lost_bytes)
        log_warning("part of %s/%s never reached the disk, and was only in the page cache; %s", folder->path,
                    file->name.text, outcome);
    return check.error;
}

static int open_to_map(const folder_t *folder, const file_t *file)
{
    return openat(folder->fd, file->name.text, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

/* Takes what open_to_map gave, and its errno. */
static void map_and_close(const folder_t *folder, file_t *file, int fd)
{
    file->error = fd < 0 ? errno : file_map_open(fd, &file->bytes);
    if (file->bytes.at && file->kind != FILE_POISONED)
        file->error = check_against_disk(folder, file, fd);
    if (fd >= 0)
        close(fd);
}

void file_map(const folder_t *folder, file_t *file)
{
    map_and_close(folder, file, open_to_map(folder, file));
}

void file_unmap(file_t *file)
{
    if (file->bytes.at)
        munmap((void *)file->bytes.at, file->bytes.bytes);
    file->bytes = (frame_t){0};
}

/* A link that leads nowhere has not. */
static bool has_gone(const folder_t *folder, const file_t *file)
{
    struct stat status;
    return file->error == ENOENT && fstatat(folder->fd, file->name.text, &status, AT_SYMLINK_NOFOLLOW) != 0;
}

/* Returns false if a file has gone since it was listed. Checking one against the disk is slow, so the newest, which a
 * running cluster renames and prunes, are all opened first. */
static bool map_listed(const folder_t *folder, files_t *files)
{
    int fds[OPENED_FIRST];
    size_t older = files->count - MIN(files->count, (size_t)OPENED_FIRST);
    for (size_t i = older; i < files->count; i++)
        fds[i - older] = open_to_map(folder, &files->at[i]);
    bool all_there = true;
    for (size_t i = files->count; i-- > 0;) {
        file_t *file = &files->at[i];
        int fd = i >= older ? fds[i - older] : -1;
        map_and_close(folder, file, fd >= 0 ? fd : open_to_map(folder, file));
        all_there &= !has_gone(folder, file);
    }
    return all_there;
}

bool folder_map(const folder_t *folder, files_t *files)
{
    for (int tries = 1; folder_list(folder, files); tries++) {
        if (map_listed(folder, files) || tries == MAP_TRIES)
            return true;
        files_free(files);
    }
    return false;
}

void files_free(files_t *files)
{
    for (size_t i = 0; i < files->count; i++)
        file_unmap(&files->at[i]);
    VEC_FREE(files);
}

int file_fetch(const file_t *file)
{
    if (file->error || !file->bytes.at)
        return file->error;
    /* Kernels before 5.14 answer EINVAL, and read the file as it is used. */
    bool failed = madvise((void *)file->bytes.at, file->bytes.bytes, MADV_POPULATE_READ) != 0 && errno == EFAULT;
    return failed ? EIO : 0;
}

/* Oldest first, so that whatever an interruption leaves is still an unbroken timeline. */
void folder_prune(const folder_t *folder, tick_t older, tick_t newer)
{
    files_t files;
    if (!folder_list(folder, &files))
        return;
    for (size_t i = 0; i < files.count; i++) {
        const file_t *file = &files.at[i];
        bool spare = file->kind == FILE_SNAPSHOT ? file->tick != older && file->tick != newer
                                                 : file->kind == FILE_JOURNAL && file->tick < older;
        if (!spare)
            continue;
        if (unlinkat(folder->fd, file->name.text, 0) != 0)
            log_warning("cannot remove %s/%s: %s", folder->path, file->name.text, strerror(errno));
        CRASH_POINT("snapshot_pruning");
    }
    files_free(&files);
}

void folder_drop_unfinished(const folder_t *folder)
{
    unlinkat(folder->fd, UNFINISHED_SNAPSHOT, 0);
    unlinkat(folder->fd, UNFINISHED_MAP, 0);
}

int folder_settle_journal(const folder_t *folder, const file_t *file, size_t end)
{
    int fd = openat(folder->fd, file->name.text, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return errno;
    int error = (!end || ftruncate(fd, (off_t)end) == 0) && fdatasync(fd) == 0 ? 0 : errno;
    close(fd);
    CRASH_POINT("journal_repairing");
    if (error || file->kind == FILE_JOURNAL)
        return error;
    return folder_rename(folder, file->name.text, file_name(FILE_JOURNAL, file->tick).text);
}

int folder_create(const folder_t *folder, const char *name)
{
    return openat(folder->fd, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

int folder_set_flag(const folder_t *folder, const char *name)
{
    int fd = folder_create(folder, name);
    if (fd < 0)
        return errno;
    close(fd);
    return fsync(folder->fd) == 0 ? 0 : errno;
}

int folder_rename(const folder_t *folder, const char *from, const char *to)
{
    return renameat(folder->fd, from, folder->fd, to) == 0 && fsync(folder->fd) == 0 ? 0 : errno;
}

/* For a longer write the page cache takes larger blocks of fresh memory, which can cost ten times as much per byte. */
enum { WRITE_BYTES_MAX = 256 << 10, CACHED_END_BYTES = 4 * WRITE_BYTES_MAX, FLUSH_EVERY_BYTES = 8 << 20 };

int file_write(int fd, frame_t bytes, size_t offset)
{
    for (size_t done = 0; done < bytes.bytes;) {
        ssize_t wrote = pwrite(fd, bytes.at + done, MIN(bytes.bytes - done, WRITE_BYTES_MAX), (off_t)(offset + done));
        if (wrote < 0 && errno != EINTR)
            return errno;
        done += (size_t)MAX(wrote, 0);
    }
    return 0;
}

/* The end stays, or the next write would wait for the disk to give its last page back. */
void file_release_cache(int fd)
{
    struct stat status;
    if (fd >= 0 && fstat(fd, &status) == 0 && status.st_size > CACHED_END_BYTES)
        posix_fadvise(fd, 0, status.st_size - CACHED_END_BYTES, POSIX_FADV_DONTNEED);
}

void file_flush_some(int fd, size_t *flushed_bytes, size_t written_bytes)
{
    if (written_bytes - *flushed_bytes < FLUSH_EVERY_BYTES)
        return;
    sync_file_range(fd, (off_t)*flushed_bytes, 0, SYNC_FILE_RANGE_WRITE);
    file_release_cache(fd);
    *flushed_bytes = written_bytes;
}

void folder_log_write_error(const folder_t *folder, const char *name, int error, uint64_t needed_bytes,
                            const char *effect)
{
    if (error == EFBIG)
        log_error("%s/%s needs %" PRIu64 " bytes, but `ulimit -f` or the file system allows no file so large; %s",
                  folder->path, name, needed_bytes, effect);
    else if (error == ENOSPC || error == EDQUOT)
        log_error("the disk is full (%s): %s/%s needs %" PRIu64 " bytes of free space; %s", strerror(error),
                  folder->path, name, needed_bytes, effect);
    else
        log_error("cannot write %s/%s: %s; %s", folder->path, name, strerror(error), effect);
}
