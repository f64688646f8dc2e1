/* The data folder as a set of files: their names, the lock, and the system calls on them. Any thread may use it. */
#ifndef COORDINATOR_STORE_FOLDER_H
#define COORDINATOR_STORE_FOLDER_H

#include "common/base/vec.h"
#include "coordinator/tick/tick.h"

typedef struct {
    int fd; /* -1 when closed */
    char *path;
    bool is_locked;
} folder_t;

/* A fresh journal is one whose predecessor is not yet known to be on the disk in full. */
typedef enum { FILE_SNAPSHOT, FILE_JOURNAL, FILE_FRESH_JOURNAL, FILE_POISONED, FILE_MAP } file_kind_t;

#define UNFINISHED_SNAPSHOT "snapshot.tmp"
#define UNFINISHED_MAP "map.tmp"

/* While a file of this name is there, the world is owed a new id. */
#define NEW_ID_FLAG "new-id"

/* While this one is, the journal may end as after a power cut. */
#define SYNC_FAILED_FLAG "sync-failed"

#define STANDBY_FILE "standby"

typedef struct {
    char text[32];
} file_name_t;

typedef struct {
    file_kind_t kind;
    tick_t tick;       /* 0 for a map */
    uint64_t checksum; /* only of a map */
    file_name_t name;
    frame_t bytes; /* once it is mapped */
    int error;     /* the errno of a failure to map it */
} file_t;

/* By tick, then kind. */
typedef VEC(file_t) files_t;

file_name_t file_name(file_kind_t kind, tick_t tick); /* of any kind but a map */
file_name_t file_name_of_map(uint64_t checksum);

/* With `to_write`, makes the folder if need be and locks it, which changes nothing in it. Logs a failure. */
bool folder_open(folder_t *folder, const char *path, bool to_write);
void folder_close(folder_t *folder);

/* Opens it to write, but without the lock. */
bool folder_make(folder_t *folder, const char *path);
bool folder_try_lock(folder_t *folder);
void folder_unlock(folder_t *folder);

/* Files with other names are left out, and never touched. Both log a failure. Mapped files stay readable whatever a
 * running cluster does to the folder. They show what the disk holds: in a locked folder, whatever a failed sync left
 * only in the page cache is first written again, and in any other such a file has an `error`. */
bool folder_list(const folder_t *folder, files_t *files);
bool folder_map(const folder_t *folder, files_t *files);
void files_free(files_t *files);

/* The same for one file, of which only the kind and the name need be set. */
void file_map(const folder_t *folder, file_t *file);
void file_unmap(file_t *file);

/* Maps any plain file, with no check against the disk. Returns 0 or an errno. */
int file_map_open(int fd, frame_t *bytes);

/* Reads a mapped file in, so that a failing disk gives an errno rather than a SIGBUS. */
int file_fetch(const file_t *file);

/* Removes all that is not needed to start from either of two snapshots. Tick 0 stands for the empty world. */
void folder_prune(const folder_t *folder, tick_t older, tick_t newer);

/* Removes a snapshot or a map's copy that a killed cluster was writing. */
void folder_drop_unfinished(const folder_t *folder);

/* Cuts a journal off at `end` unless that is 0, syncs it, and gives it its final name. Returns 0 or an errno. */
int folder_settle_journal(const folder_t *folder, const file_t *file, size_t end);

/* A descriptor for writing an empty file, or -1 and errno. */
int folder_create(const folder_t *folder, const char *name);

/* These return 0 or an errno. A flag, which is an empty file, and a rename are synced. */
int folder_set_flag(const folder_t *folder, const char *name);
int folder_rename(const folder_t *folder, const char *from, const char *to);
int file_write(int fd, frame_t bytes, size_t offset);

/* Lets the page cache drop what has reached the disk of a file. Only a restart reads it, and pages that
 * the kernel can use again are cheaper to write than untouched ones. */
void file_release_cache(int fd);

/* Call it as a long file grows: one large sync at the end would hold up the journal's. */
void file_flush_some(int fd, size_t *flushed_bytes, size_t written_bytes);

/* Logs why `name` could not be written and, if the cause is a lack of room, how much is needed. */
void folder_log_write_error(const folder_t *folder, const char *name, int error, uint64_t needed_bytes,
                            const char *effect);

#endif
