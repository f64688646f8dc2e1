/* For tests that write a data folder's files themselves. */
#ifndef TESTS_SUPPORT_JOURNALS_H
#define TESTS_SUPPORT_JOURNALS_H

#include "coordinator/store/snapshot_file.h"

#include <unistd.h>

static inline bool journal_add_tick(journal_t *journal, const stored_tick_t *tick)
{
    envelope_t envelope = {0};
    tick_pack(tick, REASON_NONE, &envelope);
    bool is_written = journal_write(journal, &envelope);
    envelope_free(&envelope);
    return is_written;
}

/* Removes and closes it. Returns 0 unless it held a file that has no place there. */
static inline int remove_data_folder(folder_t *folder)
{
    files_t files;
    folder_list(folder, &files);
    for (size_t i = 0; i < files.count; i++)
        unlinkat(folder->fd, files.at[i].name.text, 0);
    files_free(&files);
    unlinkat(folder->fd, NEW_ID_FLAG, 0);
    unlinkat(folder->fd, STANDBY_FILE, 0);
    int result = rmdir(folder->path);
    folder_close(folder);
    return result;
}

#endif
