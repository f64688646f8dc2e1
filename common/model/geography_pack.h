/* The maps and routes of settings, to and from their stored form. */
#ifndef COMMON_MODEL_GEOGRAPHY_PACK_H
#define COMMON_MODEL_GEOGRAPHY_PACK_H

#include "common/model/geography.h"
#include "proto/settings.pb-c.h"

/* Fills in the message's maps and routes, which point into the settings. Free them with geography_free_stored. */
void geography_store(const settings_t *settings, Agro__Settings__World *stored);
void geography_free_stored(Agro__Settings__World *stored);

/* False if a value is not one that a world file could have led to. The caller frees `geography` either way. */
bool geography_restore(const Agro__Settings__World *stored, int64_t tick_us, geography_t *geography);

#endif
