/* The parts of a tick that a zone runs alone. zoneworker/tick.c puts the barriers and rounds between them. */
#ifndef ZONEWORKER_STEP_PHASES_H
#define ZONEWORKER_STEP_PHASES_H

#include "zoneworker/step/step.h"

/* Arrive, before the commands: new settings, and timers. */
void phase_timers(step_t *step);

/* Think. If it is time to notice, every zone prepares, and then after a barrier notices. */
bool phase_prepare_to_notice(step_t *step);
void phase_notice(step_t *step);
void phase_think(step_t *step);

/* Leave: NPCs whose lists have emptied turn home. */
void phase_give_up(step_t *step);

/* After a stage's last round. */
void phase_end_stage(step_t *step);

/* After the last stage. It changes no view. */
void phase_tidy(step_t *step);

/* The next tick in which the zone has work without any input. */
tick_t phase_next_due(const step_t *step);

#endif
