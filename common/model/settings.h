/* Makes, searches, merges and stores a world's settings. */
#ifndef COMMON_MODEL_SETTINGS_H
#define COMMON_MODEL_SETTINGS_H

#include "common/model/setting_fields.h"

/* The built-in settings. Free them, and any others, with free(). */
settings_t *settings_default(void);

/* The number of the template with this name, in any letter case, or NAME_UNKNOWN. Takes time in proportion to the
 * number of templates. */
int settings_find_template(const settings_t *settings, const char *name);

/* The number of the faction whose name name_fold_faction gave, or NAME_UNKNOWN. */
int settings_find_faction(const settings_t *settings, const char *folded);

/* The number of this faction, in any letter case, which is added if it is new. NAME_UNKNOWN if the name is not a valid
 * one or the table is full. */
int settings_add_faction(settings_t *settings, const char *name);

/* The number of the map whose name name_fold gave, or NAME_UNKNOWN. */
int settings_find_map(const settings_t *settings, const char *folded);

/* The settings of a world that has run under `current` and is now given `wanted`. Every template, ability, faction,
 * route and map of `current` keeps its number. One that `wanted` lacks stays as it was, except that a map gives up an
 * instance that `wanted` claims. Returns NULL and says why if `tick` differs, a template changes between player and
 * NPC, or a table would overflow. It accepts all of today's commands, and has the corrections that `wanted` has. If
 * nothing changes, the result is `current` byte for byte. */
settings_t *settings_merge(const settings_t *current, const settings_t *wanted, char *why, size_t why_bytes);

/* The stored form (proto/settings.proto), which names each key and so outlives any change to these structs. Unpacking
 * checks every value, and returns NULL for bytes that are not valid settings. Free either result with free(). */
uint8_t *settings_pack(const settings_t *settings, size_t *bytes);
settings_t *settings_unpack(const uint8_t *packed, size_t bytes);

#endif
