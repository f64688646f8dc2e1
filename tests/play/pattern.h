/* The patterns from which random play makes commands, and the pattern that a command's row in the table implies.
 *
 * In a pattern, {a|b} is one of its choices, [text] is there one time in four, and <text> is too unless the play is
 * core. $i is anyone; $n an NPC, $p a player and $o anyone, nearly always from the same site; $= the last of those
 * again; $t a template for it; $@ a place at its site; $w the option for its site's instance; $x a rare extreme amount;
 * $a a list of abilities.
 */
#ifndef TESTS_PLAY_PATTERN_H
#define TESTS_PLAY_PATTERN_H

#include "common/model/commands.h"

#define PATTERN_SECONDS "{0|0.1|0.25|0.5|1|1|2|4|1000000000}"

/* One that gives each argument of the command values from all over its range. The caller frees it. */
char *pattern_of(const command_spec_t *command);

/* Whether `pattern` starts with the command and, unless `option` is NULL, can give that option. */
bool pattern_gives(const char *pattern, const command_spec_t *command, const argument_t *option);

#endif
