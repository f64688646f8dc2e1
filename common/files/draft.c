#include "common/files/draft.h"

#include "common/base/nearest.h"
#include "common/files/cell.h"
#include "common/files/textfile.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SECTION_RULE "a section is [world] or [template.NAME]"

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
}

void draft_free(draft_t *draft)
{
    free_section(&draft->world, &world_keys);
    for (size_t i = 0; i < draft->templates.count; i++)
        free_section(&draft->templates.at[i], &template_keys);
    VEC_FREE(&draft->templates);
    name_index_free(&draft->names);
    free(draft->settings);
}

static void open_template(draft_t *draft, file_line_t where, const char *text)
{
    char name[NAME_BYTES];
    if (!name_fold(text, name)) {
        diagnostics_error(draft->diagnostics, where, "'%.80s' cannot name a template; " NAME_RULE, text);
        return;
    }
    int number = name_index_find(&draft->names, name);
    if (number == NAME_UNKNOWN && draft->templates.count == TEMPLATES_MAX) {
        diagnostics_error(draft->diagnostics, where, "no room for template '%s'; a world has at most %d", name,
                          TEMPLATES_MAX);
        return;
    }
    draft->open = number == NAME_UNKNOWN ? add_template(draft, name) : &draft->templates.at[number];
    draft->table = &template_keys;
}

void draft_open(draft_t *draft, file_line_t where, const char *section)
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
        open_template(draft, where, dot + 1);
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
    bool in_world = draft->table == &world_keys;
    if (find_key(in_world ? &template_keys : &world_keys, key) != NAME_UNKNOWN) {
        diagnostics_error(draft->diagnostics, where, "the key '%.80s' is in the wrong section; it belongs in %s", key,
                          in_world ? "[template.NAME]" : "[world]");
        return;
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
    if ((key->kind == SETTING_ID || key->format->decimals == 0) && cell_is_ambiguous(text))
        return "is ambiguous (write thousands with no mark)";
    if (key->kind != SETTING_ID)
        return cell_cause(number_parse(text, key->format, number));
    if (cell_has_exponent(text))
        return CELL_HAS_EXPONENT;
    return number_parse_id(text, (uint64_t *)number) == NUMBER_OK && *number != 0 ? NULL : "is not an id";
}

static const char *read_choice(const setting_key_t *key, const char *text, int64_t *number)
{
    char word[NAME_BYTES];
    bool is_word = name_squash(text, word);
    for (*number = 0; is_word && key->choices[*number]; ++*number)
        if (strcmp(word, key->choices[*number]) == 0)
            return NULL;
    return "is unknown";
}

/* A number, flag or choice. None holds ; or #, so a comment needs no space before it, but 1;200 may be a slip. */
static const char *read_scalar(const setting_key_t *key, char *text, int64_t *number)
{
    char *mark = text + strcspn(text, ";#");
    if (*mark && isdigit((unsigned char)mark[1]))
        return "is ambiguous (write a number with no such mark, and a space before a comment)";
    *mark = '\0';
    if (key->kind == SETTING_CHOICE)
        return read_choice(key, text, number);
    if (key->kind != SETTING_FLAG)
        return read_number(key, text, number);
    bool flag = false;
    bool valid = number_parse_flag(text, &flag);
    *number = flag;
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
    if (none && (key->kind == SETTING_PATH || (key->kind == SETTING_TEMPLATE && draft->table == &world_keys)))
        return true;
    if (key->kind == SETTING_PATH)
        given->text = copy_text(text);
    else if (key->kind != SETTING_TEMPLATE)
        cause = read_scalar(key, text, &given->number);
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
    if (given->where.file && given->is_override == is_override && strcmp(given->where.file, where.file) == 0) {
        diagnostics_error(draft->diagnostics, where,
                          "the key '%s' is repeated; line %u already sets it for this section",
                          draft->table->at[number].name, given->where.line);
        return;
    }
    free(given->text);
    *given = (given_t){.where = where, .is_override = is_override};
    char *copy = copy_text(value);
    given->valid = read_value(draft, &draft->table->at[number], text_trim(copy), given);
    free(copy);
}

const given_t *draft_given(const section_t *section, const setting_keys_t *table, const char *key)
{
    const given_t *given = &section->keys[setting_keys_find(table, key)];
    return given->valid ? given : NULL;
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
