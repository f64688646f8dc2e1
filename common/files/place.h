/* A position that a person gave, on a map. */
#ifndef COMMON_FILES_PLACE_H
#define COMMON_FILES_PLACE_H

#include "common/base/number.h"
#include "common/ground/footing.h"

enum { PLACE_BYTES = 3 * NUMBER_TEXT_BYTES, PLACE_HINT_BYTES = PLACE_BYTES + 32 };

/* The floor that is meant, as for `goto`. No footing in a wall or on water. */
footing_t place_footing(const ground_t *ground, point_t place);

/* "X Y", or "X Y Z" if `with_z`. Returns `text`. */
const char *place_print(char text[PLACE_BYTES], point_t place, bool with_z);

/* "; the nearest floor is at X Y", or "" if none is in range. Returns `text`. */
const char *place_hint_at_floor(char text[PLACE_HINT_BYTES], const ground_t *ground, point_t place);

#endif
