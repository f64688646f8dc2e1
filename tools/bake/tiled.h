/* Bakes a Tiled map, TMX or JSON, into a flat map. One tile is one unit, and row r covers y from r to r + 1. */
#ifndef TOOLS_BAKE_TILED_H
#define TOOLS_BAKE_TILED_H

#include "tools/bake/request.h"

reader_t tiled_read;

#endif
