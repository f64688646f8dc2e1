#include "zoneworker/state/others.h"

#include "zoneworker/state/tables.h"

const rare_view_t *rare_view_of(const zone_t *zone, slot_t slot)
{
    static const rare_view_t none;
    if (!(zone->views[slot].flags & HAS_RARE_VIEW))
        return &none;
    const segment_t *table = &const_tables_of(zone)->rare_views;
    DEBUG_ASSERT((slot + 1) * sizeof none <= table->bytes);
    return (const rare_view_t *)table->at + slot;
}

slot_t holder_of(const zone_t *zone, uint64_t id)
{
    return directory_find(&const_tables_of(zone)->directory, id)->slot;
}
