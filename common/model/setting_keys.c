#include "common/model/setting_keys.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#define PLAYER_FORGETS_AFTER_US (5 * SECOND_US)

static const number_format_t tick_length = {6, SECOND_US / 1000, 60 * SECOND_US, ROUND_NEAREST};
static const number_format_t capacity = {0, 1, CAPACITY_MAX, ROUND_NEVER};
static const number_format_t seconds = {6, 0, DURATION_MAX_US, ROUND_UP};
static const number_format_t health = {0, 1, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t amount = {0, 0, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t level = {0, 0, LEVEL_MAX, ROUND_NEVER};
static const number_format_t entries = {0, 2, 4096, ROUND_NEVER};
static const number_format_t distance = {2, 0, POSITION_MAX, ROUND_NEAREST};
static const number_format_t multiplier = {3, 0, MULT_MAX, ROUND_NEAREST};
static const number_format_t share = {2, 0, PERCENT_ALL, ROUND_NEAREST};
static const number_format_t margin = {2, 0, INT64_C(100) * PERCENT_ALL, ROUND_NEAREST};

/* Their order is part of the stored form. */
static const char *const providers[] = {"builtin", "host", NULL};
static const char *const targetings[] = {"threat", "nearest", NULL};
static const char *const homings[] = {"immune", "reengage", "vulnerable", "none", NULL};

#define FIELD_OF(type, field) offsetof(type, field), sizeof(((type *)NULL)->field)
#define FIELD(field) #field, FIELD_OF(template_t, field)

static const key_spec_t world_specs[] = {
    {"tick", FIELD_OF(settings_t, tick_us), KEY_SECONDS, &tick_length, SECOND_US / 20, NULL},
    {"notice_every", FIELD_OF(settings_t, notice_every), KEY_PERIOD, &seconds, SECOND_US / 4, NULL},
    {"capacity", FIELD_OF(settings_t, capacity), KEY_NUMBER, &capacity, 8000000, NULL},
    {.name = "spawns", .kind = KEY_PATH},
    {.name = "first_spawn_id", .kind = KEY_ID, .initial = 1000000001},
    {.name = "fallback_template", .kind = KEY_TEMPLATE},
};

static const key_spec_t template_specs[] = {
    {.name = "base", .kind = KEY_TEMPLATE},
    {FIELD(max_hp), KEY_NUMBER, &health, 100, NULL},
    {FIELD(level), KEY_NUMBER, &level, 1, NULL},
    {FIELD(regen_percent), KEY_PERCENT, &share, 0, NULL},
    {FIELD(respawn_after), KEY_DURATION, &seconds, 0, NULL},
    {FIELD(health), KEY_CHOICE, NULL, HEALTH_BUILTIN, providers},
    {FIELD(speed), KEY_NUMBER, &distance, 500, NULL},
    {FIELD(reach), KEY_NUMBER, &distance, 300, NULL},
    {FIELD(swing_damage), KEY_NUMBER, &amount, 0, NULL},
    {FIELD(swing_every), KEY_DURATION, &seconds, 2 * SECOND_US, NULL},
    {FIELD(movement), KEY_CHOICE, NULL, MOVEMENT_BUILTIN, providers},
    {FIELD(faction), KEY_FACTION, NULL, FACTION_MONSTERS, NULL},
    {.name = "hostile_to", .kind = KEY_FACTIONS},
    {FIELD(aggro_radius), KEY_NUMBER, &distance, 0, NULL},
    {FIELD(aggro_per_level), KEY_NUMBER, &distance, 0, NULL},
    {FIELD(confirm_aggro), KEY_FLAG, NULL, false, NULL},
    {FIELD(help_radius), KEY_NUMBER, &distance, 0, NULL},
    {FIELD(pack_leader), KEY_FLAG, NULL, false, NULL},
    {"melee_threat", FIELD_OF(template_t, kind_threat[0]), KEY_NUMBER, &multiplier, MULT_ONE, NULL},
    {"ranged_threat", FIELD_OF(template_t, kind_threat[1]), KEY_NUMBER, &multiplier, MULT_ONE, NULL},
    {"spell_threat", FIELD_OF(template_t, kind_threat[2]), KEY_NUMBER, &multiplier, MULT_ONE, NULL},
    {"periodic_threat", FIELD_OF(template_t, kind_threat[3]), KEY_NUMBER, &multiplier, MULT_ONE, NULL},
    {FIELD(threat_mult), KEY_NUMBER, &multiplier, MULT_ONE, NULL},
    {FIELD(heal_threat), KEY_NUMBER, &multiplier, INT64_C(2) * MULT_ONE, NULL},
    {FIELD(heal_split), KEY_FLAG, NULL, false, NULL},
    {FIELD(overheal_counts), KEY_FLAG, NULL, false, NULL},
    {FIELD(targeting), KEY_CHOICE, NULL, TARGETING_THREAT, targetings},
    {FIELD(retarget_every), KEY_PERIOD, &seconds, SECOND_US, NULL},
    {FIELD(switch_percent), KEY_PERCENT, &margin, 1000, NULL},
    {FIELD(switch_percent_ranged), KEY_PERCENT, &margin, 1000, NULL},
    {FIELD(taunt_immune), KEY_FLAG, NULL, false, NULL},
    {FIELD(decay_after), KEY_DURATION, &seconds, 10 * SECOND_US, NULL},
    {FIELD(decay_percent), KEY_PERCENT, &share, 1000, NULL},
    {FIELD(forget_after), KEY_DURATION, &seconds, 30 * SECOND_US, NULL},
    {FIELD(drop_distance), KEY_NUMBER, &distance, 10000, NULL},
    {FIELD(list_limit), KEY_NUMBER, &entries, 256, NULL},
    {FIELD(leash_radius), KEY_NUMBER, &distance, 6000, NULL},
    {FIELD(leash_grace), KEY_DURATION, &seconds, 0, NULL},
    {FIELD(leash_limit), KEY_NUMBER, &distance, 12000, NULL},
    {FIELD(unreachable_after), KEY_DURATION, &seconds, 5 * SECOND_US, NULL},
    {FIELD(homing), KEY_CHOICE, NULL, HOMING_IMMUNE, homings},
    {FIELD(homing_timeout), KEY_DURATION, &seconds, 20 * SECOND_US, NULL},
};

static_assert(COUNT_OF(template_specs) <= KEYS_MAX, "raise KEYS_MAX");

const key_table_t world_keys = {world_specs, COUNT_OF(world_specs)};
const key_table_t template_keys = {template_specs, COUNT_OF(template_specs)};

int key_find(const key_table_t *table, const char *name)
{
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->at[i].name, name) == 0)
            return (int)i;
    return NAME_UNKNOWN;
}

int64_t key_get(const key_spec_t *key, const void *holder)
{
    const void *field = (const char *)holder + key->offset;
    if (key->bytes == sizeof(int64_t))
        return *(const int64_t *)field;
    return key->bytes == sizeof(uint32_t) ? *(const uint32_t *)field : *(const uint8_t *)field;
}

void key_put(const key_spec_t *key, void *holder, int64_t kept)
{
    void *field = (char *)holder + key->offset;
    if (key->bytes == sizeof(int64_t))
        *(int64_t *)field = kept;
    else if (key->bytes == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)kept;
    else if (key->bytes == sizeof(uint8_t))
        *(uint8_t *)field = (uint8_t)kept;
}

int64_t key_keep(const key_spec_t *key, int64_t read, int64_t tick_us)
{
    if (key->kind == KEY_PERIOD)
        return ticks_of(MAX(read, 1), tick_us);
    return key->kind == KEY_DURATION ? ticks_of(read, tick_us) : read;
}

static int64_t choice_count(const key_spec_t *key)
{
    int64_t count = 0;
    while (key->choices[count])
        count++;
    return count;
}

bool key_allows(const key_spec_t *key, int64_t kept, const settings_t *settings)
{
    switch (key->kind) {
    case KEY_FLAG:
        return kept == 0 || kept == 1;
    case KEY_CHOICE:
        return kept >= 0 && kept < choice_count(key);
    case KEY_FACTION:
        return kept >= 0 && kept < settings->faction_count;
    default:
        return key->format && kept >= key_keep(key, key->format->min, settings->tick_us) &&
               kept <= key_keep(key, key->format->max, settings->tick_us);
    }
}

static void list_choices(char text[KEY_TEXT_BYTES], const char *const *choices)
{
    size_t used = (size_t)snprintf(text, KEY_TEXT_BYTES, "%s", choices[0]);
    for (size_t i = 1; choices[i]; i++)
        used +=
            (size_t)snprintf(text + used, KEY_TEXT_BYTES - used, "%s%s", choices[i + 1] ? ", " : " or ", choices[i]);
}

const char *key_describe(char text[KEY_TEXT_BYTES], const key_spec_t *key)
{
    static const char *const phrases[KEY_PATH + 1] = {
        [KEY_FLAG] = "true or false (or yes, no, on, off)",
        [KEY_FACTION] = "a faction's name",
        [KEY_FACTIONS] = "names of factions with commas between, or none",
        [KEY_ID] = "a whole number from 1 to 18446744073709551615, in digits",
        [KEY_TEMPLATE] = "a template's name",
        [KEY_PATH] = "the path of a CSV file",
    };
    char range[NUMBER_RANGE_BYTES];
    bool timed = key->kind == KEY_SECONDS || key->kind == KEY_DURATION || key->kind == KEY_PERIOD;
    if (key->format)
        snprintf(text, KEY_TEXT_BYTES, "%s%s", number_describe(range, key->format), timed ? " (seconds)" : "");
    else if (key->choices)
        list_choices(text, key->choices);
    else
        snprintf(text, KEY_TEXT_BYTES, "%s", phrases[key->kind]);
    return text;
}

const char *key_print(char text[KEY_TEXT_BYTES], const key_spec_t *key, const void *holder, const settings_t *settings)
{
    int64_t kept = key_get(key, holder);
    if (key->kind == KEY_DURATION || key->kind == KEY_PERIOD)
        return number_print(text, MIN(kept * settings->tick_us, key->format->max), key->format->decimals);
    if (key->format)
        return number_print(text, kept, key->format->decimals);
    const char *word = kept ? "true" : "false";
    if (key->kind != KEY_FLAG)
        word = key->choices ? key->choices[kept] : settings->factions[kept];
    snprintf(text, KEY_TEXT_BYTES, "%s", word);
    return text;
}

static void reset(const key_table_t *table, void *holder, int64_t tick_us)
{
    for (size_t i = 0; i < table->count; i++)
        key_put(&table->at[i], holder, key_keep(&table->at[i], table->at[i].initial, tick_us));
}

void keys_reset_world(settings_t *settings, int64_t tick_us)
{
    reset(&world_keys, settings, tick_us);
    settings->tick_us = tick_us;
}

void keys_reset_template(template_t *template, bool player, int64_t tick_us)
{
    memset(template, 0, sizeof *template);
    reset(&template_keys, template, tick_us);
    snprintf(template->name, sizeof template->name, "%s", player ? "player" : "npc");
    template->hostile_to[0] = UINT64_C(1) << FACTION_PLAYERS;
    template->player = player;
    if (player) {
        template->faction = FACTION_PLAYERS;
        template->forget_after = ticks_of(PLAYER_FORGETS_AFTER_US, tick_us);
    }
}
