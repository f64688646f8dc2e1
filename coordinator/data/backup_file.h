/* A backup, mapped and checked: a snapshot, the journal after it, and the maps that they name. */
#ifndef COORDINATOR_DATA_BACKUP_FILE_H
#define COORDINATOR_DATA_BACKUP_FILE_H

#include "common/model/map_files.h"
#include "coordinator/store/parse.h"

typedef struct {
    frame_t bytes;
    parsed_snapshot_t start; /* with no entities at tick 0 */
    VEC(chunk_t) entries;
    VEC(map_file_t) maps;
    tick_t next_tick;
} backup_t;

/* `name` is for messages. Logs why it fails. Follow it with backup_close either way. */
bool backup_open(backup_t *backup, const char *path, const char *name);
void backup_close(backup_t *backup);

/* Whether the file starts as a backup does. */
bool backup_has_label(const char *path);

/* The settings that a journal's entry holds, or NULL; free them. False if the entry is not valid. */
bool backup_settings_of(const chunk_t *entry, settings_t **settings);

#endif
