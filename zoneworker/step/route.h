/* Each worker checks one slice of the tick's commands, resolves their ids, and leaves them where their owners look. */
#ifndef ZONEWORKER_STEP_ROUTE_H
#define ZONEWORKER_STEP_ROUTE_H

#include "zoneworker/step/step.h"

/* Scratch. A zeroed one is ready. */
typedef struct {
    VEC(routed_command_t) commands;
    slots_t holders; /* by command, with several zones */
} router_t;

void route_slice(router_t *router, step_t *step);
void router_free(router_t *router);

/* After a barrier: this zone's commands of one group from the slice of zone `from`. Slices are in input order. */
const routed_command_t *route_commands(const step_t *step, unsigned from, unsigned group, size_t *count);

/* Whether any zone has commands of this group. */
bool route_has_group(const step_t *step, unsigned group);

#endif
