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

/* The tick in which the last hold ends and renews every entry, or 0 if there is none. */
static tick_t released_at(const world_t *world, const entity_t *entity)
{
    const rare_t *rare = entity_rare(world, entity);
    tick_t last = rare->immune_until;
    for (control_t control = 0; control < CONTROL_COUNT; control++)
        last = MAX(last, rare->control_until[control]);
    return last;
}

/* The first review that finds an entry left alone for `span` ticks since `touched`. */
static tick_t review_after(const world_t *world, const entity_t *entity, tick_t touched, tick_t span)
{
    tick_t due = tick_after(MAX(touched, released_at(world, entity)), span);
    return review_at_or_after(world, entity, MAX(world->now, due));
}

tick_t review_forgets_at(const world_t *world, const entity_t *entity, const entry_t *entry)
{
    tick_t forget_after = entity_template(world, entity)->forget_after;
    return forget_after ? review_after(world, entity, entry->kept, forget_after) : 0;
}

uint32_t review_next_leaves(const world_t *world, const entity_t *entity, const entry_t *entry)
{
    const template_t *template = entity_template(world, entity);
    bool decays = review_after(world, entity, entry->renewed, template->decay_after) ==
                  review_at_or_after(world, entity, world->now);
    return decays ? PERCENT_ALL - template->decay_percent : PERCENT_ALL;
}
