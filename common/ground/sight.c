#include "common/ground/sight.h"

#include "common/ground/solid.h"
#include "common/ground/straight.h"

bool sight_is_clear(const ground_t *ground, point_t from, point_t to, int32_t eye_height)
{
    if (ground->is_flat)
        return straight_is_clear(ground, footing_under(ground, from), footing_under(ground, to), true);
    return !solid_is_between(ground, from, to, eye_height);
}
