#include "zoneworker/index/origins.h"

void origins_note(origins_t *origins, const view_t *was, tick_t now)
{
    if (!origins->is_kept || !(was->flags & IS_PRESENT) || was->born == now ||
        instance_table_get(origins->by_id, was->id))
        return;
    *VEC_ADD(&origins->list) = (origin_t){was->id, was->instance, was->position};
    instance_table_set(&origins->by_id, was->id, origins->list.count);
}

const origin_t *origins_find(const origins_t *origins, uint64_t id)
{
    uint64_t place = instance_table_get(origins->by_id, id);
    return place ? &origins->list.at[place - 1] : NULL;
}

void origins_free(origins_t *origins)
{
    VEC_FREE(&origins->list);
    free(origins->by_id);
    *origins = (origins_t){0};
}
