/* A text grid. Whatever is accepted must make a map. */
#include "common/files/text_grid.h"
#include "common/ground/ground.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    diagnostics_t diagnostics = {.stream = fuzz_messages()};
    textfile_t file;
    shapes_t shapes;
    if (textfile_decode("grid.map", data, size, &diagnostics, &file) &&
        text_grid_read(&file, "grid.map", size % 2 ? 1 : 100000, &diagnostics, &shapes)) {
        char why[GROUND_WHY_BYTES];
        ground_t *ground = ground_build(&shapes, why);
        assert(ground && ground->island_count > 0);
        free(ground);
        shapes_free(&shapes);
    } else {
        assert(diagnostics.errors == 1);
    }
    textfile_free(&file);
    fclose(diagnostics.stream);
    return 0;
}
