/* Says what a patch of the spawn table does to the world as it stands, in lines for people. */
#ifndef COORDINATOR_SPAWN_REPORT_H
#define COORDINATOR_SPAWN_REPORT_H

#include "coordinator/spawn_patch.h"

#include <stdio.h>

/* Of each sort, so that a long run of one cannot hide the others. */
enum { REPORT_LINES_MAX = 200, REPORT_SUMMARY_BYTES = 256 };

/* Both are for between ticks, once the new rows have their ids. The second writes a line for each change. */
int64_t spawn_report_growth(const spawn_patch_t *patch, const engine_t *engine); /* in entities, after every fight */
void spawn_report_write(FILE *out, const spawn_patch_t *patch, const engine_t *engine,
                        char summary[REPORT_SUMMARY_BYTES]);

/* As in "1000000002 wolf at 10,-2.5". */
void spawn_report_name(FILE *out, const spawn_t *spawn, const name_index_t *names);

#endif
