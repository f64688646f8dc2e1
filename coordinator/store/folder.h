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

/* Files with other names are left out, and never touched. Both log a failure. Mapped files stay readable whatever a
 * running cluster does to the folder. They show what the disk holds: in a locked folder, whatever a failed sync left
 * only in the page cache is first written again, and in any other such a file has an `error`. */
bool folder_list(const folder_t *folder, files_t *files);
bool folder_map(const folder_t *folder, files_t *files);
void files_free(files_t *files);

/* Reads a mapped file in, so that a failing disk gives an errno rather than a SIGBUS. */
int file_fetch(const file_t *file);

/* Removes all that is not needed to start from either of two snapshots. Tick 0 stands for the empty world. */
void folder_prune(const folder_t *folder, tick_t older, tick_t newer);

/* A descriptor for writing an empty file, or -1 and errno. */
int folder_create(const folder_t *folder, const char *name);

/* These return 0 or an errno. A flag, which is an empty file, and a rename are synced. */
int folder_set_flag(const folder_t *folder, const char *name);
int folder_rename(const folder_t *folder, const char *from, const char *to);
int file_write(int fd, frame_t bytes, size_t offset);

/* Lets the page cache drop what has reached the disk of a file. Only a restart reads it, and pages that
 * the kernel can use again are cheaper to write than untouched ones. */
void file_release_cache(int fd);

/* Logs why `name` could not be written and, if the cause is a lack of room, how much is needed. */
void folder_log_write_error(const folder_t *folder, const char *name, int error, uint64_t needed_bytes,
                            const char *effect);

#endif
