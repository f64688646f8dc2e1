#include "common/files/name_lookup.h"

#include "common/base/nearest.h"
#include "common/files/cell.h"
#include "common/model/geography.h"

#include <string.h>

/* Beyond this many, wrong names are reported each time and stand-ins are no longer checked for misspelling. */
enum { MENTIONED_MAX = 100000, MISSPELT_DISTANCE_MAX = 2 };

static void add_name(name_lookup_t *lookup, const char *name)
{
    char squashed[NAME_BYTES];
    int number = name_index_add(&lookup->exact, name);
    name_squash(name, squashed);
    size_t alike = (size_t)name_index_add(&lookup->squashed, squashed);
    if (alike < lookup->number_of_squashed.count)
        lookup->number_of_squashed.at[alike] = NAME_UNKNOWN;
    else
        *VEC_ADD(&lookup->number_of_squashed) = number;
}

name_lookup_t name_lookup_of_templates(const settings_t *settings, int fallback, diagnostics_t *diagnostics)
{
    name_lookup_t lookup = {diagnostics, "template", "set fallback_template in [world]", .fallback = fallback};
    for (uint32_t i = 0; i < settings->template_count; i++)
        add_name(&lookup, settings->templates[i].name);
    return lookup;
}

name_lookup_t name_lookup_of_routes(const settings_t *settings, diagnostics_t *diagnostics)
{
    name_lookup_t lookup = {diagnostics, "route", "leave the cell empty", .fallback = NAME_UNKNOWN};
    for (uint32_t route = 0; route <= settings->route_count; route++)
        add_name(&lookup, settings_route_name(settings, route));
    return lookup;
}

void name_lookup_free(name_lookup_t *lookup)
{
    name_index_free(&lookup->exact);
    name_index_free(&lookup->squashed);
    name_index_free(&lookup->mentioned);
    VEC_FREE(&lookup->number_of_squashed);
}

static bool is_first_mention(name_lookup_t *lookup, const char *name)
{
    if (name_index_find(&lookup->mentioned, name) != NAME_UNKNOWN)
        return false;
    if (lookup->mentioned.names.count < MENTIONED_MAX)
        name_index_add(&lookup->mentioned, name);
    return true;
}

/* A spreadsheet writes the name 22610 as 22610.0 or 22610,00. */
static void drop_zero_fraction(char *name)
{
    char *mark = name + strspn(name, "0123456789");
    if (mark > name && (*mark == '.' || *mark == ',') && mark[1 + strspn(mark + 1, "0")] == '\0' &&
        !cell_is_ambiguous(name))
        *mark = '\0';
}

/* Names with digits come in series, where a near one is no sign of a slip. */
static int stand_in(name_lookup_t *lookup, file_line_t where, const char *name)
{
    lookup->fallback_count++;
    if (strpbrk(name, "0123456789") || !is_first_mention(lookup, name))
        return lookup->fallback;
    nearest_t nearest = name_index_nearest(&lookup->exact, name);
    if (nearest.name && nearest.distance <= MISSPELT_DISTANCE_MAX)
        diagnostics_warning(lookup->diagnostics, where,
                            "unknown template '%s' (did you mean '%s'?); '%s' stands in for it", name, nearest.name,
                            lookup->exact.names.at[lookup->fallback].text);
    return lookup->fallback;
}

static void refuse(name_lookup_t *lookup, file_line_t where, const char *name, bool ambiguous)
{
    if (!is_first_mention(lookup, name))
        return;
    nearest_t nearest = name_index_nearest(&lookup->exact, name);
    char suggestion[SUGGESTION_BYTES];
    name_suggest(suggestion, &nearest);
    if (ambiguous)
        diagnostics_error(lookup->diagnostics, where, "'%s' could be several %ss%s; spell it as the world file does",
                          name, lookup->what, suggestion);
    else
        diagnostics_error(lookup->diagnostics, where, "unknown %s '%s'%s; define [%s.%s], or %s", lookup->what, name,
                          suggestion, lookup->what, name, lookup->remedy);
}

int name_lookup_find(name_lookup_t *lookup, file_line_t where, const char *cell)
{
    char name[NAME_BYTES];
    if (cell_is_failed_formula(cell)) {
        diagnostics_error(lookup->diagnostics, where, "%s '%.80s' " CELL_IS_FAILURE, lookup->what, cell);
        return NAME_UNKNOWN;
    }
    if (!name_fold(cell, name)) {
        diagnostics_error(lookup->diagnostics, where, "%s '%.80s' is not a name; " NAME_RULE, lookup->what, cell);
        return NAME_UNKNOWN;
    }
    int number = name_index_find(&lookup->exact, name);
    if (number != NAME_UNKNOWN)
        return number;

    char squashed[NAME_BYTES];
    name_squash(name, squashed);
    drop_zero_fraction(squashed);
    int alike = name_index_find(&lookup->squashed, squashed);
    if (alike != NAME_UNKNOWN)
        number = lookup->number_of_squashed.at[alike];
    else if (lookup->fallback != NAME_UNKNOWN)
        number = stand_in(lookup, where, name);
    if (number == NAME_UNKNOWN)
        refuse(lookup, where, name, alike != NAME_UNKNOWN);
    return number;
}
