/* The loops that hand commands to the rules. */
#ifndef ZONEWORKER_STEP_APPLY_H
#define ZONEWORKER_STEP_APPLY_H

#include "zoneworker/step/step.h"

/* This zone's commands of one group, in input order. */
void apply_commands(step_t *step, unsigned group);
/* This tick's `clear` commands, which name no entity. */
void apply_clears(step_t *step);

/* Before the arrivals. Wakes those who may spend their last tick on another map, as an `open` follows their `clear`. */
void apply_openings(step_t *step);

#endif
