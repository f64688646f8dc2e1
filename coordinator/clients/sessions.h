/* The clients that have said Hello, and what each has yet to be sent: a place in the event history and an outbox.
 * Posting only queues. Nothing is sent, and no session is freed, outside sessions_flush. */
#ifndef COORDINATOR_CLIENTS_SESSIONS_H
#define COORDINATOR_CLIENTS_SESSIONS_H

#include "coordinator/clients/event_history.h"

#include <sys/queue.h>

enum { OUTBOX_REPLIES_MAX = 2 * QUEUE_BATCHES_MAX, OUTBOX_BYTES_MAX = 128 << 20, SESSION_BUCKETS = 1024 };

typedef struct session {
    LIST_ENTRY(session) in_all, by_route, by_name;
    route_t route;
    int connection;  /* the descriptor that its Hello came through */
    uint64_t serial; /* no other session has had it; never 0 */
    char name[CLIENT_NAME_BYTES];
    uint64_t sender_id, attempt; /* from its Hello */
    tick_t from_tick;            /* where its events began */
    bool read_only;
    bool ending;        /* it takes no more requests, and goes once its outbox is empty */
    uint64_t kinds;     /* of event */
    uint64_t client;    /* its name's key, if it has a lease */
    uint64_t held_area; /* the serial of the latest that it asked for; 0 for the whole world */
    uint64_t area;      /* that of the events at its cursor */
    tick_t area_from;   /* events before this tick were not sorted by it */
    tick_t cursor;      /* the first tick whose events it has not been given */
    tick_t told;        /* its last Tick or Gap accounted for the ticks before this one */
    bool tick_owed;     /* it must hear how far the world has got, even if it has no events there */
    outgoing_t *first;  /* the outbox */
    outgoing_t *last;
    size_t replies, bytes;
    int64_t sent_ns;    /* when it last took a message */
    int64_t blocked_ns; /* since when it has taken none that was ready; 0 if it keeps up */
} session_t;

typedef struct {
    void *socket;
    const event_history_t *history;
    /* Called as a session starts to end: whoever points to it must let go. */
    void (*ended)(void *context, const session_t *session);
    void *context;

    LIST_HEAD(, session) all, by_route[SESSION_BUCKETS], by_name[SESSION_BUCKETS];
    size_t count; /* ending ones too */
    uint64_t last_serial;
    uint64_t gaps;
    uint64_t refusals[REASON_COUNT]; /* of whole requests */
} sessions_t;

/* The route must have no session. Its events start at the next tick. */
session_t *sessions_open(sessions_t *sessions, const route_t *route, const char *name, bool read_only);

/* Drops it at once, with its outbox. */
void sessions_close(sessions_t *sessions, session_t *session);

/* Drops its outbox, and closes it once it has been told why. */
void sessions_end(sessions_t *sessions, session_t *session, reason_t reason, const char *detail);

/* NULL if there is none. Only the first finds sessions that are ending. Read-only clients have names of their own, so
 * that none can push out a game server. */
session_t *sessions_by_route(const sessions_t *sessions, const route_t *route);
session_t *sessions_by_name(const sessions_t *sessions, const char *name, bool read_only);

/* The session that sent a batch, or NULL if it has ended. */
session_t *sessions_by_serial(const sessions_t *sessions, const char *name, uint64_t serial);

/* Takes the message, which will follow the events of every tick committed so far. `session` may be NULL. */
void sessions_post(sessions_t *sessions, session_t *session, outgoing_t *outgoing);

/* The same for an answer that changes the session's area from `tick` on. That may be the one after a running tick. */
void sessions_post_change_of_area(sessions_t *sessions, session_t *session, outgoing_t *answer, tick_t tick);

/* Moves a new session back to an earlier tick, or tells it of the gap. */
void sessions_resume(sessions_t *sessions, session_t *session, uint64_t from_tick);

void sessions_owe_all_a_tick(sessions_t *sessions);

/* The next flush tells it the latest tick, and so finds out if it has gone. */
void sessions_break_silence(session_t *session);

/* Sends each session what it will take, and closes those that are gone or too far behind. Returns the time by which it
 * should be called again. */
int64_t sessions_flush(sessions_t *sessions, int64_t now_ns);

/* Sends each something to ignore, which is the only way to learn who has gone. Then flush. */
void sessions_probe(sessions_t *sessions);

/* The kinds of event that anybody wants. */
uint64_t sessions_kinds(const sessions_t *sessions);

#endif
