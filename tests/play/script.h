/* A play: its settings and its commands, as the text that a scenario file would hold. */
#ifndef TESTS_PLAY_SCRIPT_H
#define TESTS_PLAY_SCRIPT_H

#include "common/base/units.h"
#include "common/base/vec.h"
#include "tests/play/grid.h"

#include <stdbool.h>
#include <stdio.h>

#define PLAY_TICK "0.1"
enum { PLAY_TICKS_A_SECOND = 10, PLAY_LINE_BYTES = 200 };

/* Each kind adds to the one before: the rules of docs/encounters.md, fair.md and abilities.md, and then the settings
 * and maps of docs/ground.md. */
typedef enum { PLAY_CORE, PLAY_ENCOUNTERS, PLAY_GROUND } play_kind_t;

/* The maps are named map0 and so on. Instance 0 has the first from the start, and the last is the 3D one. */
enum { PLAY_MAPS = 3, PLAY_HILLS = PLAY_MAPS - 1 };

typedef struct {
    char section[32], pair[128]; /* "key=value" */
} play_setting_t;

typedef struct {
    tick_t tick;
    char text[PLAY_LINE_BYTES];
} play_line_t;

/* Input, then a lull in which NPCs still notice, then the closing commands, which leave nobody to notice. */
typedef struct {
    VEC(play_setting_t) settings; /* those of one section stand together */
    VEC(play_line_t) lines;       /* by tick */
    bool has_maps;
    play_grid_t grids[PLAY_MAPS];
    tick_t lull_at, closing_at;
    tick_t ticks; /* 0 until a first run has added the closing commands and seen the world come to rest */
} play_script_t;

void play_script_add(play_script_t *script, tick_t tick, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Takes back what a first run added. */
void play_script_reopen(play_script_t *script);

/* Both put the maps beside the file, under its name. */
bool play_script_write_world(const play_script_t *script, const char *path);

/* A scenario file that ends with tick `last`, under the comment `note`. */
bool play_script_write(const play_script_t *script, tick_t last, const char *note, const char *path);

void play_script_free(play_script_t *script);

#endif
