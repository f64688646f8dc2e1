#include "coordinator/store/poisoned_input.h"

#include "common/base/log.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static bool is_poisoned(const tick_input_t *input)
{
    for (size_t i = 0; i < input->batch_count; i++)
        if (input->batches[i].refused == REASON_POISONED)
            return true;
    return false;
}

static void make_room(const folder_t *folder)
{
    files_t files;
    if (!folder_list(folder, &files))
        return;
    size_t newer = 0;
    for (size_t i = files.count; i-- > 0;)
        if (files.at[i].kind == FILE_POISONED && ++newer >= POISONED_FILES_MAX)
            unlinkat(folder->fd, files.at[i].name.text, 0);
    files_free(&files);
}

void poisoned_input_save(const folder_t *folder, tick_t tick, const stored_tick_t *entry)
{
    if (!is_poisoned(&entry->input))
        return;
    make_room(folder);
    envelope_t envelope = {0};
    tick_pack(entry, REASON_POISONED, &envelope);
    file_name_t name = file_name(FILE_POISONED, tick);
    int fd = folder_create(folder, name.text);
    int error = fd < 0 ? errno : file_write(fd, envelope_payload(&envelope), 0);
    if (error) {
        unlinkat(folder->fd, name.text, 0);
        folder_log_write_error(folder, name.text, error, envelope.payload_bytes, "the poisoned input is not saved");
    } else {
        log_warning("the poisoned input of tick %" PRIu32 " is saved in %s/%s", tick, folder->path, name.text);
    }
    if (fd >= 0)
        close(fd);
    envelope_free(&envelope);
}
