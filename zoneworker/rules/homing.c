#include "zoneworker/rules/homing.h"

#include "common/base/inline.h"
#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/forms.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/walk.h"

static void become_idle(zone_t *zone, const entity_t *npc)
{
    entity_edit(zone, npc)->until = 0;
    entity_set_state(zone, npc, STATE_IDLE);
    credit_clear(zone, npc);
}

static bool takes_pack_along(const template_t *template, reason_t reason)
{
    return reason == REASON_ORDERED ||
           (template->pack_leader &&
            (reason == REASON_LEASH || reason == REASON_UNREACHABLE || reason == REASON_KITED));
}

void homing_turn(zone_t *zone, const entity_t *npc, reason_t reason)
{
    uint64_t pack = RARE(zone, npc, pack);
    entity_t *edited = entity_edit(zone, npc);
    edited->home = home_of(zone, npc);
    forms_put_back(zone, npc);
    const template_t *template = entity_template(zone, npc);
    edited->homing_reason = (uint8_t)reason;
    if (template->homing != HOMING_NONE)
        send_event(zone, (event_t){EVENT_HOMING, reason, .id = npc->id});
    listing_leave_all(zone, npc, REASON_HOMING);
    effects_end_with_fight(zone, npc);
    if (pack && takes_pack_along(template, reason))
        send_everywhere(zone, npc, (message_t){.kind = MESSAGE_PACK_HOME, .amount = (int64_t)pack});
    if (template->homing == HOMING_NONE) {
        become_idle(zone, npc);
        return;
    }
    edited->since = zone->now;
    edited->until = tick_after(zone->now, MAX(template->homing_timeout, 1));
    entity_set_state(zone, npc, STATE_HOMING);
}

reason_t command_evade(zone_t *zone, const entity_t *entity, const command_t *command)
{
    (void)command;
    reason_t refused = entity->flags & IS_PLAYER ? REASON_BAD_VALUE : refusal_for_target(entity);
    if (!refused)
        homing_turn(zone, entity, REASON_ORDERED);
    return refused;
}

void message_pack_home(zone_t *zone, const message_t *message)
{
    const entities_t *pack = nearby_fighters_of_pack(zone, &zone->views[message->from], (uint64_t)message->amount);
    for (size_t i = 0; i < pack->count; i++) {
        if (pack->at[i]->slot != message->from)
            homing_turn(zone, pack->at[i], REASON_PACK);
    }
}

void rules_give_up_if_alone(zone_t *zone, const entity_t *entity)
{
    if (entity->state == STATE_COMBAT && !entity->hate_count)
        homing_turn(zone, entity, REASON_EMPTY);
}

static bool has_strayed(const zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (template->homing == HOMING_NONE || is_near_home(npc, template->leash_radius))
        return false;
    return !RARE(zone, npc, leash_grace_until) || !is_near_home(npc, template->leash_limit);
}

static bool has_waited_too_long(zone_t *zone, const entity_t *npc, bool suppressed)
{
    bool stuck = suppressed && !(npc->flags & (IS_CONTROLLED | IS_CASTING)) && ranks_are_all_unreachable(zone, npc);
    tick_t was = RARE(zone, npc, gives_up_at);
    tick_t gives_up_at = was ? was : tick_after(zone->now, entity_template(zone, npc)->unreachable_after);
    SET_RARE(zone, npc, gives_up_at, stuck ? gives_up_at : 0);
    return stuck && gives_up_at <= zone->now;
}

ALWAYS_INLINE bool homing_check(zone_t *zone, const entity_t *npc, bool suppressed)
{
    if (has_strayed(zone, npc))
        homing_turn(zone, npc, REASON_LEASH);
    else if ((suppressed || RARE(zone, npc, gives_up_at)) && has_waited_too_long(zone, npc, suppressed))
        homing_turn(zone, npc, REASON_UNREACHABLE);
    return npc->state == STATE_COMBAT;
}

static void arrive(zone_t *zone, const entity_t *npc)
{
    entity_edit(zone, npc)->hp = npc->max_hp;
    become_idle(zone, npc);
    send_event(zone, (event_t){EVENT_HOME, .id = npc->id, .value = npc->hp});
}

bool homing_walk(zone_t *zone, const entity_t *npc)
{
    const template_t *template = entity_template(zone, npc);
    if (npc->since == zone->now)
        return true;
    if (template->movement == MOVEMENT_HOST) {
        bool has_radius = zone->settings->corrected.home_is_within_arrive_radius;
        if (is_near_home(npc, has_radius ? template->arrive_radius : template->reach))
            arrive(zone, npc);
        return true;
    }
    stride_t stride = stride_begin(zone, npc, speed_of(zone, npc));
    walk_result_t result = stride_to(zone, npc, &stride, npc->home, homing_path_limit(template, stride.travel));
    stride_end(zone, npc, &stride);
    if (result == WALK_ARRIVED || is_near_home(npc, 0))
        arrive(zone, npc);
    return result != WALK_NO_PATH;
}

void homing_put_home(zone_t *zone, const entity_t *npc)
{
    walk_jump(zone, npc, npc->home);
    arrive(zone, npc);
}
