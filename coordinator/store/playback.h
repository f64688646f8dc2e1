/* Plays a history on an engine, and checks that it comes out as recorded. Failures are logged. */
#ifndef COORDINATOR_STORE_PLAYBACK_H
#define COORDINATOR_STORE_PLAYBACK_H

#include "coordinator/store/history.h"

/* Opens an engine on the history's base, under the settings recorded there, and fills the roster. */
engine_t *playback_begin(const history_t *history, const engine_config_t *config, roster_t *roster);

/* Checks the outcome of the tick last read from the history, and applies its marks to the roster. */
bool playback_check_tick(const history_t *history, const engine_outcome_t *outcome, roster_t *roster);

/* Between ticks: if there is a snapshot of this moment, compares the engine's state hash with the one in it. */
bool playback_check_state(history_t *history, engine_t *engine);

#endif
