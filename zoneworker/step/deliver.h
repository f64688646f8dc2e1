/* The loop that hands a round's messages to the rules. */
#ifndef ZONEWORKER_STEP_DELIVER_H
#define ZONEWORKER_STEP_DELIVER_H

#include "zoneworker/step/step.h"

/* The messages must be sorted. */
void deliver_messages(step_t *step, const mailbag_t *inbox);

#endif
