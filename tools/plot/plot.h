/* `agro sim --plot`: steps a playback in short strides, looks at one NPC after each, and draws what it saw. */
#ifndef TOOLS_PLOT_PLOT_H
#define TOOLS_PLOT_PLOT_H

#include "tools/plot/trace.h"
#include "tools/support/playback.h"

/* A run of up to this many ticks is sampled at each; a longer one this often, evenly. */
enum { PLOT_SAMPLES = 4000 };

/* Give the trace its id, and every tick's TARGET events. */
typedef struct {
    const char *path;
    uint64_t end_tick; /* the ticks that the whole run will have */
    trace_t trace;
} plot_t;

/* Refuses, with an exit status and a message, a path whose file must not be replaced. `world` may be NULL. */
int plot_check_path(const char *path, const char *scenario, const char *world);

/* As playback_run_until. */
bool plot_run_until(plot_t *plot, playback_t *playback, uint64_t next_tick);

/* Returns an exit status, having said what is wrong. Leaves the file alone if the NPC never existed. */
int plot_save(const plot_t *plot, uint64_t tick_us);

#endif
