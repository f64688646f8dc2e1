/* A file for `agro restore`, as it is and with its checksums made right. */
#include "coordinator/data/backup_file.h"
#include "coordinator/store/folder.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

/* One that is accepted has a start, and all the ticks that it counts. */
static void check(const backup_t *backup)
{
    fuzz_check_settings(backup->start.head.settings);
    tick_t next_tick = backup->start.label.tick;
    for (size_t i = 0; i < backup->entries.count; i++) {
        settings_t *settings = NULL;
        assert(backup_settings_of(&backup->entries.at[i], &settings));
        if (settings)
            fuzz_check_settings(settings);
        free(settings);
        next_tick += backup->entries.at[i].kind == CHUNK_TICK;
    }
    assert(next_tick == backup->next_tick && next_tick <= TICK_LIMIT);
}

static void read_backup(frame_t file)
{
    char path[32];
    int fd = memfd_create("backup", MFD_CLOEXEC);
    assert(fd >= 0 && file_write(fd, file, 0) == 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    backup_t backup;
    if (backup_open(&backup, path, "the input"))
        check(&backup);
    backup_close(&backup);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_backup((frame_t){data, size});
    uint8_t *resealed = fuzz_reseal(data, size, FORMAT_BACKUP);
    read_backup((frame_t){resealed, size});
    free(resealed);
    return 0;
}
