/* Turns a draft into settings: inheritance, derived defaults, and warnings about values that cannot work together. */
#include "common/base/nearest.h"
#include "common/files/draft.h"

#include <string.h>

enum { CYCLE_TEXT_BYTES = 400 };

typedef enum { UNSEEN, WAITING, RESOLVED } progress_t;

typedef struct {
    progress_t progress;
    uint32_t base;
    bool has_ranged_switch, has_leash_limit; /* given here or in a base, and so not derived */
} lineage_t;

typedef struct {
    draft_t *draft;
    settings_t *settings;
    lineage_t *lineages;
    uint32_t *waiting; /* a stack, since a chain of bases may be as long as the list of templates */
} resolver_t;

static const given_t *given_to(const resolver_t *resolver, uint32_t number, const char *key)
{
    return draft_given(&resolver->draft->templates.at[number], &template_keys, key);
}

static const char *name_of(const resolver_t *resolver, uint32_t number)
{
    return resolver->draft->names.names.at[number].text;
}

static void put_given(const section_t *section, const key_table_t *table, void *holder, int64_t tick_us)
{
    for (size_t i = 0; i < table->count; i++)
        if (section->keys[i].valid)
            key_put(&table->at[i], holder, key_keep(&table->at[i], section->keys[i].number, tick_us));
}

/* The template must already hold what it inherits. */
static void apply_own_keys(resolver_t *resolver, uint32_t number)
{
    const section_t *section = &resolver->draft->templates.at[number];
    template_t *template = &resolver->settings->templates[number];
    lineage_t *lineage = &resolver->lineages[number];
    memcpy(template->name, name_of(resolver, number), NAME_BYTES);
    put_given(section, &template_keys, template, resolver->settings->tick_us);
    if (given_to(resolver, number, "hostile_to"))
        memcpy(template->hostile_to, section->hostile_to, sizeof template->hostile_to);

    lineage->has_ranged_switch |= given_to(resolver, number, "switch_percent_ranged") != NULL;
    lineage->has_leash_limit |= given_to(resolver, number, "leash_limit") != NULL;
    if (!lineage->has_ranged_switch)
        template->switch_percent_ranged = template->switch_percent;
    if (!lineage->has_leash_limit)
        template->leash_limit = MIN(2 * template->leash_radius, POSITION_MAX);
    lineage->progress = RESOLVED;
}

static void resolve_built_in(resolver_t *resolver, uint32_t number)
{
    const given_t *base = given_to(resolver, number, "base");
    if (base)
        diagnostics_error(resolver->draft->report, base->place, "'%s' is built in and has no base; remove this key",
                          name_of(resolver, number));
    keys_reset_template(&resolver->settings->templates[number], number == TEMPLATE_PLAYER, resolver->settings->tick_us);
    apply_own_keys(resolver, number);
}

static void report_cycle(const resolver_t *resolver, uint32_t last, uint32_t first, file_line_t place)
{
    char chain[CYCLE_TEXT_BYTES + NAME_BYTES * 2] = "";
    size_t used = 0;
    uint32_t at = first;
    for (; at != last && used < CYCLE_TEXT_BYTES; at = resolver->lineages[at].base)
        used += (size_t)snprintf(chain + used, sizeof chain - used, "%s -> ", name_of(resolver, at));
    diagnostics_error(resolver->draft->report, place,
                      "base makes a cycle: %s -> %s%s%s; bases must lead to npc or player", name_of(resolver, last),
                      chain, at == last ? "" : "... -> ", name_of(resolver, last));
}

/* After an error, `npc` stands in. */
static uint32_t find_base(const resolver_t *resolver, uint32_t number)
{
    const given_t *given = given_to(resolver, number, "base");
    int base = given ? draft_find_template(resolver->draft, given) : NAME_UNKNOWN;
    if (base == NAME_UNKNOWN)
        return TEMPLATE_NPC;
    if (resolver->lineages[base].progress != WAITING)
        return (uint32_t)base;
    report_cycle(resolver, number, (uint32_t)base, given->place);
    return TEMPLATE_NPC;
}

static void resolve_with_bases(resolver_t *resolver, uint32_t first)
{
    lineage_t *lineages = resolver->lineages;
    size_t count = 0;
    for (uint32_t at = first; lineages[at].progress == UNSEEN; at = lineages[at].base) {
        lineages[at].progress = WAITING;
        lineages[at].base = find_base(resolver, at);
        resolver->waiting[count++] = at;
    }
    while (count > 0) {
        uint32_t number = resolver->waiting[--count];
        uint32_t base = lineages[number].base;
        memcpy(&resolver->settings->templates[number], &resolver->settings->templates[base], sizeof(template_t));
        lineages[number].has_ranged_switch = lineages[base].has_ranged_switch;
        lineages[number].has_leash_limit = lineages[base].has_leash_limit;
        apply_own_keys(resolver, number);
    }
}

static void warn_of_useless_values(const resolver_t *resolver, uint32_t number)
{
    const template_t *template = &resolver->settings->templates[number];
    const given_t *speed = given_to(resolver, number, "speed");
    if (speed && template->speed != 0 && template->speed * resolver->settings->tick_us < SECOND_US)
        diagnostics_warning(resolver->draft->report, speed->place,
                            "'%s' is too slow to move; speed times tick must be at least 0.01", template->name);
    const given_t *leash = given_to(resolver, number, "leash_limit");
    if (!leash)
        leash = given_to(resolver, number, "leash_radius");
    if (leash && template->leash_grace != 0 && template->leash_limit < template->leash_radius)
        diagnostics_warning(resolver->draft->report, leash->place,
                            "leash_limit of '%s' is below its leash_radius; leash_grace works only between the two",
                            template->name);
}

/* The first of these keys that the template sets itself. One that only inherits a problem gets no warning. */
static const given_t *first_given(const resolver_t *resolver, uint32_t number, const char *const *keys)
{
    const given_t *given = NULL;
    while (!given && *keys)
        given = given_to(resolver, number, *keys++);
    return given;
}

static void warn_of_forgetful_chase(const resolver_t *resolver, uint32_t number)
{
    static const char *const keys[] = {"aggro_radius",  "forget_after", "speed",      "reach", "drop_distance",
                                       "confirm_aggro", "movement",     "hostile_to", NULL};
    static const template_t peaceful = {0};
    const template_t *template = &resolver->settings->templates[number];
    if (template->player || template->confirm_aggro || template->movement == MOVEMENT_HOST || !template->forget_after ||
        memcmp(template->hostile_to, peaceful.hostile_to, sizeof peaceful.hostile_to) == 0)
        return;
    int64_t way = (int64_t)MIN(template->aggro_radius, template->drop_distance) - template->reach;
    int64_t step = template->speed * resolver->settings->tick_us / SECOND_US;
    if (way <= 0 || (step != 0 && (way + step - 1) / step <= (int64_t) template->forget_after))
        return;
    const given_t *given = first_given(resolver, number, keys);
    if (given)
        diagnostics_warning(
            resolver->draft->report, given->place,
            "'%s' cannot get from aggro_radius to reach within forget_after, so it forgets and notices the "
            "same enemy over and over; raise forget_after or speed, or lower aggro_radius",
            template->name);
}

static void warn_of_unanswered_swings(const resolver_t *resolver)
{
    static const char *const keys[] = {"reach", "swing_damage", NULL};
    const settings_t *settings = resolver->settings;
    const template_t *victim = &settings->templates[TEMPLATE_NPC];
    for (uint32_t i = 0; i < settings->template_count; i++)
        if (!settings->templates[i].player && settings->templates[i].drop_distance < victim->drop_distance)
            victim = &settings->templates[i];
    for (uint32_t i = 0; i < settings->template_count; i++) {
        const template_t *template = &settings->templates[i];
        if (template->player || template->swing_damage == 0 || template->reach <= victim->drop_distance)
            continue;
        const given_t *given = first_given(resolver, i, keys);
        if (given)
            diagnostics_warning(resolver->draft->report, given->place,
                                "reach of '%s' is beyond the drop_distance of '%s', so its swings can hurt such an NPC "
                                "without being listed; raise that drop_distance, or lower reach",
                                template->name, victim->name);
    }
}

/* Such a faction is usually misspelt, but a game may also give it to entities with `update`. */
static void warn_of_empty_factions(const resolver_t *resolver)
{
    const settings_t *settings = resolver->settings;
    bool has_member[FACTIONS_MAX] = {0};
    for (uint32_t i = 0; i < settings->template_count; i++)
        has_member[settings->templates[i].faction] = true;
    for (uint32_t faction = 0; faction < settings->faction_count; faction++) {
        const given_t *given = NULL;
        for (uint32_t i = 0; !has_member[faction] && !given && i < settings->template_count; i++)
            if (template_is_hostile(&settings->templates[i], faction))
                given = given_to(resolver, i, "hostile_to");
        if (!given)
            continue;
        nearest_t nearest = {.word = settings->factions[faction]};
        for (uint32_t other = 0; other < settings->faction_count; other++)
            if (has_member[other])
                nearest_offer(&nearest, settings->factions[other]);
        char suggestion[SUGGESTION_BYTES];
        diagnostics_warning(resolver->draft->report, given->place, "no template has the faction '%s'%s", nearest.word,
                            name_suggest(suggestion, &nearest));
    }
}

settings_t *draft_resolve(draft_t *draft)
{
    uint32_t count = (uint32_t)draft->templates.count;
    settings_t *settings = must_calloc(1, sizeof *settings + count * sizeof(template_t));
    memcpy(settings, draft->settings, sizeof *settings);
    settings->template_count = count;
    const given_t *tick = draft_given(&draft->world, &world_keys, "tick");
    if (tick)
        keys_reset_world(settings, tick->number);
    put_given(&draft->world, &world_keys, settings, settings->tick_us);

    resolver_t resolver = {draft, settings, must_calloc(count, sizeof(lineage_t)),
                           must_calloc(count, sizeof(uint32_t))};
    resolve_built_in(&resolver, TEMPLATE_NPC);
    resolve_built_in(&resolver, TEMPLATE_PLAYER);
    for (uint32_t i = 0; i < count; i++) {
        resolve_with_bases(&resolver, i);
        warn_of_useless_values(&resolver, i);
        warn_of_forgetful_chase(&resolver, i);
    }
    warn_of_unanswered_swings(&resolver);
    warn_of_empty_factions(&resolver);
    free(resolver.lineages);
    free(resolver.waiting);
    return settings;
}
