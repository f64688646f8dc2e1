/* Damage, and the rule that nobody hurts an NPC from where it cannot answer. */
#include "common/base/inline.h"
#include "zoneworker/rules/abilities.h"
#include "zoneworker/rules/credit.h"
#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/flee.h"
#include "zoneworker/rules/grace.h"
#include "zoneworker/rules/help.h"
#include "zoneworker/rules/last_stand.h"
#include "zoneworker/rules/life.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/ranks.h"
#include "zoneworker/rules/refusals.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/target.h"
#include "zoneworker/rules/threat.h"

typedef struct {
    slot_t source; /* 0: the environment */
    damage_kind_t kind;
    int64_t amount;
    uint32_t threat_mult;
    threat_t threat_bonus;
    bool is_from_think; /* a swing or an ability, which has its own range */
    bool is_swing, lingering;
} blow_t;

static bool lists(const zone_t *zone, const entity_t *entity, slot_t other)
{
    return hates_find(zone, entity, other) < entity->hate_count;
}

STATIC_ALWAYS_INLINE bool is_lingering(const zone_t *zone, const entity_t *target, const blow_t *blow)
{
    const view_t *source = &zone->views[blow->source];
    if (!blow->source)
        return false;
    if (source->state == STATE_DEAD)
        return true;
    if (blow->kind != DAMAGE_PERIODIC)
        return false;
    bool is_resting_npc = !(source->flags & IS_PLAYER) && source->state != STATE_COMBAT;
    return is_resting_npc || !can_list(zone, target, blow->source) ||
           (!entity_template(zone, target)->periodic_lists && !lists(zone, target, blow->source));
}

static bool is_direct(const blow_t *blow)
{
    return blow->kind != DAMAGE_PERIODIC && !blow->lingering;
}

static bool is_from_another(const entity_t *target, const blow_t *blow)
{
    return blow->source && blow->source != target->slot;
}

STATIC_ALWAYS_INLINE bool reaches_homing_npc(const zone_t *zone, const entity_t *npc, const blow_t *blow)
{
    const template_t *template = entity_template(zone, npc);
    if (template->homing == HOMING_VULNERABLE)
        return is_direct(blow);
    return template->homing == HOMING_REENGAGE && is_direct(blow) && is_from_another(npc, blow) &&
           can_get_to(zone, npc, blow->source) && is_near_home(npc, template->leash_radius);
}

STATIC_ALWAYS_INLINE reason_t refusal(const zone_t *zone, const entity_t *target, const blow_t *blow)
{
    if (target->state == STATE_DEAD)
        return REASON_DEAD;
    if (target->state == STATE_HOMING && !reaches_homing_npc(zone, target, blow))
        return REASON_HOMING;
    if (target->flags & (IS_IN_SANCTUARY | IS_IMMUNE))
        return target->flags & IS_IN_SANCTUARY ? REASON_SANCTUARY : REASON_IMMUNE;
    if (!is_direct(blow) && entity_is_idle_npc(target))
        return REASON_NOT_IN_COMBAT;
    if (has_no_answer(zone, target) && lists(zone, target, blow->source))
        return REASON_UNREACHABLE;
    if (!blow->source || blow->lingering)
        return REASON_NONE;
    const view_t *source = &zone->views[blow->source];
    if (refusal_for_source(source))
        return refusal_for_source(source);
    bool in_range = blow->is_from_think || is_in_range(zone, target, source);
    return in_range ? REASON_NONE : REASON_OUT_OF_RANGE;
}

/* The recipient's share stays with the source if the recipient cannot be listed. */
static void redirect(zone_t *zone, const entity_t *target, slot_t recipient, uint32_t index, threat_t share)
{
    if (listing_add(zone, target, recipient, REASON_REDIRECT, share) != NOT_LISTED)
        return;
    entry_t *entry = hates_edit(zone, target, index);
    entry->threat = add_clamped(entry->threat, share);
}

/* Returns the source's entry. */
STATIC_ALWAYS_INLINE uint32_t earn_threat(zone_t *zone, const entity_t *target, const blow_t *blow)
{
    const view_t *source = &zone->views[blow->source];
    threat_t gain = threat_earned(blow->amount, entity_template(zone, target)->kind_threat[blow->kind],
                                  blow->threat_mult, source->threat_mult, 1);
    gain = blow->threat_bonus > 0 ? add_clamped(gain, blow->threat_bonus) : gain + blow->threat_bonus;
    slot_t recipient = recipient_of(zone, blow->source);
    threat_t share = recipient && gain > 0
                         ? threat_scaled(gain, rare_view_of(zone, blow->source)->redirect_percent, PERCENT_ALL)
                         : 0;
    uint32_t index = listing_add_inline(zone, target, blow->source, REASON_DAMAGE, gain - share);
    if (index != NOT_LISTED && share)
        redirect(zone, target, recipient, index, share);
    if (index != NOT_LISTED && entity_template(zone, target)->targeting == TARGETING_NEAREST)
        target_switch_if_nearer(zone, target, index);
    if (source->flags & HAS_STACKED_REDIRECTS && index != NOT_LISTED && gain > 0)
        send_to(zone, target, blow->source, (message_t){.kind = MESSAGE_EARNED, .amount = gain});
    return index;
}

/* An NPC lists its victim, and has attacked. A player lists another only with lists_victims. */
STATIC_ALWAYS_INLINE void tell_source(zone_t *zone, const entity_t *target, const blow_t *blow, bool is_listed)
{
    const view_t *source = &zone->views[blow->source];
    bool is_npc = !(source->flags & IS_PLAYER);
    bool lists_back =
        is_listed &&
        (is_npc || (target->flags & IS_PLAYER && zone->settings->templates[source->template].lists_victims));
    bool is_attack = is_npc && is_direct(blow) && !blow->is_swing;
    if (lists_back || is_attack)
        send_to(zone, target, blow->source,
                (message_t){.kind = MESSAGE_ATTACKED,
                            .amount = is_attack ? blow->amount : 0,
                            .count = lists_back,
                            .mult = is_attack});
}

/* Returns the health lost. */
STATIC_ALWAYS_INLINE int64_t take_health(zone_t *zone, const entity_t *target, const blow_t *blow)
{
    int64_t lost = blow->amount;
    if (entity_template(zone, target)->health == HEALTH_BUILTIN) {
        lost = MIN(lost, target->hp);
        if (lost == target->hp && is_from_another(target, blow) && last_stand_swings_owed(zone, target))
            lost--;
        entity_set_hp(zone, target, target->hp - lost);
    }
    send_event(zone, (event_t){EVENT_DAMAGED, .id = target->id, .other = zone->views[blow->source].id, .amount = lost,
                               .value = target->hp});
    return lost;
}

STATIC_ALWAYS_INLINE bool tries_patience(const zone_t *zone, const entity_t *target, const blow_t *blow)
{
    return !(target->flags & IS_PLAYER) && is_from_another(target, blow) &&
           has_patience(entity_template(zone, target)) && target->state == STATE_COMBAT && target->hp;
}

/* A miss does none of this. */
STATIC_ALWAYS_INLINE void feel(zone_t *zone, const entity_t *target, const blow_t *blow, uint32_t index, int64_t lost)
{
    const template_t *template = entity_template(zone, target);
    bool is_attacked_npc = !(target->flags & IS_PLAYER) && is_from_another(target, blow);
    if (tries_patience(zone, target, blow)) {
        patience_note_blow(zone, target, blow->source);
        last_stand_note_blow(zone, target);
    }
    if (target->flags & IS_INCAPACITATED) {
        effects_set(zone, target, TIMER_incapacitate_until, 0);
        grace_renew_by_fighting(zone, target);
    }
    if (flee_is_due(zone, target) || abilities_await_health(zone, target))
        entity_edit(zone, target); /* so that it thinks */
    if (!is_attacked_npc)
        return;
    credit_record(zone, target, blow->source, index, lost);
    if (template->leash_grace && is_direct(blow))
        grace_renew(zone, target);
}

/* For a miss, or a blow that last_stand has turned aside. */
STATIC_ALWAYS_INLINE void shrug_off(zone_t *zone, const entity_t *target, const blow_t *blow, bool is_hostile)
{
    if (blow->amount && tries_patience(zone, target, blow))
        patience_note_blow(zone, target, blow->source);
    if (is_hostile && is_direct(blow))
        grace_renew_by_fighting(zone, target);
}

STATIC_ALWAYS_INLINE void die_of(zone_t *zone, const entity_t *target, const blow_t *blow)
{
    bool is_surprised = !(target->flags & (IS_PLAYER | HAD_TARGET)) && target->state != STATE_HOMING;
    if (is_surprised && entity_template(zone, target)->alarm_on_death && is_from_another(target, blow) &&
        !blow->lingering)
        help_call(zone, target, blow->source);
    life_die(zone, target, zone->views[blow->source].id);
}

STATIC_ALWAYS_INLINE reason_t strike(zone_t *zone, const entity_t *target, blow_t *blow)
{
    blow->lingering = is_lingering(zone, target, blow);
    reason_t refused = refusal(zone, target, blow);
    if (refused)
        return refused;
    if (target->flags & HAS_FULL_LEDGER && is_from_another(target, blow) &&
        !credit_has_total(zone, target, blow->source))
        return REASON_TOO_MANY;
    int64_t lost = take_health(zone, target, blow);
    bool kills = target->hp == 0;
    if (!kills && target->state == STATE_HOMING && entity_template(zone, target)->homing == HOMING_REENGAGE)
        listing_start_fight(zone, target, REASON_DAMAGE);
    bool is_hostile = !blow->lingering && is_from_another(target, blow);
    bool is_listed = is_hostile && !kills && target->state != STATE_HOMING;
    uint32_t index = is_listed ? earn_threat(zone, target, blow) : NOT_LISTED;
    if (is_hostile)
        tell_source(zone, target, blow, is_listed);
    if (lost)
        feel(zone, target, blow, index, lost);
    else
        shrug_off(zone, target, blow, is_hostile);
    if (kills)
        die_of(zone, target, blow);
    return REASON_NONE;
}

ALWAYS_INLINE reason_t command_damage(zone_t *zone, const entity_t *entity, const command_t *command)
{
    blow_t blow = {.source = command->other, .amount = command->amount, .threat_mult = MULT_ONE};
    if (command->option_count) {
        blow.kind = (damage_kind_t)command_option(command, OPTION_KIND, DAMAGE_MELEE);
        blow.threat_mult = (uint32_t)command_option(command, OPTION_THREAT_MULT, MULT_ONE);
        blow.threat_bonus = command_option(command, OPTION_THREAT_BONUS, 0);
    }
    return strike(zone, entity, &blow);
}

static void strike_in_think(zone_t *zone, const entity_t *receiver, const message_t *message, damage_kind_t kind)
{
    blow_t blow = {.source = message->from,
                   .kind = kind,
                   .amount = message->amount,
                   .threat_mult = MULT_ONE,
                   .is_from_think = true,
                   .is_swing = kind == DAMAGE_MELEE};
    /* It lands after this tick's review, so the next one could not tell from the entry. */
    if (!strike(zone, receiver, &blow) && receiver->hate_count)
        entity_set_flags(zone, receiver, HAS_CHANGED_LIST, true);
}

void message_swing(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    strike_in_think(zone, receiver, message, DAMAGE_MELEE);
}

void message_spell(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    strike_in_think(zone, receiver, message, DAMAGE_SPELL);
}

void message_attacked(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    if (message->count)
        listing_add(zone, receiver, message->from, REASON_ATTACK, 0);
    if (message->mult)
        patience_note_attack(zone, receiver, message->amount);
}
