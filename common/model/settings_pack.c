/* Settings to and from their stored form. */
#include "common/model/geography_pack.h"
#include "common/model/names.h"
#include "common/model/setting_keys.h"
#include "common/model/settings.h"
#include "proto/settings.pb-c.h"

#include <string.h>

typedef Agro__Settings__World packed_world_t;
typedef Agro__Settings__Template packed_template_t;
typedef Agro__Settings__Ability packed_ability_t;

/* Unpacking can take many times its input. Valid settings take under half of this. */
enum {
    UNPACK_BYTES_MAX = TEMPLATES_MAX * 4096 + ABILITIES_MAX * 1024 + ROUTE_POINTS_MAX * 80 + MAP_SPAWNS_MAX * 160,
    ALLOCATION_OVERHEAD_BYTES = 32
};

/* The names of the keys that have a field, which are the ones that are stored. Free the array. */
static char **stored_names(const setting_keys_t *table, size_t *count)
{
    char **names = must_calloc(table->count, sizeof *names);
    for (const setting_key_t *key = table->at; key < table->at + table->count; key++)
        if (key->bytes != 0)
            names[(*count)++] = (char *)key->name;
    return names;
}

/* Their values, in the same order. Free the array. */
static int64_t *stored_values(const setting_keys_t *table, const void *holder, size_t *count)
{
    int64_t *values = must_calloc(table->count, sizeof *values);
    for (const setting_key_t *key = table->at; key < table->at + table->count; key++)
        if (key->bytes != 0)
            values[(*count)++] = setting_get(key, holder);
    return values;
}

static packed_template_t *store_template(const settings_t *settings, const template_t *template)
{
    packed_template_t *stored = must_calloc(1, sizeof *stored);
    agro__settings__template__init(stored);
    stored->name = (char *)template->name;
    stored->player = template->player;
    stored->values = stored_values(&template_keys, template, &stored->n_values);
    stored->hostile_to = must_calloc(settings->faction_count, sizeof *stored->hostile_to);
    for (uint32_t faction = 0; faction < settings->faction_count; faction++)
        if (template_is_hostile(template, faction))
            stored->hostile_to[stored->n_hostile_to++] = faction;
    stored->abilities = must_calloc(TEMPLATE_ABILITIES_MAX, sizeof *stored->abilities);
    for (; stored->n_abilities < template->ability_count; stored->n_abilities++)
        stored->abilities[stored->n_abilities] = template->abilities[stored->n_abilities];
    return stored;
}

static void store_abilities(const settings_t *settings, packed_world_t *stored)
{
    if (!settings->ability_count)
        return;
    stored->ability_keys = stored_names(&ability_keys, &stored->n_ability_keys);
    stored->abilities = must_calloc(settings->ability_count, sizeof(packed_ability_t *));
    stored->n_abilities = settings->ability_count;
    for (uint32_t i = 0; i < settings->ability_count; i++) {
        packed_ability_t *ability = stored->abilities[i] = must_calloc(1, sizeof *ability);
        agro__settings__ability__init(ability);
        ability->name = (char *)settings_abilities(settings)[i].name;
        ability->values = stored_values(&ability_keys, &settings_abilities(settings)[i], &ability->n_values);
    }
}

uint8_t *settings_pack(const settings_t *settings, size_t *bytes)
{
    packed_world_t stored = AGRO__SETTINGS__WORLD__INIT;
    stored.world_keys = stored_names(&stored_world_keys, &stored.n_world_keys);
    stored.world_values = stored_values(&stored_world_keys, settings, &stored.n_world_values);
    stored.template_keys = stored_names(&template_keys, &stored.n_template_keys);
    stored.accepted = (uint64_t *)settings->accepted.by_op;
    stored.n_accepted = OP_COUNT;
    char *factions[FACTIONS_MAX];
    stored.factions = factions;
    stored.n_factions = settings->faction_count;
    for (uint32_t i = 0; i < settings->faction_count; i++)
        factions[i] = (char *)settings->factions[i];
    stored.templates = must_calloc(settings->template_count, sizeof(packed_template_t *));
    stored.n_templates = settings->template_count;
    for (uint32_t i = 0; i < settings->template_count; i++)
        stored.templates[i] = store_template(settings, &settings->templates[i]);
    store_abilities(settings, &stored);
    geography_store(settings, &stored);

    uint8_t *packed = must_calloc(agro__settings__world__get_packed_size(&stored), 1);
    *bytes = agro__settings__world__pack(&stored, packed);

    for (uint32_t i = 0; i < settings->template_count; i++) {
        free(stored.templates[i]->hostile_to);
        free(stored.templates[i]->abilities);
        free(stored.templates[i]->values);
        free(stored.templates[i]);
    }
    for (uint32_t i = 0; i < settings->ability_count; i++) {
        free(stored.abilities[i]->values);
        free(stored.abilities[i]);
    }
    free(stored.abilities);
    free(stored.ability_keys);
    geography_free_stored(&stored);
    free(stored.templates);
    free(stored.template_keys);
    free(stored.world_values);
    free(stored.world_keys);
    return packed;
}

/* For each key of the table, where it stands among `names`, or NAME_UNKNOWN. Free the array. NULL if a name is unknown
 * or repeated. */
static int *find_positions(const setting_keys_t *table, char *const *names, size_t count)
{
    int *positions = must_calloc(table->count, sizeof *positions);
    for (size_t i = 0; i < table->count; i++)
        positions[i] = NAME_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        int number = setting_keys_find(table, names[i]);
        if (number == NAME_UNKNOWN || table->at[number].bytes == 0 || positions[number] != NAME_UNKNOWN) {
            free(positions);
            return NULL;
        }
        positions[number] = (int)i;
    }
    return positions;
}

static bool restore_world(const packed_world_t *stored, settings_t *settings)
{
    int *positions = find_positions(&stored_world_keys, stored->world_keys, stored->n_world_keys);
    /* The tick comes first, since the range and default of each duration follow from it. */
    int tick = setting_keys_find(&stored_world_keys, "tick");
    bool valid = positions && stored->n_world_values == stored->n_world_keys && positions[tick] != NAME_UNKNOWN &&
                 setting_allows(&stored_world_keys.at[tick], stored->world_values[positions[tick]], settings);
    if (valid) {
        setting_keys_reset_world(settings, stored->world_values[positions[tick]]);
        valid = setting_keys_restore(&stored_world_keys, positions, stored->world_values, settings, settings);
    }
    free(positions);
    return valid;
}

/* False if a later release stored them, and accepted more. */
static bool restore_accepted(const packed_world_t *stored, settings_t *settings)
{
    accepted_t today = commands_accepted_today();
    settings->accepted = stored->n_accepted ? (accepted_t){0} : commands_accepted_by_format_1();
    for (size_t op = 0; op < stored->n_accepted; op++) {
        if (op >= OP_COUNT || stored->accepted[op] & ~today.by_op[op])
            return false;
        settings->accepted.by_op[op] = stored->accepted[op];
    }
    return true;
}

static bool restore_factions(const packed_world_t *stored, settings_t *settings)
{
    for (size_t i = 0; i < stored->n_factions; i++)
        if (settings_add_faction(settings, stored->factions[i]) != (int)i ||
            strcmp(settings->factions[i], stored->factions[i]) != 0)
            return false;
    return settings->faction_count > FACTION_PLAYERS;
}

static bool restore_template(const packed_template_t *stored, const int *positions, const settings_t *settings,
                             template_t *template)
{
    setting_keys_reset_template(template, stored->player, PRESET_PLAIN, settings->tick_us);
    memset(template->hostile_to, 0, sizeof template->hostile_to);
    for (size_t i = 0; i < stored->n_hostile_to; i++) {
        if (stored->hostile_to[i] >= settings->faction_count)
            return false;
        template_make_hostile(template, stored->hostile_to[i]);
    }
    for (size_t i = 0; i < stored->n_abilities; i++) {
        if (stored->abilities[i] >= settings->ability_count || !template_add_ability(template, stored->abilities[i]))
            return false;
    }
    return name_fold(stored->name, template->name) && strcmp(template->name, stored->name) == 0 &&
           setting_keys_restore(&template_keys, positions, stored->values, settings, template);
}

static bool restore_templates(const packed_world_t *stored, settings_t *settings)
{
    name_index_t names = {0};
    int *positions = find_positions(&template_keys, stored->template_keys, stored->n_template_keys);
    bool valid = positions != NULL;
    for (size_t i = 0; valid && i < stored->n_templates; i++)
        valid = stored->templates[i]->n_values == stored->n_template_keys &&
                restore_template(stored->templates[i], positions, settings, &settings->templates[i]) &&
                name_index_add(&names, settings->templates[i].name) == (int)i;
    valid = valid && name_index_find(&names, "npc") == TEMPLATE_NPC && !settings->templates[TEMPLATE_NPC].player &&
            name_index_find(&names, "player") == TEMPLATE_PLAYER && settings->templates[TEMPLATE_PLAYER].player;
    name_index_free(&names);
    free(positions);
    return valid;
}

static bool restore_abilities(const packed_world_t *stored, settings_t *settings)
{
    name_index_t names = {0};
    int *positions = find_positions(&ability_keys, stored->ability_keys, stored->n_ability_keys);
    bool valid = positions != NULL;
    for (size_t i = 0; valid && i < stored->n_abilities; i++) {
        const packed_ability_t *from = stored->abilities[i];
        ability_t *ability = (ability_t *)settings_abilities(settings) + i;
        setting_keys_reset_ability(ability, settings->tick_us);
        valid = from->n_values == stored->n_ability_keys && name_fold(from->name, ability->name) &&
                strcmp(ability->name, from->name) == 0 && name_index_add(&names, ability->name) == (int)i &&
                setting_keys_restore(&ability_keys, positions, from->values, settings, ability);
    }
    name_index_free(&names);
    free(positions);
    return valid;
}

/* Templates name factions and routes, and abilities name templates, so they come in that order. */
static settings_t *restore(const packed_world_t *stored)
{
    settings_t *settings = must_calloc(1, sizeof *settings + stored->n_templates * sizeof(template_t) +
                                              stored->n_abilities * sizeof(ability_t));
    settings->ability_count = (uint32_t)stored->n_abilities;
    settings->template_count = (uint32_t)stored->n_templates;
    geography_t geography = {0};
    bool valid = restore_world(stored, settings) && restore_accepted(stored, settings) &&
                 restore_factions(stored, settings) && geography_restore(stored, settings->tick_us, &geography);
    if (valid)
        settings = geography_put(&geography, settings);
    geography_free(&geography);
    if (valid && restore_templates(stored, settings) && restore_abilities(stored, settings))
        return settings;
    free(settings);
    return NULL;
}

static void *allocate_within(void *budget, size_t bytes)
{
    size_t *left = budget;
    if (bytes > *left || *left - bytes < ALLOCATION_OVERHEAD_BYTES)
        return NULL;
    *left -= bytes + ALLOCATION_OVERHEAD_BYTES;
    return malloc(bytes);
}

static void release(void *budget, void *memory)
{
    (void)budget;
    free(memory);
}

settings_t *settings_unpack(const uint8_t *packed, size_t bytes)
{
    size_t budget = UNPACK_BYTES_MAX;
    ProtobufCAllocator allocator = {allocate_within, release, &budget};
    packed_world_t *stored = agro__settings__world__unpack(&allocator, bytes, packed);
    if (!stored)
        return NULL;
    settings_t *settings =
        stored->n_templates <= TEMPLATES_MAX && stored->n_abilities <= ABILITIES_MAX ? restore(stored) : NULL;
    agro__settings__world__free_unpacked(stored, &allocator);
    return settings;
}
