/* Reads a scenario file: settings, then timed commands and expectations. It runs nothing. */
#ifndef TOOLS_SUPPORT_TEXT_SCENARIO_H
#define TOOLS_SUPPORT_TEXT_SCENARIO_H

#include "common/files/textfile.h"
#include "common/files/worldfile.h"
#include "tools/support/text/command_text.h"
#include "tools/support/text/expectation.h"

enum { SCENARIO_BYTES_MAX = 256 << 20, SCENARIO_SETTINGS_MAX = 10000 };

typedef enum { LINE_COMMAND, LINE_EXPECT, LINE_EXPECT_EVENT, LINE_END } line_kind_t;

typedef struct {
    int64_t time_us;
    unsigned number;
    line_kind_t kind;
    char *text;   /* what follows the time. A command is kept only so, and command_parse will accept it. */
    size_t index; /* of an expectation, in its array */
} scenario_line_t;

typedef struct {
    const char *name; /* for messages; the caller's */
    textfile_t file;  /* holds all the strings */
    VEC(override_t) settings;
    VEC(scenario_line_t) lines;
    VEC(entity_expectation_t) entity_expectations;
    VEC(event_expectation_t) event_expectations;
} scenario_t;

/* Both report every line that is wrong, and then return false, with nothing to free. The keys and values of `set` lines
 * are left for the world file's reader to check. */
bool scenario_read(const char *path, diagnostics_t *report, scenario_t *scenario);
bool scenario_parse(const char *name, const void *bytes, size_t byte_count, diagnostics_t *report,
                    scenario_t *scenario);

void scenario_free(scenario_t *scenario);

#endif
