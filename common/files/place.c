#include "common/files/place.h"

#include <stdio.h>

footing_t place_footing(const ground_t *ground, point_t place)
{
    footing_t footing = footing_meant(ground, place, GROUND_NONE);
    return footing_island(ground, footing) == GROUND_NONE ? (footing_t){place, GROUND_NONE} : footing;
}

const char *place_print(char text[PLACE_BYTES], point_t place, bool with_z)
{
    char x[NUMBER_TEXT_BYTES];
    char y[NUMBER_TEXT_BYTES];
    char z[NUMBER_TEXT_BYTES];
    snprintf(text, PLACE_BYTES, "%s %s%s%s", number_print(x, place.x, 2), number_print(y, place.y, 2),
             with_z ? " " : "", with_z ? number_print(z, place.z, 2) : "");
    return text;
}

const char *place_hint_at_floor(char text[PLACE_HINT_BYTES], const ground_t *ground, point_t place)
{
    footing_t nearest = footing_nearest(ground, place, POSITION_MAX, GROUND_NONE);
    char at[PLACE_BYTES];
    text[0] = '\0';
    if (nearest.polygon != GROUND_NONE)
        snprintf(text, PLACE_HINT_BYTES, "; the nearest floor is at %s", place_print(at, nearest.at, !ground->is_flat));
    return text;
}
