#include "zoneworker/rules/redirects.h"

#include "zoneworker/rules/effects.h"
#include "zoneworker/rules/listing.h"
#include "zoneworker/rules/references.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/rules/threat.h"

#include <string.h>

/* In Arrive, one who has just spawned has no view yet. */
static bool is_running(const zone_t *zone, const redirect_t *redirect)
{
    return redirect->to && (redirect->since == zone->now || redirects_recipient(zone, redirect));
}

/* A lone redirect counts as a stack of one. */
static uint32_t copy_running(const zone_t *zone, const entity_t *entity, redirect_t copy[REDIRECTS_MAX])
{
    redirect_t lone = {RARE(zone, entity, redirect_id), RARE(zone, entity, referred_at),
                       RARE(zone, entity, redirect_until), RARE(zone, entity, redirect_percent)};
    const redirect_t *had = lone.to ? &lone : redirects_of(zone, entity);
    uint32_t count = 0;
    for (uint32_t i = 0; i < (lone.to ? 1 : redirects_count(zone, entity)); i++) {
        if (is_running(zone, &had[i]))
            copy[count++] = had[i];
    }
    return count;
}

static reason_t stack(zone_t *zone, const entity_t *entity, redirect_t wanted)
{
    redirect_t running[REDIRECTS_MAX];
    uint32_t count = copy_running(zone, entity, running);
    uint32_t at = 0;
    while (at < count && running[at].to != wanted.to)
        at++;
    if (wanted.until && at == REDIRECTS_MAX)
        return REASON_TOO_MANY;
    if (wanted.until) {
        running[at] = wanted;
        count = MAX(count, at + 1);
    } else if (at < count) {
        count--;
        memmove(running + at, running + at + 1, (count - at) * sizeof *running);
    }
    effects_set(zone, entity, TIMER_redirect_until, 0);
    redirects_set(zone, entity, running, count);
    return REASON_NONE;
}

reason_t command_redirect(zone_t *zone, const entity_t *entity, const command_t *command)
{
    if (command->other == entity->slot)
        return REASON_BAD_VALUE;
    tick_t until = command->other ? command_until(zone, command) : 0;
    if (command_option(command, OPTION_STACK, false))
        return stack(zone, entity, (redirect_t){command->other_id, zone->now, until, (uint32_t)command->amount});
    if (until) {
        references_set_recipient(zone, entity, command->other, command->other_id);
        SET_RARE(zone, entity, redirect_percent, (uint32_t)command->amount);
    }
    effects_set(zone, entity, TIMER_redirect_until, until);
    redirects_resize(zone, entity, 0);
    return REASON_NONE;
}

void redirects_expire(zone_t *zone, const entity_t *entity)
{
    redirect_t kept[REDIRECTS_MAX];
    uint32_t count = 0;
    for (uint32_t i = 0; i < redirects_count(zone, entity); i++) {
        if (redirects_of(zone, entity)[i].until > zone->now)
            kept[count++] = redirects_of(zone, entity)[i];
    }
    if (count < redirects_count(zone, entity))
        redirects_set(zone, entity, kept, count);
}

tick_t redirects_next_expiry(const zone_t *zone, const entity_t *entity)
{
    tick_t next = TICK_NEVER;
    for (uint32_t i = 0; i < redirects_count(zone, entity); i++)
        next = MIN(next, redirects_of(zone, entity)[i].until);
    return next;
}

/* Shares are of the whole gain, oldest first, until none is left. */
void message_earned(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    threat_t left = message->amount;
    for (uint32_t i = 0; i < redirects_count(zone, receiver); i++) {
        const redirect_t *redirect = &redirects_of(zone, receiver)[i];
        slot_t recipient = redirects_recipient(zone, redirect);
        threat_t share = recipient ? MIN(left, threat_scaled(message->amount, redirect->percent, PERCENT_ALL)) : 0;
        if (share)
            send_to(zone, receiver, message->from,
                    (message_t){.kind = MESSAGE_SHARE, .subject = recipient, .amount = share});
        left -= share;
    }
}

/* The share stays with the source if the recipient cannot be listed. */
void message_share(zone_t *zone, const entity_t *receiver, const message_t *message)
{
    uint32_t index = hates_find(zone, receiver, message->from);
    threat_t share =
        index < receiver->hate_count ? MIN(message->amount, hates_of(zone, receiver).entries[index].threat) : 0;
    if (share && listing_add(zone, receiver, message->subject, REASON_REDIRECT, share) != NOT_LISTED)
        hates_edit(zone, receiver, index)->threat -= share;
}
