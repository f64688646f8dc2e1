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
    diagnostics_t diagnostics = {.stream = fuzz_messages()};
    textfile_t file;
    if (textfile_decode("spawns.csv", data, size, &diagnostics, &file)) {
        settings_t *settings = settings_default();
        spawntable_request_t request = {"spawns.csv", settings, 1000, size % 2 ? TEMPLATE_NPC : NAME_UNKNOWN,
                                        .diagnostics = &diagnostics};
        spawntable_t table = spawntable_read(&file, &request);
        for (size_t i = 0; i < table.count && diagnostics.errors == 0; i++)
            check_spawn(&table.spawns[i], settings);
        free(table.spawns);
        free(settings);
        textfile_free(&file);
    }
    fclose(diagnostics.stream);
    return 0;
}
