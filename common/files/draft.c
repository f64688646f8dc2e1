#include "common/files/draft.h"

#include "common/base/nearest.h"
#include "common/files/cell.h"
#include "common/files/textfile.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SECTION_RULE "a section is [world] or [template.NAME]"

/* One key=value on its way into a section. */
typedef struct {
    draft_t *draft;
    file_line_t place;
    const key_spec_t *key;
    char *value; /* a copy */
} setting_t;

static char *copy_text(const char *text)
{
    size_t bytes = strlen(text) + 1;
    return memcpy(must_calloc(bytes, 1), text, bytes);
}

static section_t *add_template(draft_t *draft, file_line_t place, const char *name)
{
    name_index_add(&draft->names, name);
    section_t *section = VEC_ADD(&draft->templates);
    *section = (section_t){.place = place};
    return section;
}

void draft_init(draft_t *draft, diagnostics_t *report)
{
    *draft = (draft_t){.report = report, .settings = settings_default()};
    for (uint32_t i = 0; i < draft->settings->template_count; i++)
        add_template(draft, (file_line_t){0}, draft->settings->templates[i].name);
}

static void free_section(section_t *section)
{
    for (size_t i = 0; i < KEYS_MAX; i++)
        free(section->keys[i].text);
}

void draft_free(draft_t *draft)
{
    free_section(&draft->world);
    for (size_t i = 0; i < draft->templates.count; i++)
        free_section(&draft->templates.at[i]);
    VEC_FREE(&draft->templates);
    name_index_free(&draft->names);
    free(draft->settings);
}

static void open_template(draft_t *draft, file_line_t place, const char *text)
{
    char name[NAME_BYTES];
    if (!name_fold(text, name)) {
        diagnostics_error(draft->report, place, "'%.80s' cannot name a template; " NAME_RULE, text);
        return;
    }
    int number = name_index_find(&draft->names, name);
    if (number == NAME_UNKNOWN && draft->templates.count == TEMPLATES_MAX) {
        diagnostics_error(draft->report, place, "no room for template '%s'; a world has at most %d", name,
                          TEMPLATES_MAX);
        return;
    }
    draft->open = number == NAME_UNKNOWN ? add_template(draft, place, name) : &draft->templates.at[number];
    draft->table = &template_keys;
}

static void refuse_section(draft_t *draft, file_line_t place, const char *section)
{
    const char *last_word = section;
    for (const char *at = section; *at; at++)
        if (strchr(". :", *at))
            last_word = at + 1;
    char as_template[NAME_BYTES];
    snprintf(as_template, sizeof as_template, "template.%s", *last_word ? last_word : "NAME");
    nearest_t nearest = {.word = section};
    nearest_offer(&nearest, "world");
    if (strcasecmp(last_word, "template") != 0)
        nearest_offer(&nearest, as_template);
    char suggestion[SUGGESTION_BYTES];
    diagnostics_error(draft->report, place, "unknown section [%.80s]%s; " SECTION_RULE, section,
                      name_suggest(suggestion, &nearest));
}

void draft_open(draft_t *draft, file_line_t place, const char *section)
{
    draft->table = NULL;
    draft->opened_any = true;
    if (!section)
        return;
    size_t word_bytes = strcspn(section, ". \t");
    const char *dot = section + word_bytes + strspn(section + word_bytes, " \t");
    if (strcasecmp(section, "world") == 0) {
        draft->open = &draft->world;
        draft->table = &world_keys;
    } else if (*dot == '.' && word_bytes == strlen("template") && strncasecmp(section, "template", word_bytes) == 0) {
        open_template(draft, place, dot + 1);
    } else {
        refuse_section(draft, place, section);
    }
}

static int find_key(const key_table_t *table, const char *text)
{
    int number = key_find(table, text);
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

static void refuse_key(const draft_t *draft, file_line_t place, const char *key)
{
    bool in_world = draft->table == &world_keys;
    if (find_key(in_world ? &template_keys : &world_keys, key) != NAME_UNKNOWN) {
        diagnostics_error(draft->report, place, "the key '%.80s' is in the wrong section; it belongs in %s", key,
                          in_world ? "[template.NAME]" : "[world]");
        return;
    }
    nearest_t nearest = {.word = key};
    char known[KEYS_MAX * NAME_BYTES];
    size_t used = 0;
    for (size_t i = 0; i < draft->table->count; i++) {
        nearest_offer(&nearest, draft->table->at[i].name);
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", draft->table->at[i].name);
    }
    if (nearest.name)
        diagnostics_error(draft->report, place, "unknown key '%.80s'; did you mean '%s'?", key, nearest.name);
    else
        diagnostics_error(draft->report, place, "unknown key '%.80s'; the keys here are %s", key, known);
}

/* Always false, for the caller to return. */
static bool refuse_value(const setting_t *setting, const char *cause)
{
    char allowed[KEY_TEXT_BYTES];
    key_describe(allowed, setting->key);
    if (*setting->value)
        diagnostics_error(setting->draft->report, setting->place, "%s '%.80s' %s; it must be %s", setting->key->name,
                          setting->value, cause, allowed);
    else
        diagnostics_error(setting->draft->report, setting->place, "%s has no value; it must be %s", setting->key->name,
                          allowed);
    return false;
}

static void warn_if_rounded(const setting_t *setting, int64_t number)
{
    number_format_t exact = *setting->key->format;
    exact.rounding = ROUND_NEVER;
    int64_t unused = 0;
    char kept[NUMBER_TEXT_BYTES];
    if (setting->key->format->rounding == ROUND_NEAREST && number_parse(setting->value, &exact, &unused) != NUMBER_OK)
        diagnostics_warning(setting->draft->report, setting->place, "%s '%.80s' is rounded to %s; it keeps %d decimals",
                            setting->key->name, setting->value, number_print(kept, number, exact.decimals),
                            exact.decimals);
}

static bool read_number(setting_t *setting, int64_t *number)
{
    const number_format_t *format = setting->key->format;
    char *percent = strchr(setting->value, '%');
    if (setting->key->kind == KEY_PERCENT && percent && percent[1] == '\0') {
        *percent = '\0';
        setting->value = text_trim(setting->value);
    }
    if (strchr(setting->value, ','))
        return refuse_value(setting, "has a comma (write decimals with a point, and thousands with no mark)");
    if (format->decimals == 0 && cell_is_ambiguous(setting->value))
        return refuse_value(setting, "is ambiguous (write thousands with no mark)");
    number_status_t status = number_parse(setting->value, format, number);
    if (status != NUMBER_OK)
        return refuse_value(setting, cell_cause(status));
    warn_if_rounded(setting, *number);
    return true;
}

static bool read_id(const setting_t *setting, int64_t *number)
{
    uint64_t id = 0;
    if (cell_is_ambiguous(setting->value))
        return refuse_value(setting, "is ambiguous (write thousands with no mark)");
    if (cell_has_exponent(setting->value))
        return refuse_value(setting, CELL_HAS_EXPONENT);
    if (number_parse_id(setting->value, &id) != NUMBER_OK || id == 0)
        return refuse_value(setting, "is not an id");
    *number = (int64_t)id;
    return true;
}

static bool read_flag(const setting_t *setting, int64_t *number)
{
    bool flag = false;
    if (!number_parse_flag(setting->value, &flag))
        return refuse_value(setting, "is not a flag");
    *number = flag;
    return true;
}

static bool read_choice(const setting_t *setting, int64_t *number)
{
    char word[NAME_BYTES];
    bool is_word = name_squash(setting->value, word);
    for (*number = 0; is_word && setting->key->choices[*number]; ++*number)
        if (strcmp(word, setting->key->choices[*number]) == 0)
            return true;
    return refuse_value(setting, "is unknown");
}

static bool read_faction(const setting_t *setting, const char *text, int64_t *number)
{
    char name[NAME_BYTES];
    if (!name_fold_faction(text, name)) {
        diagnostics_error(setting->draft->report, setting->place, "%s: '%.80s' cannot name a faction; " FACTION_RULE,
                          setting->key->name, text);
        return false;
    }
    *number = settings_add_faction(setting->draft->settings, name);
    if (*number == NAME_UNKNOWN)
        diagnostics_error(setting->draft->report, setting->place, "no room for faction '%s'; a world has at most %d",
                          name, FACTIONS_MAX);
    return *number != NAME_UNKNOWN;
}

static bool means_none(const char *value)
{
    return !*value || strcasecmp(value, "none") == 0;
}

static bool read_factions(const setting_t *setting, section_t *section)
{
    template_t listed = {0};
    bool valid = true;
    for (char *rest = means_none(setting->value) ? NULL : setting->value; rest;) {
        const char *item = text_trim(strsep(&rest, ","));
        int64_t faction = 0;
        if (*item && read_faction(setting, item, &faction))
            template_make_hostile(&listed, (unsigned)faction);
        else if (*item)
            valid = false;
    }
    memcpy(section->hostile_to, listed.hostile_to, sizeof section->hostile_to);
    return valid;
}

static bool read_template(const setting_t *setting, given_t *given)
{
    char name[NAME_BYTES];
    bool optional = setting->draft->table == &world_keys;
    if (optional && means_none(setting->value))
        return true;
    if (!name_fold(setting->value, name))
        return refuse_value(setting, "is not a name (" NAME_RULE ")");
    given->text = copy_text(name);
    return true;
}

static bool read_value(setting_t *setting, given_t *given)
{
    switch (setting->key->kind) {
    case KEY_FACTION:
        return read_faction(setting, setting->value, &given->number);
    case KEY_FACTIONS:
        return read_factions(setting, setting->draft->open);
    case KEY_TEMPLATE:
        return read_template(setting, given);
    case KEY_PATH:
        given->text = means_none(setting->value) ? NULL : copy_text(setting->value);
        return true;
    default:
        break;
    }
    /* In the other kinds, these marks start a comment even with no space before them, but 1;200 may be a slip. */
    char *mark = setting->value + strcspn(setting->value, ";#");
    if (*mark && isdigit((unsigned char)mark[1]))
        return refuse_value(setting, "is ambiguous (write a number with no such mark, and a space before a comment)");
    *mark = '\0';
    switch (setting->key->kind) {
    case KEY_ID:
        return read_id(setting, &given->number);
    case KEY_FLAG:
        return read_flag(setting, &given->number);
    case KEY_CHOICE:
        return read_choice(setting, &given->number);
    default:
        return read_number(setting, &given->number);
    }
}

void draft_set(draft_t *draft, file_line_t place, const char *key, const char *value, bool is_override)
{
    if (!draft->opened_any)
        diagnostics_error(draft->report, place, "the key '%.80s' comes before any section; " SECTION_RULE, key);
    if (!draft->table)
        return;
    int number = find_key(draft->table, key);
    if (number == NAME_UNKNOWN) {
        refuse_key(draft, place, key);
        return;
    }
    given_t *given = &draft->open->keys[number];
    if (given->place.file && given->is_override == is_override && strcmp(given->place.file, place.file) == 0) {
        diagnostics_error(draft->report, place, "the key '%s' is repeated; line %u already sets it for this section",
                          draft->table->at[number].name, given->place.line);
        return;
    }
    free(given->text);
    *given = (given_t){.place = place, .is_override = is_override};
    char *copy = copy_text(value);
    setting_t setting = {draft, place, &draft->table->at[number], text_trim(copy)};
    given->valid = read_value(&setting, given);
    free(copy);
}

const given_t *draft_given(const section_t *section, const key_table_t *table, const char *key)
{
    const given_t *given = &section->keys[key_find(table, key)];
    return given->valid ? given : NULL;
}

int draft_find_template(draft_t *draft, const given_t *given)
{
    int number = name_index_find(&draft->names, given->text);
    if (number == NAME_UNKNOWN) {
        nearest_t nearest = name_index_nearest(&draft->names, given->text);
        char suggestion[SUGGESTION_BYTES];
        diagnostics_error(draft->report, given->place, "unknown template '%s'%s; name npc, player or a [template.NAME]",
                          given->text, name_suggest(suggestion, &nearest));
    }
    return number;
}
