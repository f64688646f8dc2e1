#include "zoneworker/rules/effects.h"

#include "zoneworker/rules/references.h"

typedef struct {
    size_t offset;
    unsigned flag, lasts;
} effect_spec_t;

#define AS_EFFECT_SPEC(name, flag, lasts) {offsetof(rare_t, name), flag, lasts},
static const effect_spec_t specs[TIMER_COUNT] = {RARE_STATE(SKIP_ROW, AS_EFFECT_SPEC, SKIP_ROW)};

static tick_t until_of(const zone_t *zone, const entity_t *entity, effect_t effect)
{
    return (tick_t)rare_get(zone, entity, specs[effect].offset, sizeof(tick_t));
}

/* Ends all that lasts only as long as `ended`. */
static void end_what_lasts(zone_t *zone, const entity_t *entity, unsigned ended)
{
#define END_VALUE(name, type, max, lasts)                                                                              \
    if (ended == (lasts))                                                                                              \
        SET_RARE(zone, entity, name, 0);
#define END_LIST(name, item, most, lasts)                                                                              \
    if (ended == (lasts))                                                                                              \
        name##_resize(zone, entity, 0);
    RARE_STATE(END_VALUE, SKIP_ROW, END_LIST)
    for (effect_t effect = 0; effect < TIMER_COUNT; effect++) {
        if (specs[effect].lasts == ended && until_of(zone, entity, effect))
            effects_set(zone, entity, effect, 0);
    }
}

/* When the last hold ends, the entries are renewed, so that a long one costs no memory. */
static void set_flag(zone_t *zone, const entity_t *entity, unsigned flag, bool on)
{
    bool was_held = entity->flags & IS_HELD;
    entity_set_flags(zone, entity, flag, on);
    for (uint32_t i = 0; was_held && !(entity->flags & IS_HELD) && i < entity->hate_count; i++) {
        entry_t *entry = hates_edit(zone, entity, i);
        entry->renewed = entry->kept = zone->now;
    }
}

static void announce_control(zone_t *zone, const entity_t *entity, unsigned flag, tick_t until)
{
    control_t control = flag == IS_STUNNED ? CONTROL_STUN : flag == IS_ROOTED ? CONTROL_ROOT : CONTROL_INCAPACITATE;
    int64_t left_us = until ? (until - zone->now) * zone->settings->tick_us : 0;
    send_event(zone, (event_t){EVENT_CONTROLLED, .id = entity->id, .other = control, .amount = left_us});
}

void effects_set(zone_t *zone, const entity_t *entity, effect_t effect, tick_t until)
{
    if (specs[effect].flag & IS_CONTROLLED && until != until_of(zone, entity, effect))
        announce_control(zone, entity, specs[effect].flag, until);
    rare_set(zone, entity, specs[effect].offset, sizeof until, until);
    set_flag(zone, entity, specs[effect].flag, until);
    if (!until)
        end_what_lasts(zone, entity, effect);

    /* The effects that reach beyond the table. */
    if (effect == TIMER_fade_until)
        send_to_haters(zone, entity, (message_t){.kind = MESSAGE_FADED});
    if (effect == TIMER_slow_until)
        send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
    if (effect == TIMER_redirect_until && !until)
        references_set_recipient(zone, entity, 0, 0);
}

void effects_expire(zone_t *zone, const entity_t *entity)
{
    for (effect_t effect = 0; effect < TIMER_COUNT; effect++) {
        tick_t until = until_of(zone, entity, effect);
        if (until && until <= zone->now)
            effects_set(zone, entity, effect, 0);
    }
}

tick_t effects_next_expiry(const zone_t *zone, const entity_t *entity)
{
    tick_t next = TICK_NEVER;
    for (effect_t effect = 0; effect < TIMER_COUNT; effect++) {
        tick_t until = until_of(zone, entity, effect);
        next = until ? MIN(next, until) : next;
    }
    return next;
}

tick_t effects_last_end(const zone_t *zone, const entity_t *entity, unsigned flags)
{
    tick_t last = 0;
    for (effect_t effect = 0; effect < TIMER_COUNT; effect++) {
        if (specs[effect].flag & flags)
            last = MAX(last, until_of(zone, entity, effect));
    }
    return last;
}

void effects_end_with_fight(zone_t *zone, const entity_t *entity)
{
    if (entity->flags & IS_IMPATIENT)
        send_event(zone, (event_t){EVENT_UPDATED, .id = entity->id});
    entity_set_flags(zone, entity, FIGHT_FLAGS, false);
    if (entity->rare)
        end_what_lasts(zone, entity, FOR_THE_FIGHT);
}
