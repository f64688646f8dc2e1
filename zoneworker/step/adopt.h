/* Putting entities into the zone from a packed Records message: those handed off to it, and those of a snapshot. */
#ifndef ZONEWORKER_STEP_ADOPT_H
#define ZONEWORKER_STEP_ADOPT_H

#include "zoneworker/step/step.h"

/* Both return false if the message is damaged or names someone who does not exist. Restoring takes only those of some
 * rows that the directory places in this zone, and publishes their views. */
bool adopt_handoffs(step_t *step, const uint8_t *packed, size_t bytes);
bool adopt_restored(step_t *step, const uint8_t *packed, size_t bytes, size_t first, size_t count);

#endif
