#include "common/files/resolve.h"

#include "common/files/textfile.h"

#include <string.h>

typedef enum { UNSEEN, WAITING, RESOLVED } progress_t;

typedef struct {
    uint32_t number, base;
} heir_t;

typedef struct {
    draft_t *draft;
    settings_t *settings;
    progress_t *progress; /* of each template */
    heir_t *waiting;      /* a stack, since a chain of bases may be as long as the list of templates */
} resolver_t;

static void put_given(const section_t *section, const setting_keys_t *table, void *holder, int64_t tick_us)
{
    for (size_t i = 0; i < table->count; i++) {
        const given_t *given = &section->keys[i];
        if (given->valid && table->at[i].kind == SETTING_SPAN)
            setting_put(&table->at[i], holder,
                        (int64_t)span_between(ticks_of(given->number, tick_us), ticks_of(given->most, tick_us)));
        else if (given->valid)
            setting_put(&table->at[i], holder, setting_keep(&table->at[i], given->number, tick_us));
    }
}

/* As a template holds it. */
static uint32_t find_route(draft_t *draft, const given_t *given)
{
    int number = given->is_none ? NAME_UNKNOWN : name_index_find(&draft->routes.names, given->text);
    if (number == NAME_UNKNOWN && !given->is_none) {
        nearest_t nearest = name_index_nearest(&draft->routes.names, given->text);
        char suggestion[SUGGESTION_BYTES];
        diagnostics_error(draft->diagnostics, given->where, "unknown route '%s'%s; name a [route.NAME], or none",
                          given->text, name_suggest(suggestion, &nearest));
    }
    return number == NAME_UNKNOWN ? 0 : (uint32_t)number + 1;
}

/* Whether its first word is one, so that the rest is likely to be more of them. */
static bool starts_with_ability(const draft_t *draft, const char *text)
{
    char word[NAME_BYTES];
    char name[NAME_BYTES];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " \t;|/+"), text);
    return name_fold(word, name) && name_index_find(&draft->abilities.names, name) != NAME_UNKNOWN;
}

static void add_ability(draft_t *draft, const given_t *given, const char *text, template_t *template)
{
    char name[NAME_BYTES];
    if (!name_fold(text, name)) {
        diagnostics_error(draft->diagnostics, given->where,
                          "abilities: '%.80s' is not a name (" NAME_RULE "); put commas between names", text);
        return;
    }
    int number = name_index_find(&draft->abilities.names, name);
    if (number == NAME_UNKNOWN && starts_with_ability(draft, text)) {
        diagnostics_error(draft->diagnostics, given->where, "unknown ability '%.80s'; put commas between names", text);
    } else if (number == NAME_UNKNOWN) {
        nearest_t nearest = name_index_nearest(&draft->abilities.names, name);
        char suggestion[SUGGESTION_BYTES];
        diagnostics_error(draft->diagnostics, given->where, "unknown ability '%s'%s; name an [ability.NAME]", name,
                          name_suggest(suggestion, &nearest));
    } else if (!template_add_ability(template, (uint32_t)number)) {
        if (template->ability_count < TEMPLATE_ABILITIES_MAX)
            diagnostics_error(draft->diagnostics, given->where, "the ability '%s' is listed twice; remove one", name);
        else
            diagnostics_error(draft->diagnostics, given->where,
                              "no room for the ability '%s'; a template has at most %d, and each only once", name,
                              TEMPLATE_ABILITIES_MAX);
    }
}

/* They take the place of any that it inherits. This cuts up the list. */
static void find_abilities(draft_t *draft, const given_t *given, template_t *template)
{
    template->ability_count = 0;
    memset(template->abilities, 0, sizeof template->abilities);
    for (char *list = given->text; list;) {
        const char *item = text_trim(strsep(&list, ","));
        if (*item)
            add_ability(draft, given, item, template);
    }
    if (template->player && template->ability_count)
        diagnostics_error(draft->diagnostics, given->where, "'%s' is a player's template, and only NPCs have abilities",
                          template->name);
}

/* The template must already hold what it inherits. */
static void apply_own_keys(resolver_t *resolver, uint32_t number)
{
    const section_t *section = &resolver->draft->templates.at[number];
    template_t *template = &resolver->settings->templates[number];
    memcpy(template->name, resolver->draft->names.names.at[number].text, NAME_BYTES);
    put_given(section, &template_keys, template, resolver->settings->tick_us);
    if (draft_given(section, &template_keys, "hostile_to"))
        memcpy(template->hostile_to, section->hostile_to, sizeof template->hostile_to);
    const given_t *route = draft_given(section, &template_keys, "route");
    if (route)
        template->route = find_route(resolver->draft, route);
    const given_t *abilities = draft_given(section, &template_keys, "abilities");
    if (abilities)
        find_abilities(resolver->draft, abilities, template);
    for (size_t i = 0; i < template_keys.count; i++)
        if (template_keys.at[i].derive && !section->keys[i].valid && !section->keys[i].inherited)
            setting_put(&template_keys.at[i], template, template_keys.at[i].derive(template));
    resolver->progress[number] = RESOLVED;
}

static void resolve_built_in(resolver_t *resolver, uint32_t number)
{
    template_t *template = &resolver->settings->templates[number];
    setting_keys_reset_template(template, number == TEMPLATE_PLAYER, resolver->settings->preset,
                                resolver->settings->tick_us);
    apply_own_keys(resolver, number);
    const given_t *base = draft_given(&resolver->draft->templates.at[number], &template_keys, "base");
    if (base)
        diagnostics_error(resolver->draft->diagnostics, base->where,
                          "'%s' is built in and has no base; remove this key", template->name);
}

/* After an error, `npc` stands in. */
static uint32_t find_base(const resolver_t *resolver, uint32_t number)
{
    draft_t *draft = resolver->draft;
    const given_t *given = draft_given(&draft->templates.at[number], &template_keys, "base");
    int base = given ? draft_find_template(draft, given) : NAME_UNKNOWN;
    if (base == NAME_UNKNOWN)
        return TEMPLATE_NPC;
    if (resolver->progress[base] != WAITING)
        return (uint32_t)base;
    diagnostics_error(draft->diagnostics, given->where,
                      "base makes a cycle: '%s' leads back to '%s'; bases must lead to npc or player", given->text,
                      draft->names.names.at[number].text);
    return TEMPLATE_NPC;
}

static void resolve_with_bases(resolver_t *resolver, uint32_t first)
{
    size_t count = 0;
    for (uint32_t at = first; resolver->progress[at] == UNSEEN; at = resolver->waiting[count++].base) {
        resolver->progress[at] = WAITING;
        resolver->waiting[count] = (heir_t){at, find_base(resolver, at)};
    }
    template_t *templates = resolver->settings->templates;
    const section_t *sections = resolver->draft->templates.at;
    while (count > 0) {
        heir_t heir = resolver->waiting[--count];
        memcpy(&templates[heir.number], &templates[heir.base], sizeof(template_t));
        const given_t *base_keys = sections[heir.base].keys;
        for (size_t i = 0; i < template_keys.count; i++)
            sections[heir.number].keys[i].inherited = base_keys[i].valid || base_keys[i].inherited;
        apply_own_keys(resolver, heir.number);
    }
}

/* After the templates. */
static void resolve_ability(draft_t *draft, uint32_t number, settings_t *settings)
{
    const section_t *section = &draft->abilities.sections.at[number];
    ability_t *ability = (ability_t *)settings_abilities(settings) + number;
    setting_keys_reset_ability(ability, settings->tick_us);
    memcpy(ability->name, draft->abilities.names.names.at[number].text, NAME_BYTES);
    put_given(section, &ability_keys, ability, settings->tick_us);
    const given_t *become = draft_given(section, &ability_keys, "become");
    int form = become && become->text ? draft_find_template(draft, become) : NAME_UNKNOWN;
    if (form != NAME_UNKNOWN && settings->templates[form].player)
        diagnostics_error(draft->diagnostics, become->where, "become: '%s' is a player's template; name an NPC's",
                          become->text);
    else if (form != NAME_UNKNOWN)
        ability->become = (uint32_t)form + 1;
}

settings_t *resolve_draft(draft_t *draft)
{
    uint32_t count = (uint32_t)draft->templates.count;
    settings_t *settings = must_calloc(1, sizeof *settings + count * sizeof(template_t) +
                                              draft->abilities.sections.count * sizeof(ability_t));
    memcpy(settings, draft->settings, sizeof *settings);
    settings->template_count = count;
    settings->ability_count = (uint32_t)draft->abilities.sections.count;
    const given_t *tick = draft_given(&draft->world, &world_keys, "tick");
    if (tick)
        setting_keys_reset_world(settings, tick->number);
    put_given(&draft->world, &world_keys, settings, settings->tick_us);
    settings->corrected = corrections_all(settings->corrections);

    resolver_t resolver = {draft, settings, must_calloc(count, sizeof(progress_t)), must_calloc(count, sizeof(heir_t))};
    resolve_built_in(&resolver, TEMPLATE_NPC);
    resolve_built_in(&resolver, TEMPLATE_PLAYER);
    for (uint32_t i = 0; i < count; i++)
        resolve_with_bases(&resolver, i);
    for (uint32_t i = 0; i < settings->ability_count; i++)
        resolve_ability(draft, i, settings);
    free(resolver.progress);
    free(resolver.waiting);
    return settings;
}

void resolve_routes(const draft_t *draft, int64_t tick_us, geography_t *geography)
{
    for (size_t i = 0; i < draft->routes.sections.count; i++) {
        const section_t *section = &draft->routes.sections.at[i];
        const given_t *given = &section->keys[setting_keys_find(&route_keys, "points")];
        const char *name = draft->routes.names.names.at[i].text;
        size_t before = geography->route_points.count;
        if (section->points.count == 0 && (given->valid || !given->where.file))
            diagnostics_error(draft->diagnostics, section->where,
                              "the route '%s' has no points; after `points =`, " POINTS_RULE, name);
        if (before <= ROUTE_POINTS_MAX && before + section->points.count > ROUTE_POINTS_MAX)
            diagnostics_error(draft->diagnostics, section->where,
                              "no room for the points of route '%s'; a world has at most %d", name, ROUTE_POINTS_MAX);
        route_point_t *points = geography_add_route(geography, name, (uint32_t)section->points.count);
        for (size_t k = 0; k < section->points.count; k++)
            points[k] = (route_point_t){section->points.at[k].at, ticks_of(section->points.at[k].wait_us, tick_us)};
    }
}
