/* A soak's clients, all in one thread. Games send the ledger's batches: one under a name of its own, and two rivals
 * under one name. The auditor reads events, steps the clock, asks questions and gives orders.
 * Whatever returns false has left a fault in the ledger's findings. */
#ifndef TESTS_SOAK_CLIENTS_H
#define TESTS_SOAK_CLIENTS_H

#include "tests/play/rig.h"
#include "tests/soak/camps.h"
#include "tests/soak/ledger.h"

enum { GAME_LONER, GAME_RIVAL, GAME_OTHER_RIVAL, GAME_COUNT };

typedef struct {
    agro_client_t *client; /* NULL while there is none */
    uint64_t sender;       /* in the ledger; never used again */
    bool is_contested;
    bool is_hung;       /* it does not poll */
    bool asks_for_tick; /* with its next batch */
} soak_game_t;

/* Zero all but the pointers. */
typedef struct {
    play_rig_t *rig;
    ledger_t *ledger;
    camps_t *camps;
    agro_client_t *auditor;
    soak_game_t games[GAME_COUNT];
    uint64_t last_sender;
    uint64_t ticks_asked; /* by all of them, since one may not yet have seen another's step */

    /* From the auditor's answers. */
    unsigned open_requests;
    agro_reason_t refused; /* the last, which can only be for want of memory */
    uint64_t hash, answer_tick;
    ledger_witness_t witnesses[LEDGER_WITNESSES];
    uint64_t grunt_max_hp;
} soak_clients_t;

/* The ledger's witnesses, and one grunt that shows the settings. */
enum { SOAK_FIXTURES = LEDGER_WITNESSES + 1 };

/* Connects the auditor and the loner to a new world, and spawns the fixtures. */
bool soak_clients_open(soak_clients_t *clients);
void soak_clients_close(soak_clients_t *clients);

bool soak_open_game(soak_clients_t *clients, unsigned game);

/* One batch of the ledger. With `has_bad_row`, one of its commands must be refused. */
bool soak_send(soak_clients_t *clients, unsigned game, camps_work_t work, bool has_bad_row);

/* An empty batch from the auditor, which on a stepped cluster runs a tick. */
bool soak_step(soak_clients_t *clients);

/* `asked` is what a question or order of the auditor returned. */
bool soak_note_request(soak_clients_t *clients, agro_status_t asked);

/* Polls all that are not hung, until they have every answer and at most one of them has the rivals' name. Or
 * until the coordinator has died at the rig's crash point. */
bool soak_settle(soak_clients_t *clients);

/* Runs a tick and dumps the fixtures, as an audit needs. */
bool soak_dump_fixtures(soak_clients_t *clients);

#endif
