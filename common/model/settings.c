#include "common/model/settings.h"

#include "common/model/names.h"
#include "common/model/setting_keys.h"

#include <string.h>

settings_t *settings_default(void)
{
    settings_t *settings = must_calloc(1, sizeof *settings + 2 * sizeof(template_t));
    setting_keys_reset_world(settings, world_keys.at[setting_keys_find(&world_keys, "tick")].initial);
    settings_add_faction(settings, "monsters");
    settings_add_faction(settings, "players");
    settings->template_count = 2;
    setting_keys_reset_template(&settings->templates[TEMPLATE_NPC], false, PRESET_PLAIN, settings->tick_us);
    setting_keys_reset_template(&settings->templates[TEMPLATE_PLAYER], true, PRESET_PLAIN, settings->tick_us);
    return settings;
}

int settings_find_template(const settings_t *settings, const char *name)
{
    char folded[NAME_BYTES];
    if (!name_fold(name, folded))
        return NAME_UNKNOWN;
    for (uint32_t i = 0; i < settings->template_count; i++)
        if (strcmp(settings->templates[i].name, folded) == 0)
            return (int)i;
    return NAME_UNKNOWN;
}

int settings_find_faction(const settings_t *settings, const char *folded)
{
    for (uint32_t i = 0; i < settings->faction_count; i++)
        if (strcmp(settings->factions[i], folded) == 0)
            return (int)i;
    return NAME_UNKNOWN;
}

int settings_add_faction(settings_t *settings, const char *name)
{
    char folded[NAME_BYTES];
    if (!name_fold_faction(name, folded))
        return NAME_UNKNOWN;
    int known = settings_find_faction(settings, folded);
    if (known != NAME_UNKNOWN || settings->faction_count == FACTIONS_MAX)
        return known;
    memcpy(settings->factions[settings->faction_count], folded, NAME_BYTES);
    return (int)settings->faction_count++;
}

int settings_find_map(const settings_t *settings, const char *folded)
{
    for (uint32_t i = 0; i < settings->map_count; i++)
        if (strcmp(settings_maps(settings)[i].name, folded) == 0)
            return (int)i;
    return NAME_UNKNOWN;
}
