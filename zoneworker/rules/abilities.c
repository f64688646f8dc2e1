#include "zoneworker/rules/abilities.h"

#include "zoneworker/rules/casts.h"
#include "zoneworker/rules/chance.h"
#include "zoneworker/rules/forms.h"
#include "zoneworker/rules/patience.h"
#include "zoneworker/rules/picks.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/threat.h"

/* `place` is among its template's abilities. */
static const ability_t *ability_at(const zone_t *zone, const entity_t *npc, unsigned place)
{
    return &settings_abilities(zone->settings)[entity_template(zone, npc)->abilities[place]];
}

static tick_t draw(const zone_t *zone, const entity_t *npc, chance_t purpose, unsigned place, span_t span)
{
    random_t chance = chance_for(zone, npc, purpose);
    chance.state += place;
    tick_t spread = span_most(span) - span_least(span);
    return span_least(span) + (spread ? random_below(&chance, MIN(spread, TICK_NEVER - 1) + 1) : 0);
}

/* Gives it a timer for each of its template's abilities, and keeps those that it has. */
static void fit_timers(zone_t *zone, const entity_t *npc, tick_t since)
{
    const template_t *template = entity_template(zone, npc);
    const ability_timer_t *had = ability_timers_of(zone, npc);
    uint32_t had_count = ability_timers_count(zone, npc);
    bool fits = had_count == template->ability_count;
    for (uint32_t i = 0; fits && i < had_count; i++)
        fits = had[i].ability == template->abilities[i];
    if (fits)
        return;
    ability_timer_t timers[TEMPLATE_ABILITIES_MAX];
    for (unsigned place = 0; place < template->ability_count; place++) {
        tick_t first = draw(zone, npc, CHANCE_FIRST_USE, place, ability_at(zone, npc, place)->first);
        timers[place] = (ability_timer_t){template->abilities[place], tick_after(since, first)};
        for (uint32_t i = 0; i < had_count; i++)
            timers[place] = had[i].ability == template->abilities[place] ? had[i] : timers[place];
    }
    ability_timers_set(zone, npc, timers, template->ability_count);
}

static void land(zone_t *zone, const entity_t *npc, uint32_t number, slot_t pick)
{
    const ability_t *ability = &settings_abilities(zone->settings)[number];
    send_event(zone, (event_t){EVENT_CAST, .id = npc->id, .other = zone->views[pick].id, .amount = number});
    if (ability->damage)
        send_to(zone, npc, pick, (message_t){.kind = MESSAGE_SPELL, .amount = ability->damage});
    if (ability->heal)
        send_to(zone, npc, pick, (message_t){.kind = MESSAGE_MEND, .amount = ability->heal});
    for (uint32_t i = 0; ability->wipe_threat && i < npc->hate_count; i++) {
        hates_edit(zone, npc, i)->threat = 0;
        entity_set_flags(zone, npc, HAS_CHANGED_LIST, true);
    }
    if (ability->become) {
        forms_become(zone, npc, (uint16_t)(ability->become - 1));
        fit_timers(zone, npc, zone->now);
    }
}

static void use(zone_t *zone, const entity_t *npc, unsigned place, slot_t pick)
{
    const ability_t *ability = ability_at(zone, npc, place);
    uint32_t number = entity_template(zone, npc)->abilities[place];
    tick_t wait =
        span_most(ability->every) ? MAX(1, draw(zone, npc, CHANCE_NEXT_USE, place, ability->every)) : TICK_NEVER;
    ability_timers_edit(zone, npc, place, 1)->ready_at = tick_after(zone->now, wait);
    if (ability_picks_an_enemy(ability)) {
        hates_edit(zone, npc, hates_find(zone, npc, pick))->kept = zone->now;
        patience_note_attempt(zone, npc);
    }
    if (ability->cast_time)
        casts_begin(zone, npc, number, zone->views[pick].id, tick_after(zone->now, ability->cast_time));
    else
        land(zone, npc, number, pick);
}

static bool may_start(const entity_t *npc)
{
    return npc->state == STATE_COMBAT &&
           !(npc->flags & (IS_CASTING | IS_STUNNED | IS_INCAPACITATED | IS_FLEEING | HAS_ERRAND));
}

/* Those after one that seeks an ally wait for the answer, which comes within this Think. */
static tick_t use_first_ready(zone_t *zone, const entity_t *npc, unsigned from_place, bool reviewing)
{
    const ability_timer_t *timers = ability_timers_of(zone, npc);
    tick_t next = TICK_NEVER;
    for (unsigned place = from_place; place < entity_template(zone, npc)->ability_count; place++) {
        const ability_t *ability = ability_at(zone, npc, place);
        if (timers[place].ready_at > zone->now) {
            next = MIN(next, timers[place].ready_at);
        } else if (ability->pick == PICK_WEAKEST_ALLY && reviewing) {
            picks_seek_ally(zone, npc, ability);
            send_to(zone, npc, npc->slot,
                    (message_t){.kind = MESSAGE_ALLY_SOUGHT, .amount = ALLY_ROUNDS, .count = place});
            return zone->now + 1;
        } else if (ability->pick != PICK_WEAKEST_ALLY && is_at_or_below(npc->hp, npc->max_hp, ability->below_hp)) {
            /* Anyone's step could give it a pick, and only its target's would wake it. */
            next = zone->now + 1;
            slot_t pick = picks_choose(zone, npc, ability);
            if (pick) {
                use(zone, npc, place, pick);
                break;
            }
        }
    }
    return next;
}

void message_ally_sought(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    if (message->amount) {
        send_to(zone, receiver, receiver->slot,
                (message_t){.kind = MESSAGE_ALLY_SOUGHT, .amount = message->amount - 1, .count = message->count});
        return;
    }
    slot_t ally = picks_take_ally(zone, receiver);
    /* One that has turned home since has lost its timers, even if it was turned round again. */
    if (!may_start(receiver) || !ability_timers_count(zone, receiver))
        return;
    if (ally)
        use(zone, receiver, message->count, ally);
    else
        use_first_ready(zone, receiver, message->count + 1, true);
}

/* An enemy that leaves its list interrupts it at once. An ally has to be watched. */
static tick_t go_on_casting(zone_t *zone, const entity_t *npc)
{
    uint32_t number = RARE(zone, npc, cast_ability);
    slot_t slot = holder_of(zone, RARE(zone, npc, cast_pick));
    const view_t *pick = &zone->views[slot];
    bool is_ally = slot != npc->slot && hates_find(zone, npc, slot) == npc->hate_count;
    if (!slot || pick->born == zone->now || (is_ally && pick->state != STATE_COMBAT)) {
        casts_interrupt(zone, npc, REASON_LOST);
    } else if (zone->now < RARE(zone, npc, cast_until)) {
        return is_ally ? zone->now + 1 : RARE(zone, npc, cast_until);
    } else if (slot != npc->slot &&
               !is_within(npc, pick, range_of(zone, npc, &settings_abilities(zone->settings)[number]))) {
        casts_interrupt(zone, npc, REASON_OUT_OF_RANGE);
    } else if (slot != npc->slot && !is_in_sight(zone, npc, pick)) {
        casts_interrupt(zone, npc, REASON_OUT_OF_SIGHT);
    } else {
        casts_end(zone, npc);
        land(zone, npc, number, slot);
    }
    return zone->now + 1;
}

tick_t abilities_think(zone_t *zone, const entity_t *npc, tick_t since, bool reviewing)
{
    fit_timers(zone, npc, since);
    tick_t next = npc->flags & IS_CASTING ? go_on_casting(zone, npc) : TICK_NEVER;
    tick_t ready = may_start(npc) ? use_first_ready(zone, npc, 0, reviewing) : TICK_NEVER;
    return MIN(next, ready);
}

bool abilities_await_health(const zone_t *zone, const entity_t *npc)
{
    for (unsigned place = 0; place < entity_template(zone, npc)->ability_count; place++) {
        uint32_t below = ability_at(zone, npc, place)->below_hp;
        if (below < PERCENT_ALL && is_at_or_below(npc->hp, npc->max_hp, below))
            return true;
    }
    return false;
}

static bool senses_any_entry(const zone_t *zone, const entity_t *npc, uint32_t range)
{
    hates_t hates = hates_of(zone, npc);
    for (uint32_t i = 0; i < hates.count; i++) {
        if (can_sense(zone, npc, &zone->views[hates.slots[i]], range))
            return true;
    }
    return false;
}

bool abilities_can_answer(const zone_t *zone, const entity_t *npc)
{
    for (unsigned place = 0; place < entity_template(zone, npc)->ability_count; place++) {
        const ability_t *ability = ability_at(zone, npc, place);
        if (ability_picks_an_enemy(ability) && span_most(ability->every) &&
            is_at_or_below(npc->hp, npc->max_hp, ability->below_hp) &&
            senses_any_entry(zone, npc, range_of(zone, npc, ability)))
            return true;
    }
    return false;
}
