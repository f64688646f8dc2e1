#include "common/files/ability_warnings.h"

/* One ability, as one template has it. */
typedef struct {
    const draft_t *draft;
    const settings_t *settings;
    const template_t *template;
    unsigned place; /* among the template's */
    const ability_t *ability;
    const section_t *section;
} use_t;

static use_t use_at(const draft_t *draft, const settings_t *settings, const template_t *template, unsigned place)
{
    uint32_t number = template->abilities[place];
    return (use_t){
        draft, settings, template, place, &settings_abilities(settings)[number], &draft->abilities.sections.at[number]};
}

/* The key's line, or else the heading's. */
static file_line_t line_of(const section_t *section, const char *key)
{
    const given_t *given = draft_given(section, &ability_keys, key);
    return given ? given->where : section->where;
}

static void warn_of_own_keys(const draft_t *draft, const ability_t *ability, const section_t *section)
{
    if (ability->below_hp == 0)
        diagnostics_warning(draft->diagnostics, line_of(section, "below_hp"),
                            "'%s' is never used, since nobody fights with 0%% of their health; raise below_hp, or "
                            "leave it out for any health",
                            ability->name);
    if (ability->heal && !draft_given(section, &ability_keys, "pick"))
        diagnostics_warning(draft->diagnostics, line_of(section, "heal"),
                            "'%s' has no pick, so it heals its caster's enemy; set pick to self or weakest_ally, or "
                            "to target if that is meant",
                            ability->name);
}

/* This and the next three return whether they warned. */
static bool warn_of_range_beyond_list(const use_t *use)
{
    if (!ability_picks_an_enemy(use->ability) || use->ability->range <= use->template->drop_distance)
        return false;
    diagnostics_warning(use->draft->diagnostics, line_of(use->section, "range"),
                        "range of '%s' is beyond the drop_distance of '%s', which keeps nobody so far away on its "
                        "list; lower range, or raise drop_distance",
                        use->ability->name, use->template->name);
    return true;
}

static bool warn_of_pick_beyond_reach(const use_t *use)
{
    const template_t *template = use->template;
    uint32_t range = use->ability->range ? use->ability->range : template->drop_distance;
    if (template->speed || template->movement == MOVEMENT_HOST || !ability_picks_an_enemy(use->ability) ||
        use->ability->pick == PICK_TARGET || range <= template->reach)
        return false;
    diagnostics_warning(use->draft->diagnostics, line_of(use->section, "pick"),
                        "'%s' picks nobody beyond the reach of '%s', since with speed 0 all those are suppressed; "
                        "make that reach and this range the same",
                        use->ability->name, template->name);
    return true;
}

static bool warn_of_endless_casting(const use_t *use)
{
    const ability_t *ability = use->ability;
    bool always_has_pick = ability->below_hp == PERCENT_ALL &&
                           (ability->pick == PICK_SELF || (ability->pick == PICK_TARGET && !ability->range));
    bool is_always_ready = span_most(ability->every) && span_most(ability->every) <= MAX(ability->cast_time, 1);
    if (!always_has_pick || !is_always_ready || ability->become || use->place + 1 == use->template->ability_count)
        return false;
    diagnostics_warning(use->draft->diagnostics, line_of(use->section, "every"),
                        "'%s' is ready again as soon as it lands, so '%s' does not get to the abilities after it; "
                        "raise every above cast_time, or list it last",
                        ability->name, use->template->name);
    return true;
}

/* A form that says nothing of health has the max_hp of `npc`. */
static bool warn_of_form_without_base(const use_t *use)
{
    if (!use->ability->become)
        return false;
    const template_t *form = &use->settings->templates[use->ability->become - 1];
    const section_t *section = &use->draft->templates.at[use->ability->become - 1];
    if (form->max_hp >= use->template->max_hp || draft_given(section, &template_keys, "base") ||
        draft_given(section, &template_keys, "max_hp"))
        return false;
    diagnostics_warning(use->draft->diagnostics, line_of(use->section, "become"),
                        "'%s' cuts the health of '%s', since '%s' has only the default max_hp; give that template "
                        "`base = %s`, or a max_hp",
                        use->ability->name, use->template->name, form->name, use->template->name);
    return true;
}

static void warn_of_uses(const draft_t *draft, const settings_t *settings)
{
    static bool (*const checks[])(const use_t *) = {warn_of_range_beyond_list, warn_of_pick_beyond_reach,
                                                    warn_of_endless_casting, warn_of_form_without_base};
    bool(*warned)[COUNT_OF(checks)] = must_calloc(settings->ability_count, sizeof *warned);
    for (uint32_t i = 0; i < settings->template_count; i++) {
        const template_t *template = &settings->templates[i];
        for (unsigned place = 0; place < template->ability_count; place++) {
            use_t use = use_at(draft, settings, template, place);
            bool *done = warned[template->abilities[place]];
            for (size_t check = 0; check < COUNT_OF(checks); check++)
                done[check] = done[check] || checks[check](&use);
        }
    }
    free(warned);
}

static bool has_ability(const template_t *template, uint32_t number)
{
    for (unsigned place = 0; place < template->ability_count; place++)
        if (template->abilities[place] == number)
            return true;
    return false;
}

/* The place of the ability by which an NPC leaves this form at once, however often it comes back to it; or -1.
 * A timer starts afresh whenever the NPC has been through a form that lacks its ability. */
static int way_out(const settings_t *settings, const template_t *template)
{
    for (unsigned place = 0; place < template->ability_count; place++) {
        const ability_t *ability = &settings_abilities(settings)[template->abilities[place]];
        const template_t *form = ability->become ? &settings->templates[ability->become - 1] : template;
        bool is_at_once = !span_most(ability->first) && !ability->cast_time && ability->below_hp;
        if (is_at_once && form != template &&
            (!has_ability(form, template->abilities[place]) || span_most(ability->every) == 1))
            return (int)place;
    }
    return -1;
}

/* Each form has one way out at most, so a walk that meets its own trail has found a loop. */
static void warn_of_loops_of_forms(const draft_t *draft, const settings_t *settings)
{
    uint32_t *trail = must_calloc(settings->template_count, sizeof *trail); /* 1 + where the walk began */
    for (uint32_t start = 0; start < settings->template_count; start++) {
        uint32_t at = start;
        for (int place; !trail[at] && (place = way_out(settings, &settings->templates[at])) >= 0;) {
            use_t use = use_at(draft, settings, &settings->templates[at], (unsigned)place);
            trail[at] = start + 1;
            at = use.ability->become - 1;
            if (trail[at] == start + 1)
                diagnostics_warning(draft->diagnostics, line_of(use.section, "become"),
                                    "become makes a loop: '%s' turns '%s' back into '%s', and so on in every tick; "
                                    "give it a first or a cast_time",
                                    use.ability->name, use.template->name, settings->templates[at].name);
        }
    }
    free(trail);
}

void ability_warnings_report(const draft_t *draft, const settings_t *settings)
{
    /* A key that was refused has its default, which would be warned of in vain. */
    if (settings->ability_count == 0 || draft->diagnostics->errors != 0)
        return;
    for (uint32_t i = 0; i < settings->ability_count; i++)
        warn_of_own_keys(draft, &settings_abilities(settings)[i], &draft->abilities.sections.at[i]);
    warn_of_uses(draft, settings);
    warn_of_loops_of_forms(draft, settings);
}
