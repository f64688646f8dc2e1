#include "coordinator/clients/feed.h"

#include "common/base/log.h"

#include <string.h>

enum { KIND_MASK = 0xffff };

static void forget_oldest(feed_t *feed)
{
    feed_tick_t *oldest = &feed->ticks.at[feed->oldest++];
    feed->first_tick = oldest->tick + 1;
    feed->bytes -= oldest->parcel->bytes;
    parcel_free(oldest->parcel);
    if (feed->oldest > feed->ticks.count / 2) {
        feed->ticks.count -= feed->oldest;
        memmove(feed->ticks.at, oldest + 1, feed->ticks.count * sizeof *oldest);
        feed->oldest = 0;
    }
}

void feed_free(feed_t *feed)
{
    while (feed->oldest < feed->ticks.count)
        forget_oldest(feed);
    VEC_FREE(&feed->ticks);
}

void feed_skip_to(feed_t *feed, tick_t next_tick)
{
    if (next_tick == feed->next_tick)
        return;
    feed_free(feed);
    feed->first_tick = feed->next_tick = next_tick;
}

void feed_add(feed_t *feed, const engine_outcome_t *outcome, uint64_t on_request)
{
    feed_skip_to(feed, outcome->tick);
    feed->next_tick++;
    for (uint64_t absent = EVENTS_ON_REQUEST & ~on_request; absent; absent &= absent - 1)
        feed->produced_from[__builtin_ctzll(absent)] = feed->next_tick;

    size_t frames = outcome->event_frames + outcome->requested_frames;
    if (frames == 0)
        return;
    parcel_t *parcel = parcel_new_tick(outcome->tick, frames);
    parcel_add_copies(parcel, outcome->events, outcome->event_frames);
    parcel_add_copies(parcel, outcome->requested, outcome->requested_frames);
    *VEC_ADD(&feed->ticks) = (feed_tick_t){outcome->tick, (uint32_t)outcome->event_frames, on_request, parcel};
    feed->bytes += parcel->bytes;
}

void feed_trim(feed_t *feed, size_t limit_bytes)
{
    while (feed->bytes > limit_bytes && feed->oldest + 1 < feed->ticks.count)
        forget_oldest(feed);
}

bool feed_holds(const feed_t *feed, tick_t from, uint64_t kinds)
{
    for (uint64_t wanted = kinds & EVENTS_ON_REQUEST; wanted; wanted &= wanted - 1)
        if (from < feed->produced_from[__builtin_ctzll(wanted)])
            return false;
    return kinds == 0 || from >= feed->first_tick;
}

static void add_filtered(parcel_t *parcel, zmq_msg_t *frame, uint64_t kinds)
{
    Agro__Events *events = agro__events__unpack(NULL, zmq_msg_size(frame), zmq_msg_data(frame));
    if (!events) {
        log_error("out of memory: %zu bytes are needed to choose a client's events", zmq_msg_size(frame));
        abort();
    }
    size_t kept = 0;
    for (size_t row = 0; row < events->n_kind; row++) {
        if (!(kinds & EVENT_BIT(events->kind[row] & KIND_MASK)))
            continue;
        events->kind[kept] = events->kind[row];
        events->id[kept] = events->id[row];
        events->other[kept] = events->other[row];
        events->amount[kept] = events->amount[row];
        events->value[kept++] = events->value[row];
    }
    events->n_kind = events->n_id = events->n_other = events->n_amount = events->n_value = kept;
    if (kept > 0)
        parcel_add_message(parcel, &events->base);
    agro__events__free_unpacked(events, NULL);
}

static parcel_t *choose_events(const feed_tick_t *tick, uint64_t kinds)
{
    parcel_t *all = tick->parcel;
    parcel_t *chosen = parcel_new_tick(tick->tick, all->count - 1);
    for (size_t i = 1; i < all->count; i++) {
        uint64_t held = i <= tick->default_frames ? EVENTS_DEFAULT : tick->requested;
        if ((held & kinds) == held)
            parcel_add_shared(chosen, &all->parts[i]);
        else if (held & kinds)
            add_filtered(chosen, &all->parts[i], kinds);
    }
    if (chosen->count > 1)
        return chosen;
    parcel_free(chosen);
    return NULL;
}

static size_t find_from(const feed_t *feed, tick_t from)
{
    size_t low = feed->oldest;
    size_t high = feed->ticks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (feed->ticks.at[middle].tick < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

parcel_t *feed_read(const feed_t *feed, tick_t *cursor, tick_t until, uint64_t kinds)
{
    size_t end = kinds ? feed->ticks.count : 0;
    for (size_t i = find_from(feed, *cursor); i < end && feed->ticks.at[i].tick < until; i++) {
        parcel_t *parcel = choose_events(&feed->ticks.at[i], kinds);
        if (parcel) {
            *cursor = feed->ticks.at[i].tick + 1;
            return parcel;
        }
    }
    *cursor = until;
    return NULL;
}
