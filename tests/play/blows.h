/* What a staging does to the processes of a performance. */
#ifndef TESTS_PLAY_BLOWS_H
#define TESTS_PLAY_BLOWS_H

#include "tests/play/show.h"

typedef enum {
    BLOW_KILL_WORKER,
    BLOW_STOP_WORKER,
    BLOW_KILL_LEADER,
    BLOW_STOP_LEADER,
    BLOW_ORDER_HANDOVER,
    BLOW_KILL_STANDBY,
    BLOW_KILL_STANDBYS_WORKER,
    BLOW_NONE
} blow_kind_t;

typedef struct {
    blow_kind_t kind;
    pid_t worker;
} blow_t;

/* Before a tick is asked for, and straight after. */
blow_t play_plan_blow(performance_t *show);
bool play_strike(performance_t *show, blow_t blow);

/* Recoveries must leave a coordinator holding no more than it did. */
bool play_check_holdings(performance_t *show);

#endif
