/* Passing the lead to a standby. The world runs on until the standby has caught up and nothing is being written in the
 * background. If the standby then does not take the lead, this cluster keeps it. */
#ifndef COORDINATOR_HANDOVER_H
#define COORDINATOR_HANDOVER_H

#include "coordinator/admin.h"
#include "coordinator/world/snapshots.h"

typedef struct {
    const admin_t *admin;
    const snapshots_t *snapshots;
    bool is_wanted;
    int64_t until_ns;
    question_queue_t *waiting; /* where the order for it waits for its answer, or NULL */
    standby_t successor;
} handover_t;

/* `waiting` may be NULL. If there is no standby, it is refused at once. */
void handover_ask(handover_t *handover, question_queue_t *waiting);

/* While it is wanted, between ticks: whether it may follow the next tick, or come now. Refuses it if the standby has
 * gone, or has taken too long. */
bool handover_is_ready(handover_t *handover);

/* Straight after that. With LEAD_PASSED, the sockets must close at once, and nothing more may be written. */
handed_t handover_carry_out(handover_t *handover);

#endif
