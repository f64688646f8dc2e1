#include "tools/support/text/words.h"

#include "common/base/nearest.h"
#include "common/files/cell.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n\f\v"

bool problem_set(problem_t *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return false;
}

void problem_append(problem_t *problem, const char *format, ...)
{
    size_t length = strlen(problem->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text + length, sizeof problem->text - length, format, arguments);
    va_end(arguments);
}

bool problem_unknown(problem_t *problem, const char *what, const char *word, const char *const *names)
{
    nearest_t nearest = {.word = word};
    for (size_t i = 0; names[i]; i++)
        nearest_offer(&nearest, names[i]);
    problem_set(problem, "unknown %s '%.60s'", what, word);
    if (nearest.name)
        problem_append(problem, "; did you mean '%s'?", nearest.name);
    for (size_t i = 0; names[i] && !nearest.name; i++)
        problem_append(problem, "%s%s", i == 0 ? "; use " : names[i + 1] ? ", " : " or ", names[i]);
    return false;
}

static bool is_space(char character)
{
    return character && strchr(SPACES, character);
}

static bool starts_with_key(const char *text)
{
    text += strcspn(text, SPACES "=");
    return text[strspn(text, SPACES)] == '=';
}

/* In `hostile_to= speed=3` the space stays: the value is empty. */
static bool parts_words(char before, const char *after)
{
    if (!*after || *after == '=' || *after == ',')
        return false;
    return (before != '=' && before != ',') || starts_with_key(after);
}

static void cut_comment(char *line)
{
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (!quoted && (*at == '#' || *at == ';') && (at == line || is_space(at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

char *words_tidy(char *line)
{
    line += strspn(line, SPACES);
    cut_comment(line);
    char *to = line;
    bool quoted = false;
    for (const char *from = line; *from;) {
        quoted ^= *from == '"';
        if (quoted || !is_space(*from)) {
            *to++ = *from++;
            continue;
        }
        from += strspn(from, SPACES);
        if (parts_words(to[-1], from))
            *to++ = ' ';
    }
    *to = '\0';
    return line;
}

char *word_next(char **cursor)
{
    char *word = *cursor + strspn(*cursor, SPACES);
    if (!*word)
        return NULL;
    char *from = word;
    char *to = word;
    for (bool quoted = false; *from && (quoted || !is_space(*from)); from++) {
        /* A quote that nothing closes is an ordinary character, and will show in the message about its word. */
        if (*from == '"' && (quoted || strchr(from + 1, '"')))
            quoted = !quoted;
        else
            *to++ = *from;
    }
    *cursor = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

char *word_value(char *word, problem_t *problem)
{
    char *sign = strchr(word, '=');
    if (!sign || sign == word) {
        problem_set(problem, "expected key=value, not '%.60s'", word);
        return NULL;
    }
    *sign = '\0';
    return sign + 1;
}

int word_index(const char *word, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcasecmp(word, names[i]) == 0)
            return i;
    return -1;
}

static bool reject_ambiguous(const char *word, const char *what, problem_t *problem)
{
    return problem_set(problem, "%s '%.60s' is ambiguous; write a whole number with no point", what, word);
}

bool word_is_ambiguous(const char *word)
{
    return cell_is_ambiguous(word) && strchr(word, '.');
}

bool word_to_id(const char *word, const char *what, uint64_t *id, problem_t *problem)
{
    if (word_is_ambiguous(word))
        return reject_ambiguous(word, what, problem);
    return number_parse_id(word, id) == NUMBER_OK ||
           problem_set(problem, "%s must be a whole number below 2^64, written in full, not '%.60s'", what, word);
}

bool word_to_number(const char *word, const char *what, const number_format_t *format, int64_t *value,
                    problem_t *problem)
{
    char range[NUMBER_RANGE_BYTES];
    if (format->decimals == 0 && word_is_ambiguous(word))
        return reject_ambiguous(word, what, problem);
    if (number_parse(word, format, value) == NUMBER_OK)
        return true;
    return problem_set(problem, "%s must be %s, not '%.60s'%s", what, number_describe(range, format), word,
                       strchr(word, ',') ? "; write numbers without commas, with a point before decimals" : "");
}

bool word_to_flag(const char *word, const char *what, bool *flag, problem_t *problem)
{
    return number_parse_flag(word, flag) || problem_set(problem, "%s must be true or false, not '%.60s'", what, word);
}
