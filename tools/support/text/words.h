/* The words of a typed line, and messages about those that are wrong. All of it works in place. */
#ifndef TOOLS_SUPPORT_TEXT_WORDS_H
#define TOOLS_SUPPORT_TEXT_WORDS_H

#include "common/base/number.h"

enum { PROBLEM_BYTES = 512 };

/* What is wrong with some text, and what is allowed. */
typedef struct {
    char text[PROBLEM_BYTES];
} problem_t;

/* Returns false, for parsers to pass on. */
bool problem_set(problem_t *problem, const char *format, ...) __attribute__((format(printf, 2, 3)));
void problem_append(problem_t *problem, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Says that `word` is no known `what`, and suggests the nearest of `names` (which ends with NULL) or lists them. */
bool problem_unknown(problem_t *problem, const char *what, const char *word, const char *const *names);

/* Cuts off a comment, which starts at a word that starts with # or ;, and closes up spaces around = and commas.
 * Returns the line from its first word on. */
char *words_tidy(char *line);

/* The next word, or NULL. Double quotes keep spaces inside it, and are removed. */
char *word_next(char **cursor);

/* Cuts key=value at the sign, and returns the value; NULL, with the problem, if there is no sign. */
char *word_value(char *word, problem_t *problem);

/* Its index in `names`, which ends with NULL, in any letter case; or -1. */
int word_index(const char *word, const char *const *names);

/* Whether its point could mark thousands, as in 2.000. No whole number may be written so. */
bool word_is_ambiguous(const char *word);

/* `what` names the value in the message. */
bool word_to_id(const char *word, const char *what, uint64_t *id, problem_t *problem);
bool word_to_number(const char *word, const char *what, const number_format_t *format, int64_t *value,
                    problem_t *problem);
bool word_to_flag(const char *word, const char *what, bool *flag, problem_t *problem);

#endif
