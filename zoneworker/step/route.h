/* Workers check slices of the tick's commands, resolve their ids, and leave them where their owners look. A large input
 * has more slices than workers, so that one can stand in for another whose core is busy. */
#ifndef ZONEWORKER_STEP_ROUTE_H
#define ZONEWORKER_STEP_ROUTE_H

#include "zoneworker/step/step.h"

/* Scratch. A zeroed one is ready. */
typedef struct {
    slots_t slots, others; /* by command of a slice, for the plain ones */
    VEC(uint8_t) zones;
    VEC(routed_command_t) commands; /* the rest */
    slots_t holders;                /* by those */
} router_t;

void route_share(router_t *router, step_t *step);
/* What it used for its last slice. */
size_t router_bytes(const router_t *router);
void router_free(router_t *router);

/* After a barrier: this zone's commands of one group from one slice. Slices are in input order. */
unsigned route_slice_count(const step_t *step);
const routed_command_t *route_commands(const step_t *step, unsigned slice, unsigned group, size_t *count);

/* Whether any zone has commands of this group. */
bool route_has_group(const step_t *step, unsigned group);

#endif
