/* A scenario file, with the settings in its `set` lines. A file that they name is never opened. */
#include "tests/fuzz/fuzz.h"
#include "tools/support/text/scenario.h"

static void check_lines(scenario_t *scenario)
{
    for (size_t i = 0; i < scenario->lines.count; i++) {
        scenario_line_t *line = &scenario->lines.at[i];
        assert(line->time_us >= (i ? line[-1].time_us : 0));
        text_command_t command;
        problem_t problem;
        assert(line->kind != LINE_COMMAND || command_parse(line->text, &command, &problem));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    diagnostics_t report = {.stream = fuzz_messages()};
    scenario_t scenario;
    if (scenario_parse("fuzz.agro", data, size, &report, &scenario)) {
        check_lines(&scenario);
        worldfile_request_t request = {.overrides = scenario.settings.at,
                                       .override_count = scenario.settings.count,
                                       .skip_spawns = true,
                                       .skip_maps = true,
                                       .messages = report.stream};
        worldfile_t world;
        if (worldfile_load(&request, &world)) {
            fuzz_check_settings(world.settings);
            worldfile_free(&world);
        }
        scenario_free(&scenario);
    } else {
        assert(report.errors > 0);
    }
    fclose(report.stream);
    return 0;
}
