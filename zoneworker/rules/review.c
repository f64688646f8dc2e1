#include "zoneworker/rules/review.h"

#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/threat.h"

static void drop_distant(world_t *world, const entity_t *entity)
{
    uint32_t drop_distance = entity_template(world, entity)->drop_distance;
    hates_t hates = hates_of(world, entity);
    for (uint32_t i = hates.count; i-- > 0;) {
        if (!is_within(entity, &world->views[hates.slots[i]], drop_distance)) {
            listing_drop(world, entity, i, REASON_DISTANCE);
            hates = hates_of(world, entity);
        }
    }
}

static void decay(world_t *world, const entity_t *entity, uint32_t index)
{
    threat_t threat = hates_of(world, entity).entries[index].threat;
    threat_t left = threat_scaled(threat, PERCENT_ALL - entity_template(world, entity)->decay_percent, PERCENT_ALL);
    if (left == threat)
        return;
    hates_edit(world, entity, index)->threat = left;
    entity_edit_first_line(world, entity)->flags |= HAS_CHANGED_LIST;
}

static void forget_and_decay(world_t *world, const entity_t *entity)
{
    const template_t *template = entity_template(world, entity);
    hates_t hates = hates_of(world, entity);
    for (uint32_t i = hates.count; i-- > 0;) {
        if (template->forget_after && world->now - hates.entries[i].kept >= template->forget_after) {
            listing_drop(world, entity, i, REASON_FORGOTTEN);
            hates = hates_of(world, entity);
        } else if (world->now - hates.entries[i].renewed >= template->decay_after) {
            decay(world, entity, i);
        }
    }
}

static void report_if_changed(world_t *world, const entity_t *entity)
{
    hates_t hates = hates_of(world, entity);
    bool changed = entity->flags & HAS_CHANGED_LIST;
    for (uint32_t i = 0; i < hates.count; i++)
        changed |= world->now - hates.entries[i].renewed < entity_template(world, entity)->retarget_every;
    if (!changed)
        return;
    ranks_sort(world, hates, &world->found);
    for (uint32_t i = 0; i < hates.count; i++) {
        uint32_t index = world->found.at[i];
        world_emit(world, (event_t){EVENT_METER, .id = entity->id, .other = world->views[hates.slots[index]].id,
                                    .amount = threat_now(world, hates, index)});
    }
}

/* The list is never stored sorted: whoever needs the order works it out. */
void review_list(world_t *world, const entity_t *entity)
{
    drop_distant(world, entity);
    if (!is_held(entity))
        forget_and_decay(world, entity);
    if (world->on_request & EVENT_BIT(EVENT_METER))
        report_if_changed(world, entity);
    if (entity->flags & HAS_CHANGED_LIST)
        entity_edit_first_line(world, entity)->flags &= (uint16_t)~HAS_CHANGED_LIST;
}

tick_t review_forgets_at(const world_t *world, const entity_t *entity, const entry_t *entry)
{
    tick_t forget_after = entity_template(world, entity)->forget_after;
    if (!forget_after || is_held(entity))
        return 0;
    return review_at_or_after(world, entity, MAX(world->now, tick_after(entry->kept, forget_after)));
}
