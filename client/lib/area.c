#include "client/lib/area.h"

#include "client/lib/error.h"
#include "client/lib/growth.h"

#include <stdlib.h>

agro_status_t lib_area_pack(const agro_area_t *area, Agro__Area *message, agro_error_t *error)
{
    agro__area__init(message);
    if (!area)
        return AGRO_OK;
    if (area->size < offsetof(agro_area_t, reserved) || area->size > GROWN_BYTES_MAX)
        return error_set(error, AGRO_ERROR_ARGUMENT, "an area's size must be sizeof(agro_area_t)");
    if (!lib_rest_is_zero(area, offsetof(agro_area_t, reserved), area->size))
        return error_set(error, AGRO_ERROR_ARGUMENT,
                         "the area sets a field that libagro " AGRO_VERSION " lacks; start from a zeroed one");
    if (area->instance_count > AGRO_AREA_INSTANCES_MAX || (area->instance_count && !area->instances))
        return error_set(error, AGRO_ERROR_ARGUMENT, "an area has an array of at most 1,024 instances");
    if (!area->has_rectangle && (area->min_x || area->min_y || area->max_x || area->max_y))
        return error_set(error, AGRO_ERROR_ARGUMENT, "an area with a rectangle must set has_rectangle");
    if (area->min_x > area->max_x || area->min_y > area->max_y)
        return error_set(error, AGRO_ERROR_ARGUMENT, "an area's minimum is above its maximum");
    message->instances = (uint64_t *)area->instances;
    message->n_instances = area->instance_count;
    message->has_rectangle = area->has_rectangle;
    message->min_x = area->min_x;
    message->min_y = area->min_y;
    message->max_x = area->max_x;
    message->max_y = area->max_y;
    return AGRO_OK;
}

static int compare_instances(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void lib_area_set(lib_area_t *area, const Agro__Area *message)
{
    for (size_t i = 0; i < message->n_instances; i++)
        area->instances[i] = message->instances[i];
    qsort(area->instances, message->n_instances, sizeof *area->instances, compare_instances);
    size_t count = 0;
    for (size_t i = 0; i < message->n_instances; i++)
        if (!count || area->instances[i] != area->instances[count - 1])
            area->instances[count++] = area->instances[i];
    area->shown = (agro_area_t){.size = sizeof area->shown,
                                .instances = area->instances,
                                .instance_count = count,
                                .min_x = message->min_x,
                                .min_y = message->min_y,
                                .max_x = message->max_x,
                                .max_y = message->max_y,
                                .has_rectangle = message->has_rectangle};
}

const agro_area_t *lib_area_shown(const lib_area_t *area)
{
    return area->shown.instance_count || area->shown.has_rectangle ? &area->shown : NULL;
}

bool lib_area_holds(const lib_area_t *area, uint64_t instance, int32_t x, int32_t y)
{
    const agro_area_t *shown = &area->shown;
    if (shown->has_rectangle && (x < shown->min_x || x > shown->max_x || y < shown->min_y || y > shown->max_y))
        return false;
    return !shown->instance_count ||
           bsearch(&instance, area->instances, shown->instance_count, sizeof instance, compare_instances);
}
