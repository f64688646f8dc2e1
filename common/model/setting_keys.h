/* Every key of a world file, described once: defaults, parsing, checking, printing and storing read these tables. */
#ifndef COMMON_MODEL_SETTING_KEYS_H
#define COMMON_MODEL_SETTING_KEYS_H

#include "common/base/number.h"
#include "common/model/setting_fields.h"

typedef enum {
    SETTING_NUMBER,
    SETTING_PERCENT,  /* a number that may end in % */
    SETTING_SECONDS,  /* kept in microseconds */
    SETTING_DURATION, /* read in microseconds, kept in ticks */
    SETTING_PERIOD,   /* a duration of at least one tick */
    SETTING_SPAN,     /* a duration or A..B, kept as a span_t */
    SETTING_FLAG,
    SETTING_CHOICE,
    SETTING_FACTION,
    SETTING_ROUTE,
    SETTING_FORM, /* an NPC's template, or none */
    /* These have no field to hold them as one number. */
    SETTING_FACTIONS,
    SETTING_ABILITIES,
    SETTING_ID,
    SETTING_INSTANCE,
    SETTING_POINTS,
    SETTING_TEMPLATE,
    SETTING_PATH,
} setting_kind_t;

/* A value "as read" is in the units of `format`. One "as kept" is the same, but with durations in ticks. */
typedef struct {
    const char *name;
    size_t offset, bytes; /* of its field in the holder: 1, 4 (unsigned) or 8 bytes, or 0 for no field */
    setting_kind_t kind;
    const number_format_t *format; /* for numbers and times */
    int64_t initial;               /* the default, as read */
    const char *const *choices;    /* ends with NULL */
    /* For a template's key whose default follows other keys: gives it as kept, in place of `initial`. It may read any
     * key that is not derived, and derived ones above it. */
    int64_t (*derive)(const template_t *template);
    /* As read: what a world has that was stored before this key existed. NULL if the default plays as it did. */
    const int64_t *if_not_stored;
    const int64_t *if_fair; /* as read: its default with `preset = fair`, or NULL if that is the same */
} setting_key_t;

#define IF_NOT_STORED(value) .if_not_stored = (&(const int64_t){value})
#define IF_FAIR(value) .if_fair = (&(const int64_t){value})

typedef struct {
    const setting_key_t *at;
    size_t count;
} setting_keys_t;

enum { SETTING_TEXT_BYTES = 128, FACTION_MONSTERS = 0, FACTION_PLAYERS = 1 };

extern const setting_keys_t world_keys, template_keys, ability_keys, route_keys, map_keys;

/* world_keys, followed by the corrections, which only stored settings hold. */
extern const setting_keys_t stored_world_keys;

/* A key's place in its table, by its exact name, or NAME_UNKNOWN. */
int setting_keys_find(const setting_keys_t *table, const char *name);

/* The value as it is kept. `holder` is the settings_t, template_t or ability_t. */
int64_t setting_get(const setting_key_t *key, const void *holder);
void setting_put(const setting_key_t *key, void *holder, int64_t kept);

/* Turns a value as it was read into the value that is kept. */
int64_t setting_keep(const setting_key_t *key, int64_t read, int64_t tick_us);

/* Whether a world file could have led to this kept value. */
bool setting_allows(const setting_key_t *key, int64_t kept, const settings_t *settings);

/* What may be written, such as "threat or nearest". Returns `text`. */
const char *setting_describe(char text[SETTING_TEXT_BYTES], const setting_key_t *key);

/* A key that has a field, as a world file would give it. Returns `text`. */
const char *setting_print(char text[SETTING_TEXT_BYTES], const setting_key_t *key, const void *holder,
                          const settings_t *settings);

/* Sets every field of `holder` from stored values, and returns false if one is not allowed. `positions` has an entry
 * for each key of the table: where its value is in `values`, or NAME_UNKNOWN if it was not stored. A key with none gets
 * `if_not_stored` or its default, which unless it is derived `holder` must already have. */
bool setting_keys_restore(const setting_keys_t *table, const int *positions, const int64_t *values,
                          const settings_t *settings, void *holder);

/* Sets the [world] keys to their defaults at this length of tick. */
void setting_keys_reset_world(settings_t *settings, int64_t tick_us);

/* Makes the built-in `npc` or `player`. */
void setting_keys_reset_template(template_t *template, bool player, unsigned preset, int64_t tick_us);

/* Makes one with no name. */
void setting_keys_reset_ability(ability_t *ability, int64_t tick_us);

#endif
