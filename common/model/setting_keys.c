#include "common/model/setting_keys.h"

#include "common/model/entity_fields.h"
#include "common/model/geography.h"

#include <stdio.h>
#include <string.h>

#define PLAYER_FORGETS_AFTER_US (5 * SECOND_US)
enum { ARRIVE_RADIUS = 300 };

static const number_format_t tick_length = {6, SECOND_US / 1000, 60 * SECOND_US, ROUND_NEAREST};
static const number_format_t capacity = {0, 1, CAPACITY_MAX, ROUND_NEVER};
static const number_format_t seconds = {6, 0, DURATION_MAX_US, ROUND_UP};
static const number_format_t thrice_seconds = {6, 0, 4 * DURATION_MAX_US, ROUND_UP}; /* with room for rounding */
static const number_format_t health = {0, 1, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t amount = {0, 0, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t seeds = {0, 0, UINT32_MAX, ROUND_NEVER};
static const number_format_t level = {0, 0, LEVEL_MAX, ROUND_NEVER};
static const number_format_t entries = {0, 2, HATES_MAX, ROUND_NEVER};
static const number_format_t distance = {2, 0, POSITION_MAX, ROUND_NEAREST};
static const number_format_t some_distance = {2, 1, POSITION_MAX, ROUND_NEAREST};
static const number_format_t cell_side = {2, 1, 100000, ROUND_NEAREST};
static const number_format_t eye_height = {2, 0, EYE_HEIGHT_MAX, ROUND_NEAREST};
static const number_format_t multiplier = {3, 0, MULT_MAX, ROUND_NEAREST};
static const number_format_t share = {2, 0, PERCENT_ALL, ROUND_NEAREST};
static const number_format_t margin = {2, 0, INT64_C(100) * PERCENT_ALL, ROUND_NEAREST};

/* Their order is part of the stored form. */
static const char *const providers[] = {"builtin", "host", NULL};
static const char *const targetings[] = {"threat", "nearest", NULL};
static const char *const homings[] = {"immune", "reengage", "vulnerable", "none", NULL};
static const char *const presets[] = {"plain", "fair", NULL};
static const char *const graces[] = {"damage", "fighting", NULL};
static const char *const claimants[] = {"anyone", "players", NULL};
static const char *const picks[] = {"target", "second",       "random", "random_other", "nearest", "farthest",
                                    "self",   "weakest_ally", NULL};

static int64_t same_as_switch_percent(const template_t *template)
{
    return template->switch_percent;
}

static int64_t twice_leash_radius(const template_t *template)
{
    return MIN(INT64_C(2) * template->leash_radius, POSITION_MAX);
}

static int64_t half_of_speed(const template_t *template)
{
    return template->speed / 2;
}

static int64_t four_leash_radii(const template_t *template)
{
    return MIN(INT64_C(4) * template->leash_radius, POSITION_MAX);
}

static int64_t within_reach_of_home(const template_t *template)
{
    return MIN(template->reach, ARRIVE_RADIUS);
}

static int64_t thrice_patience(const template_t *template)
{
    return MIN(INT64_C(3) * template->patience, (int64_t)TICK_NEVER);
}

#define KEY_IN(type, key, field) .name = (key), offsetof(type, field), sizeof(((type *)NULL)->field)
#define WORLD_KEY(field) KEY_IN(settings_t, #field, field)
#define TEMPLATE_KEY(field) KEY_IN(template_t, #field, field)
#define ABILITY_KEY(field) KEY_IN(ability_t, #field, field)
#define AS_CORRECTION_ROW(name)                                                                                        \
    {KEY_IN(settings_t, #name, corrected.name), SETTING_FLAG, NULL, true, IF_NOT_STORED(false)},

/* A row gives the name and field, the kind, the format and the default. `agro check --settings` keeps their order. */
static const setting_key_t world_rows[] = {
    {KEY_IN(settings_t, "tick", tick_us), SETTING_SECONDS, &tick_length, SECOND_US / 20},
    {WORLD_KEY(notice_every), SETTING_PERIOD, &seconds, SECOND_US / 4},
    {WORLD_KEY(capacity), SETTING_NUMBER, &capacity, 8000000},
    {WORLD_KEY(seed), SETTING_NUMBER, &seeds, 0},
    {WORLD_KEY(wake_radius), SETTING_NUMBER, &distance, 10000},
    {WORLD_KEY(preset), SETTING_CHOICE, NULL, PRESET_PLAIN, presets},
    {WORLD_KEY(corrections), SETTING_FLAG, NULL, true},
    {.name = "spawns", .kind = SETTING_PATH},
    {.name = "first_spawn_id", .kind = SETTING_ID, .initial = 1000000001},
    {.name = "fallback_template", .kind = SETTING_TEMPLATE},
    CORRECTIONS(AS_CORRECTION_ROW) /* last, so that world_keys can leave them out */
};

static const setting_key_t template_rows[] = {
    {.name = "base", .kind = SETTING_TEMPLATE},
    {TEMPLATE_KEY(max_hp), SETTING_NUMBER, &health, 100},
    {TEMPLATE_KEY(level), SETTING_NUMBER, &level, 1},
    {TEMPLATE_KEY(regen_percent), SETTING_PERCENT, &share, 0},
    {TEMPLATE_KEY(respawn_after), SETTING_DURATION, &seconds, 0},
    {TEMPLATE_KEY(health), SETTING_CHOICE, NULL, HEALTH_BUILTIN, providers},
    {TEMPLATE_KEY(speed), SETTING_NUMBER, &distance, 500},
    {TEMPLATE_KEY(reach), SETTING_NUMBER, &distance, 300},
    {TEMPLATE_KEY(swing_damage), SETTING_NUMBER, &amount, 0},
    {TEMPLATE_KEY(swing_every), SETTING_DURATION, &seconds, 2 * SECOND_US},
    {TEMPLATE_KEY(movement), SETTING_CHOICE, NULL, MOVEMENT_BUILTIN, providers},
    {TEMPLATE_KEY(faction), SETTING_FACTION, NULL, FACTION_MONSTERS},
    {.name = "hostile_to", .kind = SETTING_FACTIONS},
    {TEMPLATE_KEY(aggro_radius), SETTING_NUMBER, &distance, 0},
    {TEMPLATE_KEY(aggro_per_level), SETTING_NUMBER, &distance, 0},
    {TEMPLATE_KEY(confirm_aggro), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(help_radius), SETTING_NUMBER, &distance, 0},
    {TEMPLATE_KEY(pack_leader), SETTING_FLAG, NULL, false},
    {KEY_IN(template_t, "melee_threat", kind_threat[0]), SETTING_NUMBER, &multiplier, MULT_ONE},
    {KEY_IN(template_t, "ranged_threat", kind_threat[1]), SETTING_NUMBER, &multiplier, MULT_ONE},
    {KEY_IN(template_t, "spell_threat", kind_threat[2]), SETTING_NUMBER, &multiplier, MULT_ONE},
    {KEY_IN(template_t, "periodic_threat", kind_threat[3]), SETTING_NUMBER, &multiplier, MULT_ONE},
    {TEMPLATE_KEY(threat_mult), SETTING_NUMBER, &multiplier, MULT_ONE},
    {TEMPLATE_KEY(heal_threat), SETTING_NUMBER, &multiplier, INT64_C(2) * MULT_ONE},
    {TEMPLATE_KEY(heal_split), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(overheal_counts), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(targeting), SETTING_CHOICE, NULL, TARGETING_THREAT, targetings},
    {TEMPLATE_KEY(retarget_every), SETTING_PERIOD, &seconds, SECOND_US},
    {TEMPLATE_KEY(switch_percent), SETTING_PERCENT, &margin, 1000},
    {TEMPLATE_KEY(switch_percent_ranged), SETTING_PERCENT, &margin, .derive = same_as_switch_percent},
    {TEMPLATE_KEY(taunt_immune), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(decay_after), SETTING_DURATION, &seconds, 10 * SECOND_US},
    {TEMPLATE_KEY(decay_percent), SETTING_PERCENT, &share, 1000},
    {TEMPLATE_KEY(forget_after), SETTING_DURATION, &seconds, 30 * SECOND_US},
    {TEMPLATE_KEY(drop_distance), SETTING_NUMBER, &distance, 10000},
    {TEMPLATE_KEY(list_limit), SETTING_NUMBER, &entries, 256},
    {TEMPLATE_KEY(leash_radius), SETTING_NUMBER, &distance, 6000},
    {TEMPLATE_KEY(leash_grace), SETTING_DURATION, &seconds, 0},
    {TEMPLATE_KEY(leash_limit), SETTING_NUMBER, &distance, .derive = twice_leash_radius},
    {TEMPLATE_KEY(unreachable_after), SETTING_DURATION, &seconds, 5 * SECOND_US},
    {TEMPLATE_KEY(homing), SETTING_CHOICE, NULL, HOMING_IMMUNE, homings},
    {TEMPLATE_KEY(homing_timeout), SETTING_DURATION, &seconds, 20 * SECOND_US},
    {TEMPLATE_KEY(flies), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(path_limit), SETTING_NUMBER, &distance, .derive = four_leash_radii},
    {TEMPLATE_KEY(walk_speed), SETTING_NUMBER, &distance, .derive = half_of_speed},
    {TEMPLATE_KEY(wander_radius), SETTING_NUMBER, &distance, 0},
    {TEMPLATE_KEY(wander_every), SETTING_PERIOD, &seconds, 8 * SECOND_US},
    {TEMPLATE_KEY(route), SETTING_ROUTE},
    {TEMPLATE_KEY(flee_below), SETTING_PERCENT, &share, 0},
    {TEMPLATE_KEY(flee_for), SETTING_DURATION, &seconds, 5 * SECOND_US},
    {TEMPLATE_KEY(arrive_radius), SETTING_NUMBER, &distance, .derive = within_reach_of_home},
    {TEMPLATE_KEY(confirm_often), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(confirm_help), SETTING_FLAG, NULL, false},
    {TEMPLATE_KEY(patience), SETTING_DURATION, &seconds, 0, IF_FAIR(4 * SECOND_US)},
    {TEMPLATE_KEY(patience_limit), SETTING_DURATION, &thrice_seconds, .derive = thrice_patience},
    {TEMPLATE_KEY(impatient_speed), SETTING_NUMBER, &multiplier, INT64_C(2) * MULT_ONE},
    {TEMPLATE_KEY(unreachable_immune), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {TEMPLATE_KEY(rooted_retargets), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {TEMPLATE_KEY(spares_incapacitated), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {TEMPLATE_KEY(incapacitated_heal_threat), SETTING_FLAG, NULL, true, IF_FAIR(false)},
    {TEMPLATE_KEY(respawn_grace), SETTING_DURATION, &seconds, 0, IF_FAIR(5 * SECOND_US)},
    {TEMPLATE_KEY(help_repeats), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {TEMPLATE_KEY(alarm_on_death), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {TEMPLATE_KEY(leash_grace_from), SETTING_CHOICE, NULL, GRACE_FROM_DAMAGE, graces, IF_FAIR(GRACE_FROM_FIGHTING)},
    {TEMPLATE_KEY(periodic_lists), SETTING_FLAG, NULL, true, IF_FAIR(false)},
    {TEMPLATE_KEY(lists_victims), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {TEMPLATE_KEY(credit_for), SETTING_CHOICE, NULL, CREDIT_FOR_ANYONE, claimants, IF_FAIR(CREDIT_FOR_PLAYERS)},
    {TEMPLATE_KEY(pulse_radius), SETTING_NUMBER, &distance, 0},
    {TEMPLATE_KEY(last_stand), SETTING_FLAG, NULL, false, IF_FAIR(true)},
    {.name = "abilities", .kind = SETTING_ABILITIES},
};

static const setting_key_t ability_rows[] = {
    {ABILITY_KEY(first), SETTING_SPAN, &seconds, 0},
    {ABILITY_KEY(every), SETTING_SPAN, &seconds, 0},
    {ABILITY_KEY(pick), SETTING_CHOICE, NULL, PICK_TARGET, picks},
    {ABILITY_KEY(range), SETTING_NUMBER, &some_distance, 0},
    {ABILITY_KEY(below_hp), SETTING_PERCENT, &share, PERCENT_ALL},
    {ABILITY_KEY(cast_time), SETTING_DURATION, &seconds, 0},
    {ABILITY_KEY(damage), SETTING_NUMBER, &amount, 0},
    {ABILITY_KEY(heal), SETTING_NUMBER, &amount, 0},
    {ABILITY_KEY(become), SETTING_FORM},
    {ABILITY_KEY(wipe_threat), SETTING_FLAG, NULL, false},
};

static const setting_key_t route_rows[] = {{.name = "points", .kind = SETTING_POINTS}};

static const setting_key_t map_rows[] = {
    {.name = "file", .kind = SETTING_PATH},
    {.name = "instance", .kind = SETTING_INSTANCE},
    {.name = "spawns", .kind = SETTING_PATH},
    {.name = "cell", .kind = SETTING_NUMBER, &cell_side, 100},
    {.name = "eye_height", .kind = SETTING_NUMBER, &eye_height, 160},
};

const setting_keys_t route_keys = {route_rows, COUNT_OF(route_rows)};
const setting_keys_t ability_keys = {ability_rows, COUNT_OF(ability_rows)};
const setting_keys_t map_keys = {map_rows, COUNT_OF(map_rows)};
const setting_keys_t world_keys = {world_rows, COUNT_OF(world_rows) - sizeof(corrections_t) / sizeof(bool)};
const setting_keys_t stored_world_keys = {world_rows, COUNT_OF(world_rows)};
const setting_keys_t template_keys = {template_rows, COUNT_OF(template_rows)};

int setting_keys_find(const setting_keys_t *table, const char *name)
{
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(table->at[i].name, name) == 0)
            return (int)i;
    return NAME_UNKNOWN;
}

int64_t setting_get(const setting_key_t *key, const void *holder)
{
    const void *field = (const char *)holder + key->offset;
    if (key->bytes == sizeof(int64_t))
        return *(const int64_t *)field;
    return key->bytes == sizeof(uint32_t) ? *(const uint32_t *)field : *(const uint8_t *)field;
}

void setting_put(const setting_key_t *key, void *holder, int64_t kept)
{
    void *field = (char *)holder + key->offset;
    if (key->bytes == sizeof(int64_t))
        *(int64_t *)field = kept;
    else if (key->bytes == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)kept;
    else if (key->bytes == sizeof(uint8_t))
        *(uint8_t *)field = (uint8_t)kept;
}

int64_t setting_keep(const setting_key_t *key, int64_t read, int64_t tick_us)
{
    if (key->kind == SETTING_PERIOD)
        return ticks_of(MAX(read, 1), tick_us);
    if (key->kind == SETTING_SPAN)
        return (int64_t)span_between(ticks_of(read, tick_us), ticks_of(read, tick_us));
    return key->kind == SETTING_DURATION ? ticks_of(read, tick_us) : read;
}

static int64_t choice_count(const setting_key_t *key)
{
    int64_t count = 0;
    while (key->choices[count])
        count++;
    return count;
}

bool setting_allows(const setting_key_t *key, int64_t kept, const settings_t *settings)
{
    switch (key->kind) {
    case SETTING_FLAG:
        return kept == 0 || kept == 1;
    case SETTING_CHOICE:
        return kept >= 0 && kept < choice_count(key);
    case SETTING_FACTION:
        return kept >= 0 && kept < settings->faction_count;
    case SETTING_ROUTE:
        return kept >= 0 && kept <= settings->route_count;
    case SETTING_FORM:
        return !kept || (kept > 0 && kept <= settings->template_count && !settings->templates[kept - 1].player);
    case SETTING_SPAN:
        return span_least((span_t)kept) <= span_most((span_t)kept) &&
               span_most((span_t)kept) <= ticks_of(key->format->max, settings->tick_us);
    default:
        return key->format && (kept == setting_keep(key, key->initial, settings->tick_us) ||
                               (kept >= setting_keep(key, key->format->min, settings->tick_us) &&
                                kept <= setting_keep(key, key->format->max, settings->tick_us)));
    }
}

static void list_choices(char text[SETTING_TEXT_BYTES], const char *const *choices)
{
    size_t used = (size_t)snprintf(text, SETTING_TEXT_BYTES, "%s", choices[0]);
    for (size_t i = 1; choices[i]; i++)
        used += (size_t)snprintf(text + used, SETTING_TEXT_BYTES - used, "%s%s", choices[i + 1] ? ", " : " or ",
                                 choices[i]);
}

const char *setting_describe(char text[SETTING_TEXT_BYTES], const setting_key_t *key)
{
    static const char *const phrases[SETTING_PATH + 1] = {
        [SETTING_FLAG] = "true or false (or yes, no, on, off)",
        [SETTING_FACTION] = "a faction's name",
        [SETTING_ROUTE] = "a route's name, or none",
        [SETTING_FORM] = "the name of an NPC's template, or none",
        [SETTING_ABILITIES] = "names of abilities with commas between, or none",
        [SETTING_FACTIONS] = "names of factions with commas between, or none",
        [SETTING_ID] = "a whole number from 1 to 18446744073709551615, in digits",
        [SETTING_INSTANCE] = "a whole number from 0 to 18446744073709551615, in digits, or none",
        [SETTING_POINTS] = "points with commas between",
        [SETTING_TEMPLATE] = "a template's name",
        [SETTING_PATH] = "the path of a file",
    };
    char range[NUMBER_RANGE_BYTES];
    bool timed = key->kind == SETTING_SECONDS || key->kind == SETTING_DURATION || key->kind == SETTING_PERIOD;
    if (key->kind == SETTING_SPAN)
        snprintf(text, SETTING_TEXT_BYTES, "%s (seconds), or two such as 8..12", number_describe(range, key->format));
    else if (key->format)
        snprintf(text, SETTING_TEXT_BYTES, "%s%s", number_describe(range, key->format), timed ? " (seconds)" : "");
    else if (key->choices)
        list_choices(text, key->choices);
    else
        snprintf(text, SETTING_TEXT_BYTES, "%s", phrases[key->kind]);
    return text;
}

static const char *print_ticks(char *text, const setting_key_t *key, int64_t ticks, int64_t tick_us)
{
    return number_print(text, MIN(ticks * tick_us, key->format->max), key->format->decimals);
}

static const char *print_span(char text[SETTING_TEXT_BYTES], const setting_key_t *key, span_t span, int64_t tick_us)
{
    char least[NUMBER_TEXT_BYTES];
    char most[NUMBER_TEXT_BYTES];
    bool is_drawn = span_least(span) != span_most(span);
    snprintf(text, SETTING_TEXT_BYTES, "%s%s%s", print_ticks(least, key, span_least(span), tick_us),
             is_drawn ? ".." : "", is_drawn ? print_ticks(most, key, span_most(span), tick_us) : "");
    return text;
}

const char *setting_print(char text[SETTING_TEXT_BYTES], const setting_key_t *key, const void *holder,
                          const settings_t *settings)
{
    int64_t kept = setting_get(key, holder);
    if (key->kind == SETTING_DURATION || key->kind == SETTING_PERIOD)
        return print_ticks(text, key, kept, settings->tick_us);
    if (key->kind == SETTING_SPAN)
        return print_span(text, key, (span_t)kept, settings->tick_us);
    if (key->format)
        return number_print(text, kept, key->format->decimals);
    const char *word = kept ? "true" : "false";
    if (key->kind == SETTING_ROUTE)
        word = settings_route_name(settings, (uint32_t)kept);
    else if (key->kind == SETTING_FORM)
        word = kept ? settings->templates[kept - 1].name : "none";
    else if (key->kind != SETTING_FLAG)
        word = key->choices ? key->choices[kept] : settings->factions[kept];
    snprintf(text, SETTING_TEXT_BYTES, "%s", word);
    return text;
}

bool setting_keys_restore(const setting_keys_t *table, const int *positions, const int64_t *values,
                          const settings_t *settings, void *holder)
{
    for (size_t i = 0; i < table->count; i++) {
        const setting_key_t *key = &table->at[i];
        if (positions[i] != NAME_UNKNOWN) {
            if (!setting_allows(key, values[positions[i]], settings))
                return false;
            setting_put(key, holder, values[positions[i]]);
        } else if (key->if_not_stored) {
            setting_put(key, holder, setting_keep(key, *key->if_not_stored, settings->tick_us));
        }
    }
    for (size_t i = 0; i < table->count; i++)
        if (table->at[i].derive && positions[i] == NAME_UNKNOWN && !table->at[i].if_not_stored)
            setting_put(&table->at[i], holder, table->at[i].derive(holder));
    return true;
}

static void reset(const setting_keys_t *table, void *holder, unsigned preset, int64_t tick_us)
{
    for (const setting_key_t *key = table->at; key < table->at + table->count; key++)
        setting_put(key, holder,
                    setting_keep(key, preset == PRESET_FAIR && key->if_fair ? *key->if_fair : key->initial, tick_us));
}

void setting_keys_reset_world(settings_t *settings, int64_t tick_us)
{
    reset(&stored_world_keys, settings, PRESET_PLAIN, tick_us);
    settings->tick_us = tick_us;
    settings->accepted = commands_accepted_today();
}

void setting_keys_reset_template(template_t *template, bool player, unsigned preset, int64_t tick_us)
{
    memset(template, 0, sizeof *template);
    reset(&template_keys, template, preset, tick_us);
    snprintf(template->name, sizeof template->name, "%s", player ? "player" : "npc");
    template->hostile_to[0] = UINT64_C(1) << FACTION_PLAYERS;
    template->player = player;
    if (player) {
        template->faction = FACTION_PLAYERS;
        template->forget_after = ticks_of(PLAYER_FORGETS_AFTER_US, tick_us);
    }
    for (const setting_key_t *key = template_rows; key < template_rows + COUNT_OF(template_rows); key++)
        if (key->derive)
            setting_put(key, template, key->derive(template));
}

void setting_keys_reset_ability(ability_t *ability, int64_t tick_us)
{
    memset(ability, 0, sizeof *ability);
    reset(&ability_keys, ability, PRESET_PLAIN, tick_us);
}
