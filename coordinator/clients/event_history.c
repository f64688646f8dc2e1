#include "coordinator/clients/event_history.h"

#include "common/base/log.h"

#include <string.h>

enum { KIND_MASK = 0xffff };

static void forget_oldest(event_history_t *history)
{
    tick_events_t *oldest = &history->ticks.at[history->oldest++];
    history->first_tick = oldest->tick + 1;
    history->bytes -= oldest->outgoing->bytes;
    outgoing_free(oldest->outgoing);
    free(oldest->pieces);
    if (history->oldest > history->ticks.count / 2) {
        history->ticks.count -= history->oldest;
        memmove(history->ticks.at, oldest + 1, history->ticks.count * sizeof *oldest);
        history->oldest = 0;
    }
}

void event_history_free(event_history_t *history)
{
    while (history->oldest < history->ticks.count)
        forget_oldest(history);
    VEC_FREE(&history->ticks);
}

void event_history_skip_to(event_history_t *history, tick_t next_tick)
{
    if (next_tick == history->next_tick)
        return;
    event_history_free(history);
    history->first_tick = history->next_tick = next_tick;
}

/* One free() frees them all. */
static pieces_t *copy_pieces(const frame_t *given, size_t frames, size_t *bytes)
{
    size_t total = frames * sizeof(pieces_t);
    for (size_t i = 0; i < frames; i++)
        total += given[i].bytes;
    pieces_t *pieces = must_realloc(NULL, total, 1);
    piece_t *next = (piece_t *)(pieces + frames);
    for (size_t i = 0; i < frames; next += pieces[i++].count)
        pieces[i] = (pieces_t){memcpy(next, given[i].at, given[i].bytes), given[i].bytes / sizeof *next};
    *bytes += total;
    return pieces;
}

void event_history_add(event_history_t *history, const tick_outcome_t *outcome, uint64_t on_request)
{
    event_history_skip_to(history, outcome->tick);
    history->next_tick++;
    on_request |= EVENTS_ALWAYS_MADE;
    for (uint64_t absent = EVENTS_ON_REQUEST & ~on_request; absent; absent &= absent - 1)
        history->produced_from[__builtin_ctzll(absent)] = history->next_tick;

    size_t common_frames = outcome->event_frames + outcome->requested_frames;
    size_t frames = common_frames + outcome->crossing_frames;
    if (frames == 0)
        return;
    outgoing_t *outgoing = outgoing_new_tick(outcome->tick, frames);
    outgoing_add_copies(outgoing, outcome->events, outcome->event_frames, outcome->copier);
    outgoing_add_copies(outgoing, outcome->requested, outcome->requested_frames, outcome->copier);
    outgoing_add_copies(outgoing, outcome->crossings, outcome->crossing_frames, outcome->copier);
    *VEC_ADD(&history->ticks) = (tick_events_t){
        .tick = outcome->tick,
        .default_frames = (uint32_t)outcome->event_frames,
        .common_frames = (uint32_t)common_frames,
        .requested = on_request & ~EVENTS_OF_AREAS,
        .outgoing = outgoing,
        .pieces = outcome->pieces ? copy_pieces(outcome->pieces, frames, &outgoing->bytes) : NULL,
    };
    history->bytes += outgoing->bytes;
}

void event_history_trim(event_history_t *history, size_t limit_bytes)
{
    while (history->bytes > limit_bytes && history->oldest + 1 < history->ticks.count)
        forget_oldest(history);
}

bool event_history_holds(const event_history_t *history, tick_t from, uint64_t kinds)
{
    for (uint64_t wanted = kinds & EVENTS_ON_REQUEST; wanted; wanted &= wanted - 1)
        if (from < history->produced_from[__builtin_ctzll(wanted)])
            return false;
    return kinds == 0 || from >= history->first_tick;
}

static void add_filtered(outgoing_t *outgoing, const uint8_t *packed, size_t bytes, uint64_t kinds)
{
    Agro__Events *events = agro__events__unpack(NULL, bytes, packed);
    if (!events) {
        log_error("out of memory: %zu bytes are needed to choose a client's events", bytes);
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
        outgoing_add_message(outgoing, &events->base);
    agro__events__free_unpacked(events, NULL);
}

static outgoing_t *choose_frames(const tick_events_t *tick, uint64_t kinds)
{
    outgoing_t *chosen = outgoing_new_tick(tick->tick, tick->common_frames);
    for (size_t i = 0; i < tick->common_frames; i++) {
        zmq_msg_t *frame = &tick->outgoing->parts[1 + i];
        uint64_t held = i < tick->default_frames ? EVENTS_DEFAULT : tick->requested;
        if ((held & kinds) == held)
            outgoing_add_shared(chosen, frame);
        else if (held & kinds)
            add_filtered(chosen, zmq_msg_data(frame), zmq_msg_size(frame), kinds);
    }
    return chosen;
}

static pieces_t pieces_of_area(pieces_t all, uint64_t area)
{
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (all.at[middle].area < area)
            low = middle + 1;
        else
            high = middle;
    }
    pieces_t found = {all.at + low, 0};
    while (low + found.count < all.count && found.at[found.count].area == area)
        found.count++;
    return found;
}

static outgoing_t *choose_pieces(const tick_events_t *tick, uint64_t kinds, uint64_t area)
{
    size_t frames = tick->pieces ? tick->outgoing->count - 1 : 0;
    size_t count = 0;
    for (size_t i = 0; i < frames; i++)
        count += pieces_of_area(tick->pieces[i], area).count;
    outgoing_t *chosen = outgoing_new_tick(tick->tick, count);
    for (size_t i = 0; i < frames; i++) {
        zmq_msg_t *frame = &tick->outgoing->parts[1 + i];
        pieces_t pieces = pieces_of_area(tick->pieces[i], area);
        for (const piece_t *piece = pieces.at; piece < pieces.at + pieces.count; piece++) {
            if ((piece->kinds & kinds) == piece->kinds)
                outgoing_add_shared_piece(chosen, frame, piece->offset, piece->bytes);
            else if (piece->kinds & kinds)
                add_filtered(chosen, (const uint8_t *)zmq_msg_data(frame) + piece->offset, piece->bytes, kinds);
        }
    }
    return chosen;
}

static outgoing_t *choose_events(const tick_events_t *tick, uint64_t kinds, uint64_t area)
{
    outgoing_t *chosen = area ? choose_pieces(tick, kinds, area) : choose_frames(tick, kinds);
    if (chosen->count > 1)
        return chosen;
    outgoing_free(chosen);
    return NULL;
}

static size_t find_from(const event_history_t *history, tick_t from)
{
    size_t low = history->oldest;
    size_t high = history->ticks.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (history->ticks.at[middle].tick < from)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

outgoing_t *event_history_read(const event_history_t *history, tick_t *cursor, tick_t until, uint64_t kinds,
                               uint64_t area)
{
    size_t end = kinds ? history->ticks.count : 0;
    for (size_t i = find_from(history, *cursor); i < end && history->ticks.at[i].tick < until; i++) {
        outgoing_t *outgoing = choose_events(&history->ticks.at[i], kinds, area);
        if (outgoing) {
            *cursor = history->ticks.at[i].tick + 1;
            return outgoing;
        }
    }
    *cursor = until;
    return NULL;
}
