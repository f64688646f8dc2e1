/* A spawn table, with a fallback template if its size is odd. */
#include "common/files/spawntable.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void check_spawn(const spawn_t *spawn, const settings_t *settings)
{
    assert(spawn->id != 0 && spawn->template <settings->template_count);
    assert(spawn->max_hp >= 0 && spawn->max_hp <= AMOUNT_MAX && spawn->level >= -1 && spawn->level <= LEVEL_MAX);
    assert(labs(spawn->position.x) <= POSITION_MAX && labs(spawn->position.y) <= POSITION_MAX &&
           labs(spawn->position.z) <= POSITION_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    diagnostics_t report = {.stream = fuzz_messages()};
    textfile_t file;
    if (textfile_decode("spawns.csv", data, size, &report, &file)) {
        worldfile_t world = {.settings = settings_default()};
        spawntable_request_t request = {"spawns.csv", 1000, size % 2 ? TEMPLATE_NPC : NAME_UNKNOWN, &report};
        spawntable_read(&file, &request, &world);
        for (size_t i = 0; i < world.spawn_count && report.errors == 0; i++)
            check_spawn(&world.spawns[i], world.settings);
        worldfile_free(&world);
        textfile_free(&file);
    }
    fclose(report.stream);
    return 0;
}
