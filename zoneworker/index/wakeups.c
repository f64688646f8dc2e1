#include "zoneworker/stirs.h"

void stirs_open(stirs_t *stirs, world_t *world)
{
    const supply_t *supply = &world->arena.supply;
    *stirs = (stirs_t){0};
    supply->own->stirred_count = 0;
    for (unsigned zone = 0; zone < world->zones; zone++)
        supply_attach(supply, &stirs->lists[zone], &supply->control->zones[zone].segments[SEGMENT_STIRRED],
                      zone == world->zone);
}

void stirs_add(stirs_t *stirs, world_t *world, slot_t slot)
{
    segment_t *list = &stirs->lists[world->zone];
    uint32_t count = world->arena.supply.own->stirred_count++;
    if ((count + 1) * sizeof slot > list->bytes)
        supply_grow(&world->arena.supply, list, (count + 1) * sizeof slot);
    ((slot_t *)list->at)[count] = slot;
}

void stirs_wake_watchers(stirs_t *stirs, world_t *world)
{
    const supply_t *supply = &world->arena.supply;
    bool any = false;
    rowset_fit(&stirs->stirred, supply->control->slot_count);
    for (unsigned zone = 0; zone < world->zones; zone++) {
        uint32_t count = supply->control->zones[zone].stirred_count;
        supply_follow(supply, &stirs->lists[zone]);
        segment_drop_retired(&stirs->lists[zone]);
        for (uint32_t i = 0; i < count; i++)
            rowset_add(&stirs->stirred, ((const slot_t *)stirs->lists[zone].at)[i]);
        any |= count > 0;
    }
    if (!any)
        return;
    rowset_list(&world->watching, &stirs->rows);
    for (size_t i = 0; i < stirs->rows.count; i++) {
        if (rowset_has(&stirs->stirred, world->watched.at[stirs->rows.at[i]]))
            rowset_add(&world->awake, stirs->rows.at[i]);
    }
    rowset_clear(&stirs->stirred);
}

void stirs_forget(stirs_t *stirs, world_t *world)
{
    segment_t *list = &stirs->lists[world->zone];
    zone_control_t *own = world->arena.supply.own;
    segment_shrink(list, peak_note(&stirs->peak, own->stirred_count * sizeof(slot_t), list->bytes));
    own->stirred_count = 0;
}
