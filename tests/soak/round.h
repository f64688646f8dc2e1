/* One round of a soak: the games send, troubles strike while the tick runs, all settles, and the ledger is audited. */
#ifndef TESTS_SOAK_ROUND_H
#define TESTS_SOAK_ROUND_H

#include "tests/soak/clients.h"

typedef enum {
    TROUBLE_WORKER_KILL = 1 << 0,
    TROUBLE_COORDINATOR_KILL = 1 << 1,
    TROUBLE_STOP = 1 << 2,
    TROUBLE_RELOAD = 1 << 3,
    TROUBLE_RESIZE = 1 << 4,
    TROUBLE_TAKEOVER = 1 << 5,   /* a second client takes the rivals' name */
    TROUBLE_HANG = 1 << 6,       /* with a takeover: the first sleeps through the round, and comes back in the next */
    TROUBLE_LOST_REPLY = 1 << 7, /* alone, and if stepped: the coordinator dies between a commit and its replies */
} soak_trouble_t;

/* Whatever returns false has left a fault in `findings`. */
typedef struct {
    soak_findings_t *findings;
    random_t random;
    play_rig_t rig;
    ledger_t ledger;
    camps_t camps;
    soak_clients_t clients;
    uint64_t grunt_max_hp; /* as last written */
    uint64_t recoveries;   /* of this coordinator, at the last audit */
    unsigned rounds;
} soak_world_t;

/* Starts a new world on the rig, whose options the caller has set. */
bool soak_begin(soak_world_t *world);

/* `troubles` are bits of soak_trouble_t. */
bool soak_round(soak_world_t *world, camps_work_t work, unsigned troubles);

/* Replays the journal once more, and stops the cluster. */
bool soak_end(soak_world_t *world);

#endif
