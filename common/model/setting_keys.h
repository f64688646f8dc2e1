/* Every key of a world file, described once: defaults, parsing, checking, printing and storing read these tables. */
#ifndef COMMON_MODEL_SETTING_KEYS_H
#define COMMON_MODEL_SETTING_KEYS_H

#include "common/base/number.h"
#include "common/model/settings.h"

typedef enum {
    KEY_NUMBER,
    KEY_PERCENT,  /* a number that may end in % */
    KEY_SECONDS,  /* kept in microseconds */
    KEY_DURATION, /* read in microseconds, kept in ticks */
    KEY_PERIOD,   /* a duration of at least one tick */
    KEY_FLAG,
    KEY_CHOICE,
    KEY_FACTION,
    /* These have no field to hold them as one number. */
    KEY_FACTIONS,
    KEY_ID,
    KEY_TEMPLATE,
    KEY_PATH,
} key_kind_t;

typedef struct {
    const char *name;
    size_t offset, bytes; /* of its field in settings_t or template_t; 0 bytes if it has none */
    key_kind_t kind;
    const number_format_t *format; /* for numbers and times */
    int64_t initial;               /* as read, not as kept */
    const char *const *choices;    /* ends with NULL */
} key_spec_t;

typedef struct {
    const key_spec_t *at;
    size_t count;
} key_table_t;

enum { KEYS_MAX = 48, KEY_TEXT_BYTES = 128, FACTION_MONSTERS = 0, FACTION_PLAYERS = 1 };

extern const key_table_t world_keys, template_keys;

/* A key's place in its table, by its exact name, or NAME_UNKNOWN. */
int key_find(const key_table_t *table, const char *name);

/* The value as it is kept. `holder` is the settings_t or template_t. */
int64_t key_get(const key_spec_t *key, const void *holder);
void key_put(const key_spec_t *key, void *holder, int64_t kept);

/* Turns a value as it was read into the value that is kept. */
int64_t key_keep(const key_spec_t *key, int64_t read, int64_t tick_us);

/* Whether a world file could have led to this kept value. */
bool key_allows(const key_spec_t *key, int64_t kept, const settings_t *settings);

/* What may be written, such as "threat or nearest". Returns `text`. */
const char *key_describe(char text[KEY_TEXT_BYTES], const key_spec_t *key);

/* A key that has a field, as a world file would give it. Returns `text`. */
const char *key_print(char text[KEY_TEXT_BYTES], const key_spec_t *key, const void *holder, const settings_t *settings);

/* Sets the [world] keys to their defaults at this length of tick. */
void keys_reset_world(settings_t *settings, int64_t tick_us);

/* Makes the built-in `npc` or `player`. */
void keys_reset_template(template_t *template, bool player, int64_t tick_us);

#endif
