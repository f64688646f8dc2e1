#include "common/model/settings.h"

#include "common/model/names.h"
#include "common/model/setting_keys.h"

#include <stdio.h>
#include <string.h>

settings_t *settings_default(void)
{
    settings_t *settings = must_calloc(1, sizeof *settings + 2 * sizeof(template_t));
    setting_keys_reset_world(settings, world_keys.at[setting_keys_find(&world_keys, "tick")].initial);
    settings_add_faction(settings, "monsters");
    settings_add_faction(settings, "players");
    settings->template_count = 2;
    setting_keys_reset_template(&settings->templates[TEMPLATE_NPC], false, settings->tick_us);
    setting_keys_reset_template(&settings->templates[TEMPLATE_PLAYER], true, settings->tick_us);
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

/* Fills `renumbered` with the merged number of each wanted faction. */
static bool merge_factions(settings_t *merged, const settings_t *wanted, uint8_t renumbered[FACTIONS_MAX], char *why,
                           size_t why_bytes)
{
    for (uint32_t i = 0; i < wanted->faction_count; i++) {
        int number = settings_add_faction(merged, wanted->factions[i]);
        if (number == NAME_UNKNOWN) {
            snprintf(why, why_bytes, "no room for faction '%s': a world has at most %d, counting those it once had",
                     wanted->factions[i], FACTIONS_MAX);
            return false;
        }
        renumbered[i] = (uint8_t)number;
    }
    return true;
}

static void copy_template(template_t *to, const template_t *from, const uint8_t renumbered[FACTIONS_MAX])
{
    memcpy(to, from, sizeof *to);
    to->faction = renumbered[from->faction];
    memset(to->hostile_to, 0, sizeof to->hostile_to);
    for (unsigned faction = 0; faction < FACTIONS_MAX; faction++)
        if (template_is_hostile(from, faction))
            template_make_hostile(to, renumbered[faction]);
}

static bool merge_templates(settings_t *merged, const settings_t *wanted, const uint8_t renumbered[FACTIONS_MAX],
                            char *why, size_t why_bytes)
{
    name_index_t names = {0};
    for (uint32_t i = 0; i < merged->template_count; i++)
        name_index_add(&names, merged->templates[i].name);

    uint32_t done = 0;
    for (; done < wanted->template_count; done++) {
        const template_t *template = &wanted->templates[done];
        uint32_t number = (uint32_t)name_index_add(&names, template->name);
        if (number >= TEMPLATES_MAX) {
            snprintf(why, why_bytes, "no room for template '%s': a world has at most %d, counting those it once had",
                     template->name, TEMPLATES_MAX);
            break;
        }
        if (number < merged->template_count && merged->templates[number].player != template->player) {
            snprintf(why, why_bytes,
                     "template '%s' is %s in this world and must stay one; give the new one another name",
                     template->name, template->player ? "an NPC" : "a player");
            break;
        }
        copy_template(&merged->templates[number], template, renumbered);
        merged->template_count = MAX(merged->template_count, number + 1);
    }
    name_index_free(&names);
    return done == wanted->template_count;
}

settings_t *settings_merge(const settings_t *current, const settings_t *wanted, char *why, size_t why_bytes)
{
    if (current->tick_us != wanted->tick_us) {
        char now[NUMBER_TEXT_BYTES];
        char asked[NUMBER_TEXT_BYTES];
        snprintf(why, why_bytes, "tick is %s in this world and cannot change to %s; restore it, or start a new world",
                 number_print(now, current->tick_us, 6), number_print(asked, wanted->tick_us, 6));
        return NULL;
    }
    settings_t *merged = must_calloc(1, settings_bytes(current) + wanted->template_count * sizeof(template_t));
    memcpy(merged, current, settings_bytes(current));
    merged->accepted = commands_accepted_today();
    merged->corrected = corrections_all();
    for (const setting_key_t *key = world_keys.at; key < world_keys.at + world_keys.count; key++)
        if (key->bytes != 0)
            setting_put(key, merged, setting_get(key, wanted));

    uint8_t renumbered[FACTIONS_MAX] = {0};
    if (merge_factions(merged, wanted, renumbered, why, why_bytes) &&
        merge_templates(merged, wanted, renumbered, why, why_bytes))
        return must_realloc(merged, 1, settings_bytes(merged));
    free(merged);
    return NULL;
}
