#include "zoneworker/rules/review.h"

#include "common/base/inline.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/threat.h"

__attribute__((noinline)) static void drop_distant(zone_t *zone, const entity_t *entity)
{
    hates_t hates = hates_of(zone, entity);
    for (uint32_t i = hates.count; i-- > 0;) {
        if (!is_in_range(zone, entity, &zone->views[hates.slots[i]])) {
            listing_drop(zone, entity, i, REASON_DISTANCE);
            hates = hates_of(zone, entity);
        }
    }
}

static void decay(zone_t *zone, const entity_t *entity, uint32_t index)
{
    threat_t threat = hates_of(zone, entity).entries[index].threat;
    threat_t left = threat_scaled(threat, PERCENT_ALL - entity_template(zone, entity)->decay_percent, PERCENT_ALL);
    if (left == threat)
        return;
    hates_edit(zone, entity, index)->threat = left;
    entity_set_flags(zone, entity, HAS_CHANGED_LIST, true);
}

__attribute__((noinline)) static void forget_and_decay(zone_t *zone, const entity_t *entity)
{
    const template_t *template = entity_template(zone, entity);
    hates_t hates = hates_of(zone, entity);
    for (uint32_t i = hates.count; i-- > 0;) {
        if (template->forget_after && zone->now - hates.entries[i].kept >= template->forget_after) {
            listing_drop(zone, entity, i, REASON_FORGOTTEN);
            hates = hates_of(zone, entity);
        } else if (zone->now - hates.entries[i].renewed >= template->decay_after) {
            decay(zone, entity, i);
        }
    }
}

__attribute__((noinline)) static void report_if_changed(zone_t *zone, const entity_t *entity)
{
    hates_t hates = hates_of(zone, entity);
    bool changed = entity->flags & HAS_CHANGED_LIST;
    for (uint32_t i = 0; i < hates.count; i++)
        changed |= zone->now - hates.entries[i].renewed < entity_template(zone, entity)->retarget_every;
    if (!changed)
        return;
    ranks_sort(zone, hates, &zone->scratch);
    for (uint32_t i = 0; i < hates.count; i++) {
        uint32_t index = zone->scratch.at[i];
        send_event(zone, (event_t){EVENT_METER, .id = entity->id, .other = zone->views[hates.slots[index]].id,
                                   .amount = threat_now(zone, hates, index)});
    }
}

/* Most reviews change nothing, which one quick pass can tell. The list is never stored sorted: whoever needs the order
 * works it out. */
ALWAYS_INLINE void review_list(zone_t *zone, const entity_t *entity)
{
    const template_t *template = entity_template(zone, entity);
    hates_t hates = hates_of(zone, entity);
    uint64_t furthest = 0;
    tick_t renewed = TICK_NEVER; /* no entry was kept earlier */
    for (uint32_t i = 0; i < hates.count; i++) {
        uint64_t distance = distance_squared_to(entity, &zone->views[hates.slots[i]]);
        furthest = MAX(furthest, distance);
        renewed = MIN(renewed, hates.entries[i].renewed);
    }
    if (furthest > squared(template->drop_distance))
        drop_distant(zone, entity);
    tick_t left_alone = zone->now - renewed;
    bool may_change =
        left_alone >= template->decay_after || (template->forget_after && left_alone >= template->forget_after);
    if (may_change && !(entity->flags & IS_HELD))
        forget_and_decay(zone, entity);
    if (event_is_wanted(zone, EVENT_METER))
        report_if_changed(zone, entity);
    entity_set_flags(zone, entity, HAS_CHANGED_LIST, false);
}

/* The first review that finds an entry left alone for `span` ticks since `touched`. A hold's end renews it. */
static tick_t review_after(const zone_t *zone, const entity_t *entity, tick_t touched, tick_t span)
{
    tick_t due = tick_after(MAX(touched, effects_last_end(zone, entity, IS_HELD)), span);
    return review_at_or_after(zone, entity, MAX(zone->now, due));
}

tick_t review_forgets_at(const zone_t *zone, const entity_t *entity, const entry_t *entry)
{
    tick_t forget_after = entity_template(zone, entity)->forget_after;
    return forget_after ? review_after(zone, entity, entry->kept, forget_after) : 0;
}

uint32_t review_next_leaves(const zone_t *zone, const entity_t *entity, const entry_t *entry)
{
    const template_t *template = entity_template(zone, entity);
    bool decays = review_after(zone, entity, entry->renewed, template->decay_after) ==
                  review_at_or_after(zone, entity, zone->now);
    return decays ? PERCENT_ALL - template->decay_percent : PERCENT_ALL;
}
