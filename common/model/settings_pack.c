/* Settings to and from their stored form. */
#include "common/model/names.h"
#include "common/model/setting_keys.h"
#include "common/model/settings.h"
#include "proto/settings.pb-c.h"

#include <string.h>

typedef Agro__Settings__World stored_world_t;
typedef Agro__Settings__Template stored_template_t;

/* Unpacking can take many times its input. Valid settings take under half of this. */
enum { UNPACK_BYTES_MAX = TEMPLATES_MAX * 4096, ALLOCATION_OVERHEAD_BYTES = 32 };

/* The keys that a stored row of values stands for. */
typedef struct {
    const key_spec_t *keys[KEYS_MAX];
    char *names[KEYS_MAX];
    size_t count;
} columns_t;

/* A stored template, with room for what it points to. */
typedef struct {
    stored_template_t message;
    int64_t values[KEYS_MAX];
} template_row_t;

static columns_t columns_of(const key_table_t *table)
{
    columns_t columns = {0};
    for (const key_spec_t *key = table->at; key < table->at + table->count; key++) {
        if (key->bytes != 0) {
            columns.keys[columns.count] = key;
            columns.names[columns.count++] = (char *)key->name;
        }
    }
    return columns;
}

static void get_values(const columns_t *columns, const void *holder, int64_t *values)
{
    for (size_t i = 0; i < columns->count; i++)
        values[i] = key_get(columns->keys[i], holder);
}

static void store_template(const settings_t *settings, const template_t *template, const columns_t *columns,
                           template_row_t *row)
{
    stored_template_t *stored = &row->message;
    agro__settings__template__init(stored);
    stored->name = (char *)template->name;
    stored->player = template->player;
    stored->n_values = columns->count;
    stored->values = row->values;
    get_values(columns, template, row->values);
    stored->hostile_to = must_calloc(settings->faction_count, sizeof *stored->hostile_to);
    for (uint32_t faction = 0; faction < settings->faction_count; faction++)
        if (template_is_hostile(template, faction))
            stored->hostile_to[stored->n_hostile_to++] = faction;
}

uint8_t *settings_pack(const settings_t *settings, size_t *bytes)
{
    columns_t world_columns = columns_of(&world_keys);
    columns_t template_columns = columns_of(&template_keys);
    int64_t world_values[KEYS_MAX];
    get_values(&world_columns, settings, world_values);
    char *factions[FACTIONS_MAX];
    for (uint32_t i = 0; i < settings->faction_count; i++)
        factions[i] = (char *)settings->factions[i];
    template_row_t *rows = must_calloc(settings->template_count, sizeof *rows);
    stored_template_t **templates = must_calloc(settings->template_count, sizeof(stored_template_t *));
    for (uint32_t i = 0; i < settings->template_count; i++) {
        store_template(settings, &settings->templates[i], &template_columns, &rows[i]);
        templates[i] = &rows[i].message;
    }

    stored_world_t stored = AGRO__SETTINGS__WORLD__INIT;
    stored.n_world_keys = stored.n_world_values = world_columns.count;
    stored.world_keys = world_columns.names;
    stored.world_values = world_values;
    stored.n_factions = settings->faction_count;
    stored.factions = factions;
    stored.n_template_keys = template_columns.count;
    stored.template_keys = template_columns.names;
    stored.n_templates = settings->template_count;
    stored.templates = templates;
    uint8_t *packed = must_calloc(agro__settings__world__get_packed_size(&stored), 1);
    *bytes = agro__settings__world__pack(&stored, packed);

    for (uint32_t i = 0; i < settings->template_count; i++)
        free(rows[i].message.hostile_to);
    free(templates);
    free(rows);
    return packed;
}

/* False if a name is unknown or repeated. */
static bool find_columns(const key_table_t *table, char *const *names, size_t count, columns_t *columns)
{
    bool seen[KEYS_MAX] = {0};
    columns->count = 0;
    for (size_t i = 0; i < count; i++) {
        int number = key_find(table, names[i]);
        if (number == NAME_UNKNOWN || table->at[number].bytes == 0 || seen[number])
            return false;
        seen[number] = true;
        columns->keys[columns->count++] = &table->at[number];
    }
    return true;
}

static bool put_values(const columns_t *columns, const int64_t *values, size_t count, const settings_t *settings,
                       void *holder)
{
    if (count != columns->count)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!key_allows(columns->keys[i], values[i], settings))
            return false;
        key_put(columns->keys[i], holder, values[i]);
    }
    return true;
}

static bool restore_world(const stored_world_t *stored, settings_t *settings)
{
    columns_t columns;
    if (!find_columns(&world_keys, stored->world_keys, stored->n_world_keys, &columns) ||
        stored->n_world_values != columns.count)
        return false;
    /* The tick comes first, since the range and default of each duration follow from it. */
    for (size_t i = 0; i < columns.count; i++)
        if (strcmp(columns.keys[i]->name, "tick") == 0 &&
            key_allows(columns.keys[i], stored->world_values[i], settings))
            keys_reset_world(settings, stored->world_values[i]);
    return settings->tick_us != 0 && put_values(&columns, stored->world_values, columns.count, settings, settings);
}

static bool restore_factions(const stored_world_t *stored, settings_t *settings)
{
    for (size_t i = 0; i < stored->n_factions; i++)
        if (settings_add_faction(settings, stored->factions[i]) != (int)i ||
            strcmp(settings->factions[i], stored->factions[i]) != 0)
            return false;
    return settings->faction_count > FACTION_PLAYERS;
}

static bool restore_template(const stored_template_t *stored, const columns_t *columns, const settings_t *settings,
                             template_t *template)
{
    keys_reset_template(template, stored->player, settings->tick_us);
    memset(template->hostile_to, 0, sizeof template->hostile_to);
    for (size_t i = 0; i < stored->n_hostile_to; i++) {
        if (stored->hostile_to[i] >= settings->faction_count)
            return false;
        template_make_hostile(template, stored->hostile_to[i]);
    }
    return name_fold(stored->name, template->name) && strcmp(template->name, stored->name) == 0 &&
           put_values(columns, stored->values, stored->n_values, settings, template);
}

static bool restore_templates(const stored_world_t *stored, settings_t *settings)
{
    columns_t columns;
    name_index_t names = {0};
    bool valid = find_columns(&template_keys, stored->template_keys, stored->n_template_keys, &columns);
    for (size_t i = 0; valid && i < stored->n_templates; i++)
        valid = restore_template(stored->templates[i], &columns, settings, &settings->templates[i]) &&
                name_index_add(&names, settings->templates[i].name) == (int)i;
    valid = valid && name_index_find(&names, "npc") == TEMPLATE_NPC && !settings->templates[TEMPLATE_NPC].player &&
            name_index_find(&names, "player") == TEMPLATE_PLAYER && settings->templates[TEMPLATE_PLAYER].player;
    name_index_free(&names);
    settings->template_count = (uint32_t)stored->n_templates;
    return valid;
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
    stored_world_t *stored = agro__settings__world__unpack(&allocator, bytes, packed);
    if (!stored)
        return NULL;
    settings_t *settings = NULL;
    if (stored->n_templates <= TEMPLATES_MAX) {
        settings = must_calloc(1, sizeof *settings + stored->n_templates * sizeof(template_t));
        if (!restore_world(stored, settings) || !restore_factions(stored, settings) ||
            !restore_templates(stored, settings)) {
            free(settings);
            settings = NULL;
        }
    }
    agro__settings__world__free_unpacked(stored, &allocator);
    return settings;
}
