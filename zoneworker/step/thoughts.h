/* The loops that have entities pursue and think, and set when each will next. */
#ifndef ZONEWORKER_STEP_THOUGHTS_H
#define ZONEWORKER_STEP_THOUGHTS_H

#include "zoneworker/step/step.h"

/* Those that turn out to need a thought are woken. */
void thoughts_pursue(step_t *step, const rows_t *rows);
void thoughts_think(step_t *step, const rows_t *rows);

#endif
