/* Carries out what an operator asks of a running cluster, between ticks: a reload or a resize. */
#ifndef COORDINATOR_ADMIN_H
#define COORDINATOR_ADMIN_H

#include "common/files/worldfile.h"
#include "coordinator/clients/question_queue.h"
#include "coordinator/reload.h"
#include "coordinator/world/world.h"

typedef struct {
    world_t *world;
    store_t *store;
    unsigned workers_max; /* that there are descriptors for */
    worldfile_request_t world_file;
    bool stepped, replay;
    reload_kind_t reload_kind;
    reload_t *reload;          /* in progress, or NULL */
    question_queue_t *waiting; /* where the order for that waits for its answer, or NULL */
} admin_t;

/* These return false, having logged why, only if the cluster must stop. The second answers the order, which must come
 * from question_queue_take_order. Both may leave a reload in progress, and neither may be called while one is. */
bool admin_reload(admin_t *admin, reload_kind_t kind);
bool admin_obey(admin_t *admin, const Agro__Admin *order, question_queue_t *questions);

/* Waits for the reload in progress, if there is one, and takes it up. */
bool admin_finish_reload(admin_t *admin);

#endif
