#include "coordinator/clients/sessions.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#define SILENCE_NS SECOND_NS
#define RETRY_MIN_NS MS_NS
#define RETRY_MAX_NS (100 * MS_NS)

static size_t route_bucket(const route_t *route)
{
    return XXH3_64bits(route->at, route->bytes) % SESSION_BUCKETS;
}

static size_t name_bucket(const char *name)
{
    return XXH3_64bits(name, strlen(name)) % SESSION_BUCKETS;
}

session_t *sessions_by_route(const sessions_t *sessions, const route_t *route)
{
    session_t *session = LIST_FIRST(&sessions->by_route[route_bucket(route)]);
    while (session && (session->route.bytes != route->bytes || memcmp(session->route.at, route->at, route->bytes) != 0))
        session = LIST_NEXT(session, by_route);
    return session;
}

session_t *sessions_by_name(const sessions_t *sessions, const char *name, bool read_only)
{
    session_t *session = LIST_FIRST(&sessions->by_name[name_bucket(name)]);
    while (session && (session->ending || session->read_only != read_only || strcmp(session->name, name) != 0))
        session = LIST_NEXT(session, by_name);
    return session;
}

session_t *sessions_by_serial(const sessions_t *sessions, const char *name, uint64_t serial)
{
    session_t *session = sessions_by_name(sessions, name, false);
    return session && session->serial == serial ? session : NULL;
}

session_t *sessions_open(sessions_t *sessions, const route_t *route, const char *name, bool read_only)
{
    session_t *session = must_calloc(1, sizeof *session);
    session->route = *route;
    session->serial = ++sessions->last_serial;
    snprintf(session->name, sizeof session->name, "%s", name);
    session->read_only = read_only;
    session->from_tick = session->cursor = session->told = sessions->history->next_tick;
    size_t of_route = route_bucket(route);
    size_t of_name = name_bucket(name);
    LIST_INSERT_HEAD(&sessions->all, session, in_all);
    LIST_INSERT_HEAD(&sessions->by_route[of_route], session, by_route);
    LIST_INSERT_HEAD(&sessions->by_name[of_name], session, by_name);
    sessions->count++;
    return session;
}

/* ---- The outbox ---- */

static void put_first(session_t *session, outgoing_t *outgoing)
{
    outgoing->next = session->first;
    if (!session->first)
        session->last = outgoing;
    session->first = outgoing;
    session->replies++;
    session->bytes += outgoing->bytes;
}

static void put_last(session_t *session, outgoing_t *outgoing)
{
    *(session->first ? &session->last->next : &session->first) = outgoing;
    session->last = outgoing;
    session->replies++;
    session->bytes += outgoing->bytes;
}

static void drop_first(session_t *session)
{
    outgoing_t *outgoing = session->first;
    session->first = outgoing->next;
    session->replies--;
    session->bytes -= outgoing->bytes;
    outgoing_free(outgoing);
}

void sessions_post(sessions_t *sessions, session_t *session, outgoing_t *outgoing)
{
    if (!session || session->ending) {
        outgoing_free(outgoing);
        return;
    }
    outgoing->after = sessions->history->next_tick;
    put_last(session, outgoing);
}

void sessions_post_change_of_area(sessions_t *sessions, session_t *session, outgoing_t *answer, tick_t tick)
{
    answer->changes_area = true;
    answer->area = session->held_area;
    sessions_post(sessions, session, answer);
    answer->after = tick;
}

/* ---- Ending ---- */

static void let_go(sessions_t *sessions, session_t *session)
{
    if (!session->ending)
        sessions->ended(sessions->context, session);
    session->ending = true;
    session->kinds = 0;
    while (session->first)
        drop_first(session);
}

void sessions_close(sessions_t *sessions, session_t *session)
{
    let_go(sessions, session);
    LIST_REMOVE(session, in_all);
    LIST_REMOVE(session, by_route);
    LIST_REMOVE(session, by_name);
    sessions->count--;
    free(session);
}

void sessions_end(sessions_t *sessions, session_t *session, reason_t reason, const char *detail)
{
    let_go(sessions, session);
    put_last(session, outgoing_new_error(reason, detail));
    sessions->refusals[reason]++;
}

/* ---- Sending ---- */

/* The client has to dump anyway, so it goes on from the present: from the oldest tick it would soon fall off again. */
static outgoing_t *skip_gap(sessions_t *sessions, session_t *session)
{
    Agro__Gap gap = AGRO__GAP__INIT;
    gap.from_tick = session->cursor;
    gap.next_tick = session->cursor = sessions->history->next_tick;
    session->tick_owed = true;
    sessions->gaps++;
    log_warning("client \"%s\" missed the events of ticks %u to %u, which are no longer held", session->name,
                (unsigned)gap.from_tick, session->cursor - 1);
    return outgoing_new(REPLY(GAP, gap, &gap), 0);
}

void sessions_resume(sessions_t *sessions, session_t *session, uint64_t from_tick)
{
    if (from_tick >= session->cursor)
        return;
    session->from_tick = session->cursor = session->told = (tick_t)from_tick;
    session->tick_owed = true;
    /* The Welcome must not wait for the events that it announces. */
    for (outgoing_t *outgoing = session->first; outgoing; outgoing = outgoing->next)
        outgoing->after = 0;
    if (!event_history_holds(sessions->history, session->cursor, session->kinds))
        put_last(session, skip_gap(sessions, session));
}

/* The Tick or Gap that must go before the outbox's first reply, if any. */
static outgoing_t *next_news(sessions_t *sessions, session_t *session)
{
    const event_history_t *history = sessions->history;
    tick_t until = session->first ? MIN(session->first->after, history->next_tick) : history->next_tick;
    if (session->ending || (session->first && until == 0))
        return NULL;
    if (session->cursor < until) {
        if (session->kinds && session->cursor < MAX(history->first_tick, session->area_from))
            return skip_gap(sessions, session);
        outgoing_t *events = event_history_read(history, &session->cursor, until, session->kinds, session->area);
        if (events) {
            session->told = session->cursor;
            return events;
        }
    }
    /* A client must never resume in a new area from a tick of the old one. */
    bool changes_area = session->first && session->first->changes_area;
    bool owed = (session->tick_owed || changes_area) && session->told < session->cursor;
    if (session->cursor == history->next_tick)
        session->tick_owed = false;
    if (!owed)
        return NULL;
    session->told = session->cursor;
    return outgoing_new_tick(session->cursor - 1, 0);
}

static send_result_t send_all(sessions_t *sessions, session_t *session, int64_t now_ns)
{
    for (;;) {
        outgoing_t *news = next_news(sessions, session);
        if (news)
            put_first(session, news);
        if (!session->first || session->first->after > sessions->history->next_tick)
            return SEND_DONE;
        send_result_t result = outgoing_send(session->first, sessions->socket, &session->route);
        if (result != SEND_DONE)
            return result;
        if (session->first->changes_area)
            session->area = session->first->area;
        drop_first(session);
        session->sent_ns = now_ns;
        session->blocked_ns = 0;
    }
}

static int64_t flush_one(sessions_t *sessions, session_t *session, int64_t now_ns)
{
    if (now_ns - session->sent_ns >= SILENCE_NS && !session->first) {
        session->told = 0;
        session->tick_owed = true;
    }
    send_result_t result = send_all(sessions, session, now_ns);
    if (result == SEND_PEER_GONE || (result == SEND_DONE && session->ending)) {
        sessions_close(sessions, session);
        return INT64_MAX;
    }
    if (result == SEND_DONE)
        return session->cursor == 0 || session->first ? INT64_MAX : session->sent_ns + SILENCE_NS;

    if (session->replies > OUTBOX_REPLIES_MAX || session->bytes > OUTBOX_BYTES_MAX) {
        log_warning("client \"%s\" left %zu replies of %zu bytes unread; its session is over", session->name,
                    session->replies, session->bytes);
        sessions_end(sessions, session, REASON_TOO_SLOW, "over 131,072 replies or 128 MiB were left unread");
    }
    /* The socket's descriptor tells when a peer has room again, but any other call on the socket may swallow that. */
    if (!session->blocked_ns)
        session->blocked_ns = now_ns;
    return now_ns + MIN(MAX(now_ns - session->blocked_ns, RETRY_MIN_NS), RETRY_MAX_NS);
}

int64_t sessions_flush(sessions_t *sessions, int64_t now_ns)
{
    int64_t again_ns = INT64_MAX;
    for (session_t *session = LIST_FIRST(&sessions->all), *next; session; session = next) {
        next = LIST_NEXT(session, in_all);
        int64_t due_ns = flush_one(sessions, session, now_ns);
        again_ns = MIN(again_ns, due_ns);
    }
    return again_ns;
}

void sessions_probe(sessions_t *sessions)
{
    const Agro__Reply nothing = AGRO__REPLY__INIT;
    for (session_t *session = LIST_FIRST(&sessions->all); session; session = LIST_NEXT(session, in_all))
        if (!session->first)
            put_last(session, outgoing_new(&nothing, 0));
}

void sessions_owe_all_a_tick(sessions_t *sessions)
{
    for (session_t *session = LIST_FIRST(&sessions->all); session; session = LIST_NEXT(session, in_all))
        session->tick_owed = true;
}

void sessions_break_silence(session_t *session)
{
    session->sent_ns -= SILENCE_NS;
}

uint64_t sessions_kinds(const sessions_t *sessions)
{
    uint64_t kinds = 0;
    for (const session_t *session = LIST_FIRST(&sessions->all); session; session = LIST_NEXT(session, in_all))
        kinds |= session->kinds;
    return kinds;
}
