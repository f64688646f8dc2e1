#include "common/files/draft.h"

#include "common/base/nearest.h"
#include "common/files/cell.h"
#include "common/files/textfile.h"
#include "common/model/geography.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SECTION_RULE "a section is [world], [template.NAME], [ability.NAME], [route.NAME] or [map.NAME]"

static section_t *add_template(draft_t *draft, const char *name)
{
    name_index_add(&draft->names, name);
    section_t *section = VEC_ADD(&draft->templates);
    *section = (section_t){.keys = must_calloc(template_keys.count, sizeof(given_t))};
    return section;
}

void draft_init(draft_t *draft, diagnostics_t *diagnostics)
{
    *draft = (draft_t){.diagnostics = diagnostics, .settings = settings_default()};
    draft->world.keys = must_calloc(world_keys.count, sizeof(given_t));
    for (uint32_t i = 0; i < draft->settings->template_count; i++)
        add_template(draft, draft->settings->templates[i].name);
}

static void free_section(section_t *section, const setting_keys_t *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(section->keys[i].text);
    free(section->keys);
    VEC_FREE(&section->points);
}

static void free_named(named_sections_t *named, const setting_keys_t *table)
{
    for (size_t i = 0; i < named->sections.count; i++)
        free_section(&named->sections.at[i], table);
    VEC_FREE(&named->sections);
    name_index_free(&named->names);
}

void draft_free(draft_t *draft)
{
    free_section(&draft->world, &world_keys);
    for (size_t i = 0; i < draft->templates.count; i++)
        free_section(&draft->templates.at[i], &template_keys);
    VEC_FREE(&draft->templates);
    name_index_free(&draft->names);
    free_named(&draft->abilities, &ability_keys);
    free_named(&draft->routes, &route_keys);
    free_named(&draft->maps, &map_keys);
    free(draft->settings);
}

/* Folds the name of a section, and reports why if that is none of `names` and cannot become one. */
static bool check_name(const draft_t *draft, file_line_t where, const char *what, const char *text,
                       const name_index_t *names, size_t most, char name[NAME_BYTES])
{
    if (!name_fold(text, name))
        diagnostics_error(draft->diagnostics, where, "'%.80s' cannot name %s %s; " NAME_RULE, text,
                          *what == 'a' ? "an" : "a", what);
    else if (names == &draft->routes.names && strcmp(name, NO_ROUTE_NAME) == 0)
        diagnostics_error(draft->diagnostics, where, "'%s' cannot name a route, since it stands for no route", name);
    else if (names == &draft->abilities.names && strcmp(name, "none") == 0)
        diagnostics_error(draft->diagnostics, where, "'%s' cannot name an ability, since it stands for no ability",
                          name);
    else if (names->names.count == most && name_index_find(names, name) == NAME_UNKNOWN)
        diagnostics_error(draft->diagnostics, where, "no room for %s '%s'; a world has at most %zu", what, name, most);
    else
        return true;
    return false;
}

static void open_template(draft_t *draft, file_line_t where, const char *text)
{
    char name[NAME_BYTES];
    if (!check_name(draft, where, "template", text, &draft->names, TEMPLATES_MAX, name))
        return;
    int number = name_index_find(&draft->names, name);
    draft->open = number == NAME_UNKNOWN ? add_template(draft, name) : &draft->templates.at[number];
    draft->table = &template_keys;
}

static void open_named(draft_t *draft, file_line_t where, const char *what, const char *text, named_sections_t *named,
                       const setting_keys_t *table, size_t most)
{
    char name[NAME_BYTES];
    if (!check_name(draft, where, what, text, &named->names, most, name))
        return;
    size_t number = (size_t)name_index_add(&named->names, name);
    if (number == named->sections.count)
        *VEC_ADD(&named->sections) = (section_t){.keys = must_calloc(table->count, sizeof(given_t)), .where = where};
    draft->open = &named->sections.at[number];
    draft->table = table;
}

/* NAME, if the section is KIND.NAME. */
static const char *name_after(const char *section, const char *kind)
{
    if (strncasecmp(section, kind, strlen(kind)) != 0)
        return NULL;
    const char *dot = section + strlen(kind);
    dot += strspn(dot, " \t");
    return *dot == '.' ? dot + 1 : NULL;
}

void draft_open(draft_t *draft, file_line_t where, const char *section)
{
    draft->table = NULL;
    draft->opened_any = true;
    if (!section)
        return;
    const char *name = NULL;
    if (strcasecmp(section, "world") == 0) {
        draft->open = &draft->world;
        draft->table = &world_keys;
    } else if ((name = name_after(section, "template"))) {
        open_template(draft, where, name);
    } else if ((name = name_after(section, "route"))) {
        open_named(draft, where, "route", name, &draft->routes, &route_keys, ROUTES_MAX);
    } else if ((name = name_after(section, "ability"))) {
        open_named(draft, where, "ability", name, &draft->abilities, &ability_keys, ABILITIES_MAX);
    } else if ((name = name_after(section, "map"))) {
        open_named(draft, where, "map", name, &draft->maps, &map_keys, MAPS_MAX);
    } else {
        diagnostics_error(draft->diagnostics, where, "unknown section [%.80s]; " SECTION_RULE, section);
    }
}

static int find_key(const setting_keys_t *table, const char *text)
{
    int number = setting_keys_find(table, text);
    char wanted[NAME_BYTES];
    if (number != NAME_UNKNOWN || !name_squash(text, wanted))
        return number;
    for (size_t i = 0; i < table->count; i++) {
        char name[NAME_BYTES];
        if (name_squash(table->at[i].name, name) && strcmp(name, wanted) == 0)
            return (int)i;
    }
    return NAME_UNKNOWN;
}

static void refuse_key(const draft_t *draft, file_line_t where, const char *key)
{
    static const struct {
        const setting_keys_t *table;
        const char *heading;
    } homes[] = {{&world_keys, "[world]"},
                 {&template_keys, "[template.NAME]"},
                 {&ability_keys, "[ability.NAME]"},
                 {&route_keys, "[route.NAME]"},
                 {&map_keys, "[map.NAME]"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (find_key(homes[i].table, key) != NAME_UNKNOWN) {
            diagnostics_error(draft->diagnostics, where, "the key '%.80s' is in the wrong section; it belongs in %s",
                              key, homes[i].heading);
            return;
        }
    }
    nearest_t nearest = {.word = key};
    for (size_t i = 0; i < draft->table->count; i++)
        nearest_offer(&nearest, draft->table->at[i].name);
    if (nearest.name)
        diagnostics_error(draft->diagnostics, where, "unknown key '%.80s'; did you mean '%s'?", key, nearest.name);
    else
        diagnostics_error(draft->diagnostics, where,
                          "unknown key '%.80s'; the manual's page on settings lists them all", key);
}

static char *copy_text(const char *text)
{
    size_t bytes = strlen(text) + 1;
    return memcpy(must_calloc(bytes, 1), text, bytes);
}

/* This and the next two return NULL, or why the text is refused. */
static const char *read_number(const setting_key_t *key, char *text, int64_t *number)
{
    char *percent = strchr(text, '%');
    if (key->kind == SETTING_PERCENT && percent && percent[1] == '\0')
        *percent = '\0';
    text_trim(text);
    if (strchr(text, ','))
        return "has a comma (write decimals with a point, and thousands with no mark)";
    if ((!key->format || key->format->decimals == 0) && cell_is_ambiguous(text))
        return "is ambiguous (write thousands with no mark)";
    if (key->format)
        return cell_cause(number_parse(text, key->format, number));
    if (cell_has_exponent(text))
        return CELL_HAS_EXPONENT;
    bool is_whole = number_parse_id(text, (uint64_t *)number) == NUMBER_OK;
    if (key->kind == SETTING_INSTANCE)
        return is_whole ? NULL : "is not an instance's number";
    return is_whole && *number != 0 ? NULL : "is not an id";
}

static const char *read_choice(const setting_key_t *key, const char *text, int64_t *number)
{
    char word[NAME_BYTES];
    char choice[NAME_BYTES];
    bool is_word = name_squash(text, word);
    for (*number = 0; is_word && key->choices[*number]; ++*number)
        if (name_squash(key->choices[*number], choice) && strcmp(word, choice) == 0)
            return NULL;
    return "is unknown";
}

/* As in 2-4, 2 to 4, or with the dash or the ellipsis that a word processor puts in. */
static bool is_span_without_dots(const char *text)
{
    static const char *const marks[] = {"-", "~", "to", "\u2013", "\u2014", "\u2026"};
    const char *gap = text + strspn(text, "0123456789. ");
    for (size_t i = 0; gap != text && i < COUNT_OF(marks); i++)
        if (strncasecmp(gap, marks[i], strlen(marks[i])) == 0)
            return true;
    return false;
}

static const char *read_span(const setting_key_t *key, const char *text, given_t *given)
{
    if (!strstr(text, "..") && is_span_without_dots(text))
        return "needs two dots between its ends";
    char *least = copy_text(text);
    char *dots = strstr(least, "..");
    const char *cause = dots && dots[2] == '.' ? "has three dots" : NULL;
    if (!cause && dots && (dots == least || !*text_trim(dots + 2)))
        cause = "lacks one of its ends";
    if (dots)
        *dots = '\0';
    cause = cause ? cause : read_number(key, least, &given->number);
    given->most = given->number;
    if (!cause && dots)
        cause = read_number(key, text_trim(dots + 2), &given->most);
    free(least);
    return !cause && given->most < given->number ? "ends before it begins" : cause;
}

/* A number, flag or choice. None holds ; or #, so a comment needs no space before it, but 1;200 may be a slip. */
static const char *read_scalar(const setting_key_t *key, char *text, given_t *given)
{
    char *mark = text + strcspn(text, ";#");
    if (*mark && isdigit((unsigned char)mark[1]))
        return "is ambiguous (write a number with no such mark, and a space before a comment)";
    *mark = '\0';
    if (key->kind == SETTING_CHOICE)
        return read_choice(key, text, &given->number);
    if (key->kind == SETTING_SPAN)
        return read_span(key, text, given);
    if (key->kind != SETTING_FLAG)
        return read_number(key, text, &given->number);
    bool flag = false;
    bool valid = number_parse_flag(text, &flag);
    given->number = flag;
    return valid ? NULL : "is not a flag";
}

static void warn_if_rounded(const draft_t *draft, const setting_key_t *key, const char *text, const given_t *given)
{
    number_format_t exact = *key->format;
    exact.rounding = ROUND_NEVER;
    int64_t unused = 0;
    char kept[NUMBER_TEXT_BYTES];
    if (key->format->rounding == ROUND_NEAREST && number_parse(text, &exact, &unused) != NUMBER_OK)
        diagnostics_warning(draft->diagnostics, given->where, "%s '%.80s' is rounded to %s; it keeps %d decimals",
                            key->name, text, number_print(kept, given->number, exact.decimals), exact.decimals);
}

static bool read_faction(const draft_t *draft, const setting_key_t *key, const char *text, given_t *given)
{
    char name[NAME_BYTES];
    given->number = settings_add_faction(draft->settings, text);
    if (!name_fold_faction(text, name))
        diagnostics_error(draft->diagnostics, given->where, "%s: '%.80s' cannot name a faction; " FACTION_RULE,
                          key->name, text);
    else if (given->number == NAME_UNKNOWN)
        diagnostics_error(draft->diagnostics, given->where, "no room for faction '%s'; a world has at most %d", name,
                          FACTIONS_MAX);
    return given->number != NAME_UNKNOWN;
}

/* `list` is NULL for none. */
static bool read_factions(const draft_t *draft, const setting_key_t *key, char *list, given_t *given)
{
    template_t listed = {0};
    bool valid = true;
    while (list) {
        const char *item = text_trim(strsep(&list, ","));
        if (*item && read_faction(draft, key, item, given))
            template_make_hostile(&listed, (unsigned)given->number);
        else if (*item)
            valid = false;
    }
    memcpy(draft->open->hostile_to, listed.hostile_to, sizeof listed.hostile_to);
    return valid;
}

static bool read_points(const draft_t *draft, file_line_t where, char *text)
{
    draft->open->points_go_on = *text && text[strlen(text) - 1] == ',';
    return route_points_read(text, where, draft->diagnostics, &draft->open->points);
}

static bool may_be_none(const draft_t *draft, const setting_key_t *key)
{
    return key->kind == SETTING_PATH || key->kind == SETTING_ROUTE || key->kind == SETTING_INSTANCE ||
           key->kind == SETTING_FORM || key->kind == SETTING_ABILITIES ||
           (key->kind == SETTING_TEMPLATE && draft->table == &world_keys);
}

/* Reports a text that it refuses, and may change any text. */
static bool read_value(const draft_t *draft, const setting_key_t *key, char *text, given_t *given)
{
    bool none = !*text || strcasecmp(text, "none") == 0;
    const char *cause = NULL;
    char name[NAME_BYTES];
    if (key->kind == SETTING_FACTION)
        return read_faction(draft, key, text, given);
    if (key->kind == SETTING_FACTIONS)
        return read_factions(draft, key, none ? NULL : text, given);
    if (key->kind == SETTING_POINTS) {
        draft->open->points.count = 0;
        return read_points(draft, given->where, text);
    }
    given->is_none = none && may_be_none(draft, key);
    if (given->is_none)
        return true;
    if (key->kind == SETTING_PATH || key->kind == SETTING_ABILITIES)
        given->text = copy_text(text);
    else if (key->kind != SETTING_TEMPLATE && key->kind != SETTING_ROUTE && key->kind != SETTING_FORM)
        cause = read_scalar(key, text, given);
    else if (name_fold(text, name))
        given->text = copy_text(name);
    else
        cause = "is not a name (" NAME_RULE ")";

    char allowed[SETTING_TEXT_BYTES];
    if (cause && *text)
        diagnostics_error(draft->diagnostics, given->where, "%s '%.80s' %s; it must be %s", key->name, text, cause,
                          setting_describe(allowed, key));
    else if (cause)
        diagnostics_error(draft->diagnostics, given->where, "%s has no value; it must be %s", key->name,
                          setting_describe(allowed, key));
    else if (key->format)
        warn_if_rounded(draft, key, text, given);
    return !cause;
}

void draft_set(draft_t *draft, file_line_t where, const char *key, const char *value, bool is_override)
{
    if (!draft->opened_any)
        diagnostics_error(draft->diagnostics, where, "the key '%.80s' comes before any section; " SECTION_RULE, key);
    if (!draft->table)
        return;
    int number = find_key(draft->table, key);
    if (number == NAME_UNKNOWN) {
        refuse_key(draft, where, key);
        return;
    }
    given_t *given = &draft->open->keys[number];
    bool is_repeated =
        given->where.file && given->is_override == is_override && strcmp(given->where.file, where.file) == 0;
    if (is_repeated && !draft->open->points_go_on) {
        diagnostics_error(draft->diagnostics, where,
                          "the key '%s' is repeated; line %u already sets it for this section%s",
                          draft->table->at[number].name, given->where.line,
                          draft->table == &route_keys ? " (to add points, end those before with a comma)" : "");
        return;
    }
    char *copy = copy_text(value);
    if (is_repeated) {
        given->valid &= read_points(draft, where, text_trim(copy));
    } else {
        free(given->text);
        *given = (given_t){.where = where, .is_override = is_override};
        given->valid = read_value(draft, &draft->table->at[number], text_trim(copy), given);
    }
    free(copy);
}

bool draft_take_more(draft_t *draft, file_line_t where, char *line)
{
    if (draft->table != &route_keys || !strchr("0123456789+-.,", *line))
        return false;
    given_t *given = &draft->open->keys[setting_keys_find(&route_keys, "points")];
    if (given->where.file)
        given->valid &= read_points(draft, where, line);
    return given->where.file != NULL;
}

const given_t *draft_given(const section_t *section, const setting_keys_t *table, const char *key)
{
    const given_t *given = &section->keys[setting_keys_find(table, key)];
    return given->valid ? given : NULL;
}

int64_t draft_number(const section_t *section, const setting_keys_t *table, const char *key)
{
    const given_t *given = draft_given(section, table, key);
    return given ? given->number : table->at[setting_keys_find(table, key)].initial;
}

char *draft_readable_path(const draft_t *draft, const given_t *given, const char *what)
{
    const char *slash = strrchr(given->where.file, '/');
    size_t folder_bytes = slash && given->text[0] != '/' ? (size_t)(slash + 1 - given->where.file) : 0;
    size_t bytes = folder_bytes + strlen(given->text) + 1;
    char *path = must_calloc(bytes, 1);
    snprintf(path, bytes, "%.*s%s", (int)folder_bytes, given->where.file, given->text);
    if (access(path, F_OK) != 0)
        for (char *at = strchr(path + folder_bytes, '\\'); at; at = strchr(at, '\\'))
            *at = '/';
    if (access(path, R_OK) == 0)
        return path;
    diagnostics_error(draft->diagnostics, given->where,
                      "cannot read the %s '%.500s': %s; a relative path starts from this file's folder", what, path,
                      strerror(errno));
    free(path);
    return NULL;
}

int draft_find_template(draft_t *draft, const given_t *given)
{
    int number = name_index_find(&draft->names, given->text);
    if (number == NAME_UNKNOWN) {
        nearest_t nearest = name_index_nearest(&draft->names, given->text);
        char suggestion[SUGGESTION_BYTES];
        diagnostics_error(draft->diagnostics, given->where,
                          "unknown template '%s'%s; name npc, player or a [template.NAME]", given->text,
                          name_suggest(suggestion, &nearest));
    }
    return number;
}
