/* Bringing views up to date, at a time when nobody reads them. */
#ifndef ZONEWORKER_STEP_PUBLISH_H
#define ZONEWORKER_STEP_PUBLISH_H

#include "zoneworker/step/step.h"

/* Those of all who have changed in this stage. */
void publish_changes(step_t *step);
bool publish_is_due(const step_t *step);

/* Returns whether that changed its view. */
bool publish_entity(step_t *step, const entity_t *entity);

/* After step_open: undoes what a dead worker may have left in the parts of views that are not logged. */
void publish_after_restart(step_t *step);

#endif
