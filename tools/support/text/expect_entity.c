/* `expect ID key=value...`. Wanted and found values are spelt the same way, and compared as text. */
#include "tools/support/text/expectation.h"

#include "common/base/units.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { KEY_STATE, KEY_COMBAT, KEY_TARGET, KEY_HP, KEY_X, KEY_Y, KEY_Z, KEY_THREAT, KEY_HATES, KEY_HATED_BY };
enum { POSITION_TOLERANCE = 10 };

static const char *const keys[] = {"state", "combat",    "target", "hp",       "x", "y",
                                   "z",     "threat.ID", "hates",  "hated_by", NULL};
static const char threat_prefix[] = "threat.";
static const number_format_t health = {0, 0, AMOUNT_MAX, ROUND_NEVER};
static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};
static const number_format_t threat = {2, 0, THREAT_MAX, ROUND_NEVER};

/* Always terminated once written to. */
typedef VEC(char) spelling_t;

static void spell(spelling_t *spelling, const char *text)
{
    size_t length = strlen(text);
    VEC_RESERVE(spelling, spelling->count + length + 1);
    memcpy(spelling->at + spelling->count, text, length + 1);
    spelling->count += length;
}

static void spell_id(spelling_t *spelling, uint64_t id)
{
    char text[NUMBER_TEXT_BYTES];
    snprintf(text, sizeof text, "%s%" PRIu64, spelling->count ? "," : "", id);
    spell(spelling, text);
}

static void spell_number(spelling_t *spelling, int64_t value, const number_format_t *format)
{
    char text[NUMBER_TEXT_BYTES];
    spell(spelling, number_print(text, value, format->decimals));
}

/* The caller frees it. */
static char *finish(spelling_t *spelling)
{
    if (spelling->count == 0)
        spell(spelling, "none");
    return spelling->at;
}

static bool read_number(spelling_t *wanted, const char *what, const char *value, const number_format_t *format,
                        problem_t *problem)
{
    int64_t number;
    if (!word_to_number(value, what, format, &number, problem))
        return false;
    spell_number(wanted, number, format);
    return true;
}

static bool read_id(const char *word, uint64_t *id, problem_t *problem)
{
    return word_to_id(word, "an id", id, problem) &&
           (*id != 0 || problem_set(problem, "no entity has the id 0; `none` stands for nobody"));
}

static bool read_ids(spelling_t *wanted, char *list, bool several, problem_t *problem)
{
    for (const char *word; (word = strsep(&list, several ? "," : ""));) {
        uint64_t id;
        if (!read_id(word, &id, problem))
            return false;
        spell_id(wanted, id);
    }
    return true;
}

static bool read_wanted(spelling_t *wanted, unsigned key, char *value, problem_t *problem)
{
    static const char *const states[] = {"idle", "combat", "homing", "dead", "absent", NULL};
    bool none = strcasecmp(value, "none") == 0;
    bool flag = false;
    int state = word_index(value, states);
    switch (key) {
    case KEY_STATE:
        spell(wanted, states[MAX(state, 0)]);
        return state >= 0 || problem_unknown(problem, "state", value, states);
    case KEY_COMBAT:
        if (!word_to_flag(value, keys[key], &flag, problem))
            return false;
        spell(wanted, flag ? "true" : "false");
        return true;
    case KEY_HP:
        return read_number(wanted, keys[key], value, &health, problem);
    case KEY_X:
    case KEY_Y:
    case KEY_Z:
        return read_number(wanted, keys[key], value, &position, problem);
    case KEY_THREAT:
        return none || read_number(wanted, "threat, to two decimals,", value, &threat, problem);
    default:
        return none || read_ids(wanted, value, key != KEY_TARGET, problem);
    }
}

static bool read_check(char *word, entity_expectation_t *expectation, problem_t *problem)
{
    char *value = word_value(word, problem);
    if (!value)
        return false;
    bool is_threat = strncasecmp(word, threat_prefix, strlen(threat_prefix)) == 0;
    int key = is_threat ? KEY_THREAT : word_index(word, keys);
    if (key < 0)
        return problem_unknown(problem, "key", word, keys);
    entity_check_t check = {.key = (unsigned)key};
    if (is_threat && !read_id(word + strlen(threat_prefix), &check.other, problem))
        return false;
    spelling_t wanted = {0};
    bool read = read_wanted(&wanted, check.key, value, problem);
    check.wanted = finish(&wanted);
    *VEC_ADD(&expectation->checks) = check;
    return read;
}

bool entity_expectation_parse(char *words, entity_expectation_t *expectation, problem_t *problem)
{
    *expectation = (entity_expectation_t){0};
    const char *id = word_next(&words);
    if (id && !read_id(id, &expectation->id, problem))
        return false;
    for (char *word; (word = word_next(&words));)
        if (!read_check(word, expectation, problem))
            return false;
    return expectation->checks.count > 0 || problem_set(problem, "nothing is expected; write expect ID key=value...");
}

void entity_expectation_free(entity_expectation_t *expectation)
{
    for (size_t i = 0; i < expectation->checks.count; i++)
        free(expectation->checks.at[i].wanted);
    VEC_FREE(&expectation->checks);
}

static void spell_found(spelling_t *found, const entity_check_t *check, const agro_entity_t *entity)
{
    unsigned key = check->key;
    if (key == KEY_STATE)
        spell(found, agro_state_name(entity->state));
    if (key == KEY_COMBAT)
        spell(found, entity->combat ? "true" : "false");
    if (key == KEY_TARGET && entity->target)
        spell_id(found, entity->target);
    if (key == KEY_HP)
        spell_number(found, (int64_t)entity->hp, &health);
    if (key == KEY_X || key == KEY_Y || key == KEY_Z)
        spell_number(found, key == KEY_X ? entity->x : key == KEY_Y ? entity->y : entity->z, &position);
    for (size_t i = 0; key == KEY_THREAT && i < entity->hates_count; i++)
        if (entity->hates[i]->id == check->other)
            spell_number(found, (int64_t)entity->hates[i]->threat, &threat);
    for (size_t i = 0; key == KEY_HATES && i < entity->hates_count; i++)
        spell_id(found, entity->hates[i]->id);
    for (size_t i = 0; key == KEY_HATED_BY && i < entity->hated_by_count; i++)
        spell_id(found, entity->hated_by[i]);
}

static bool agrees(const entity_check_t *check, const char *found)
{
    int64_t wanted_position;
    int64_t found_position;
    if (check->key < KEY_X || check->key > KEY_Z)
        return strcmp(check->wanted, found) == 0;
    return number_parse(check->wanted, &position, &wanted_position) == NUMBER_OK &&
           number_parse(found, &position, &found_position) == NUMBER_OK &&
           imaxabs(wanted_position - found_position) <= POSITION_TOLERANCE;
}

void entity_expectation_check(const entity_expectation_t *expectation, const agro_entity_t *entity,
                              diagnostics_t *report, file_line_t place)
{
    for (size_t i = 0; i < expectation->checks.count; i++) {
        const entity_check_t *check = &expectation->checks.at[i];
        spelling_t found = {0};
        if (entity)
            spell_found(&found, check, entity);
        else
            spell(&found, "absent");
        if (!agrees(check, finish(&found))) {
            char key[sizeof threat_prefix + NUMBER_TEXT_BYTES];
            snprintf(key, sizeof key, "%s%" PRIu64, threat_prefix, check->other);
            diagnostics_error(report, place, "expect %" PRIu64 " %s: wanted %.400s, found %.400s", expectation->id,
                              check->key == KEY_THREAT ? key : keys[check->key], check->wanted, found.at);
        }
        free(found.at);
    }
}
