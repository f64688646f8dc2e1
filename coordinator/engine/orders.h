/* Has the workers carry out the order in the control block, trying again with new ones while they fail. */
#ifndef COORDINATOR_ENGINE_ORDERS_H
#define COORDINATOR_ENGINE_ORDERS_H

#include "coordinator/engine/state.h"

/* Makes the attempt again and again while workers fail, up to the limits, and returns the last fate. Unless the
 * spill is forbidden, full shared memory does not end the attempts. */
fate_t orders_retry(engine_t *engine, fate_t (*attempt)(engine_t *));

/* Both retry. The second only gets workers ready. */
fate_t orders_carry_out(engine_t *engine);
fate_t orders_start_workers(engine_t *engine);

/* Puts new settings into shared memory, with their maps. False if it is full. */
bool orders_put_settings(engine_t *engine, const settings_t *settings, const built_maps_t *maps);

/* Logs why `what` could not be done, and returns false. */
bool orders_give_up(const engine_t *engine, fate_t fate, const char *what);

/* Commits the order just carried out, and enters its departures and figures. */
void orders_commit(engine_t *engine);

/* Replaces `frames` with every zone's bundles of this kind. */
void orders_gather(const engine_t *engine, unsigned kind, frames_t *frames);

#endif
