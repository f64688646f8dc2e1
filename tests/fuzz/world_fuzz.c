/* A world file. The maps and spawn tables that it names are never opened. */
#include "common/files/worldfile.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("world.ini", 0);
    assert(write(fd, data, size) == (ssize_t)size);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    worldfile_request_t request = {.path = path, .skip_spawns = true, .skip_maps = true, .messages = fuzz_messages()};
    worldfile_t world;
    if (worldfile_load(&request, &world)) {
        fuzz_check_settings(world.settings);
        char why[256];
        settings_t *current = settings_default();
        settings_t *merged = settings_merge(current, world.settings, why, sizeof why);
        if (merged)
            fuzz_check_settings(merged);
        free(merged);
        free(current);
        worldfile_free(&world);
    }
    fclose(request.messages);
    close(fd);
    return 0;
}
