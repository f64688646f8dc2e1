#include "common/files/world_warnings.h"

#include "common/base/nearest.h"
#include "common/files/ability_warnings.h"

#include <string.h>

/* The first of these keys that the template sets itself. One that only inherits a problem gets no warning. */
static const given_t *first_given(const draft_t *draft, uint32_t number, const char *const *keys)
{
    const given_t *given = NULL;
    while (!given && *keys)
        given = draft_given(&draft->templates.at[number], &template_keys, *keys++);
    return given;
}

static void warn_of_useless_values(const draft_t *draft, const settings_t *settings, uint32_t number)
{
    const template_t *template = &settings->templates[number];
    const given_t *speed = draft_given(&draft->templates.at[number], &template_keys, "speed");
    const given_t *cause = speed || number != TEMPLATE_NPC ? speed : draft_given(&draft->world, &world_keys, "tick");
    if (cause && template->speed != 0 && template->speed * settings->tick_us < SECOND_US)
        diagnostics_warning(draft->diagnostics, cause->where,
                            "'%s' is too slow to move; speed times tick must be at least 0.01", template->name);
    const given_t *leash = first_given(draft, number, (const char *[]){"leash_limit", "leash_radius", NULL});
    if (leash && template->leash_grace != 0 && template->leash_limit < template->leash_radius)
        diagnostics_warning(draft->diagnostics, leash->where,
                            "leash_limit of '%s' is below its leash_radius; leash_grace works only between the two",
                            template->name);
}

static void warn_of_forgetful_chase(const draft_t *draft, const settings_t *settings, uint32_t number)
{
    static const char *const keys[] = {"aggro_radius",  "forget_after", "speed",      "reach", "drop_distance",
                                       "confirm_aggro", "movement",     "hostile_to", NULL};
    static const template_t peaceful = {0};
    const template_t *template = &settings->templates[number];
    if (template->player || template->confirm_aggro || template->movement == MOVEMENT_HOST || !template->forget_after ||
        memcmp(template->hostile_to, peaceful.hostile_to, sizeof peaceful.hostile_to) == 0)
        return;
    int64_t way = (int64_t)MIN(template->aggro_radius, template->drop_distance) - template->reach;
    int64_t step = template->speed * settings->tick_us / SECOND_US;
    if (way <= 0 || (step != 0 && (way + step - 1) / step <= (int64_t) template->forget_after))
        return;
    const given_t *given = first_given(draft, number, keys);
    if (given)
        diagnostics_warning(
            draft->diagnostics, given->where,
            "'%s' cannot get from aggro_radius to reach within forget_after, so it forgets and notices the "
            "same enemy over and over; raise forget_after or speed, or lower aggro_radius",
            template->name);
}

static void warn_of_unwalked_route(const draft_t *draft, const settings_t *settings, uint32_t number)
{
    const template_t *template = &settings->templates[number];
    const given_t *route = draft_given(&draft->templates.at[number], &template_keys, "route");
    const char *cause = NULL;
    if (template->player || template->movement == MOVEMENT_HOST)
        cause = "the game moves it; only an NPC with movement = builtin patrols";
    else if (template->walk_speed * settings->tick_us < SECOND_US)
        cause = "it is too slow to move; walk_speed times tick must be at least 0.01";
    if (route && template->route && cause)
        diagnostics_warning(draft->diagnostics, route->where, "'%s' never walks its route, since %s", template->name,
                            cause);
}

static void warn_of_unanswered_swings(const draft_t *draft, const settings_t *settings)
{
    static const char *const keys[] = {"reach", "swing_damage", NULL};
    const template_t *victim = &settings->templates[TEMPLATE_NPC];
    for (uint32_t i = 0; i < settings->template_count; i++)
        if (!settings->templates[i].player && settings->templates[i].drop_distance < victim->drop_distance)
            victim = &settings->templates[i];
    for (uint32_t i = 0; i < settings->template_count; i++) {
        const template_t *template = &settings->templates[i];
        if (template->player || template->swing_damage == 0 || template->reach <= victim->drop_distance)
            continue;
        const given_t *given = first_given(draft, i, keys);
        if (given)
            diagnostics_warning(draft->diagnostics, given->where,
                                "reach of '%s' is beyond the drop_distance of '%s', so its swings can hurt such an NPC "
                                "without being listed; raise that drop_distance, or lower reach",
                                template->name, victim->name);
    }
}

/* Such a faction is usually misspelt, but a game may also give it to entities with `update`. */
static void warn_of_empty_factions(const draft_t *draft, const settings_t *settings)
{
    bool has_member[FACTIONS_MAX] = {0};
    for (uint32_t i = 0; i < settings->template_count; i++)
        has_member[settings->templates[i].faction] = true;
    for (uint32_t faction = 0; faction < settings->faction_count; faction++) {
        const given_t *given = NULL;
        for (uint32_t i = 0; !has_member[faction] && !given && i < settings->template_count; i++)
            if (template_is_hostile(&settings->templates[i], faction))
                given = draft_given(&draft->templates.at[i], &template_keys, "hostile_to");
        if (!given)
            continue;
        nearest_t nearest = {.word = settings->factions[faction]};
        for (uint32_t other = 0; other < settings->faction_count; other++)
            if (has_member[other])
                nearest_offer(&nearest, settings->factions[other]);
        char suggestion[SUGGESTION_BYTES];
        diagnostics_warning(draft->diagnostics, given->where, "no template has the faction '%s'%s", nearest.word,
                            name_suggest(suggestion, &nearest));
    }
}

void world_warnings_report(const draft_t *draft, const settings_t *settings)
{
    for (uint32_t i = 0; i < settings->template_count; i++) {
        warn_of_useless_values(draft, settings, i);
        warn_of_forgetful_chase(draft, settings, i);
        warn_of_unwalked_route(draft, settings, i);
    }
    warn_of_unanswered_swings(draft, settings);
    warn_of_empty_factions(draft, settings);
    ability_warnings_report(draft, settings);
}
