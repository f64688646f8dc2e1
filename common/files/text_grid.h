/* Reads a map that is drawn in characters, with or without the header of the Moving AI format. */
#ifndef COMMON_FILES_TEXT_GRID_H
#define COMMON_FILES_TEXT_GRID_H

#include "common/files/textfile.h"
#include "common/ground/shapes.h"

enum { TEXT_GRID_CELLS_MAX = 4096 * 4096 };

/* `side` is that of a cell, in hundredths. The shapes have passed shapes_check. Reports the first problem and returns
 * false, with nothing to free, if the text is no such map. */
bool text_grid_read(textfile_t *file, const char *path, int32_t side, diagnostics_t *diagnostics, shapes_t *shapes);

#endif
