#include "common/files/resolve.h"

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
    for (size_t i = 0; i < table->count; i++)
        if (section->keys[i].valid)
            setting_put(&table->at[i], holder, setting_keep(&table->at[i], section->keys[i].number, tick_us));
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
    for (size_t i = 0; i < template_keys.count; i++)
        if (template_keys.at[i].derive && !section->keys[i].valid && !section->keys[i].inherited)
            setting_put(&template_keys.at[i], template, template_keys.at[i].derive(template));
    resolver->progress[number] = RESOLVED;
}

static void resolve_built_in(resolver_t *resolver, uint32_t number)
{
    template_t *template = &resolver->settings->templates[number];
    setting_keys_reset_template(template, number == TEMPLATE_PLAYER, resolver->settings->tick_us);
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

settings_t *resolve_draft(draft_t *draft)
{
    uint32_t count = (uint32_t)draft->templates.count;
    settings_t *settings = must_calloc(1, sizeof *settings + count * sizeof(template_t));
    memcpy(settings, draft->settings, sizeof *settings);
    settings->template_count = count;
    const given_t *tick = draft_given(&draft->world, &world_keys, "tick");
    if (tick)
        setting_keys_reset_world(settings, tick->number);
    put_given(&draft->world, &world_keys, settings, settings->tick_us);

    resolver_t resolver = {draft, settings, must_calloc(count, sizeof(progress_t)), must_calloc(count, sizeof(heir_t))};
    resolve_built_in(&resolver, TEMPLATE_NPC);
    resolve_built_in(&resolver, TEMPLATE_PLAYER);
    for (uint32_t i = 0; i < count; i++)
        resolve_with_bases(&resolver, i);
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
