/* Carries out what an operator asks of a running cluster, between ticks: a reload or a resize. */
#ifndef COORDINATOR_ADMIN_H
#define COORDINATOR_ADMIN_H

#include "common/files/worldfile.h"
#include "coordinator/clients/question_queue.h"
#include "coordinator/store/store.h"
#include "coordinator/world/world.h"

typedef struct {
    world_t *world;
    store_t *store;
    unsigned workers_max; /* that there are descriptors for */
    worldfile_request_t world_file;
} admin_t;

/* Both return false, having logged why, only if the cluster must stop. The second answers the order, which must come
 * from question_queue_take_order. */
bool admin_reload(const admin_t *admin);
bool admin_obey(const admin_t *admin, const Agro__Admin *order, question_queue_t *questions);

#endif
