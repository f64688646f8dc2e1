/* What an entity may know of another beyond its view. */
#ifndef ZONEWORKER_STATE_OTHERS_H
#define ZONEWORKER_STATE_OTHERS_H

#include "zoneworker/state/zone.h"

/* All zeros for one that has none. */
const rare_view_t *rare_view_of(const zone_t *zone, slot_t slot);

/* `slot` if it still holds the entity that was meant at that tick, or else 0. The views may have shrunk since. */
static inline slot_t still_there(const zone_t *zone, slot_t slot, tick_t referred_at)
{
    if (!slot || slot >= zone->slot_count)
        return 0;
    return zone->views[slot].flags & IS_PRESENT && zone->views[slot].born <= referred_at ? slot : 0;
}

/* The owner of the entity in `slot`, or 0. */
static inline slot_t owner_of(const zone_t *zone, slot_t slot)
{
    return still_there(zone, zone->views[slot].owner, zone->views[slot].referred_at);
}

/* Who takes a share of its threat, or 0. */
static inline slot_t recipient_of(const zone_t *zone, slot_t slot)
{
    const view_t *view = &zone->views[slot];
    return view->flags & HAS_RARE_VIEW ? still_there(zone, rare_view_of(zone, slot)->redirect, view->referred_at) : 0;
}

/* Who holds the id once all of this tick's spawns have arrived, or 0. In Arrive, views do not show that yet. */
slot_t holder_of(const zone_t *zone, uint64_t id);

#endif
