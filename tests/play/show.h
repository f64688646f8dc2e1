/* A performance in progress: its cluster, and the clients that play on it. A call that fails has set the turn's fault.
 */
#ifndef TESTS_PLAY_SHOW_H
#define TESTS_PLAY_SHOW_H

#include "tests/play/ledger.h"
#include "tests/play/performance.h"
#include "tests/play/properties.h"
#include "tests/play/standby.h"

enum { WORKERS_AFTER_CHANGE = 4 };

typedef struct {
    agro_client_t *client;
    play_ledger_t ledger;
} play_seat_t;

typedef struct {
    play_script_t *script;
    const play_staging_t *staging;
    play_tally_t *tally;
    play_rig_t rig, standby;
    play_seat_t player, partner;   /* the partner has a client only if the staging says so */
    VEC(agro_event_t) area_events; /* the partner's, of this tick; the player's are in the turn */
    play_turn_t turn;
    random_t random;
    size_t next_line;
    bool is_first, has_gap;
    bool is_handing_over; /* the leader has been ordered to, and has yet to end */
    uint64_t hash;
    tick_t last_blow_at;  /* the last damage or the closing, whichever is later */
    tick_t standby_from;  /* the tick in which the standby started */
    play_staging_t left;  /* the blows that are still to fall */
    bool was_struck;      /* a worker of this coordinator was */
    play_holdings_t held; /* by this coordinator, before that */
} performance_t;

bool play_show_start(performance_t *show);
bool play_show_start_standby(performance_t *show);

/* After the leader's end: its standby leads, or else a new start. */
bool play_show_go_on(performance_t *show);

bool play_show_stop_cleanly(performance_t *show);

/* Whose turn it is to send that tick's batch. */
play_seat_t *play_show_sender(performance_t *show, tick_t tick);

/* The next message of this type, with the tick's events gathered on the way. */
const agro_message_t *play_show_await(performance_t *show, play_seat_t *seat, agro_message_type_t type);

/* These take what a call of libagro returned. The second reads the answer into the turn's scene, or the hash. */
bool play_show_call(performance_t *show, const play_seat_t *seat, agro_status_t status);
bool play_show_ask(performance_t *show, play_seat_t *seat, agro_status_t status, bool is_dump);

/* Takes NULL, for no trouble. */
bool play_show_is_untroubled(performance_t *show, const char *trouble);

#endif
