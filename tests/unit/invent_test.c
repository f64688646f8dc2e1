/* Random play reaches all of the table of commands. */
#include "tests/play/invent.h"
#include "tests/play/pattern.h"
#include "tests/support/unit.h"
#include "tools/support/text/command_text.h"

#include <string.h>

static void a_row_implies_a_pattern(void **state)
{
    (void)state;
    const struct {
        op_t op;
        const char *pattern;
    } cases[] = {
        {OP_REDIRECT, "redirect {$p|$o} {$p|$o} {0|0.5|1|2|5|20|80|100} " PATTERN_SECONDS},
        {OP_SCALE_THREAT, "scale_threat {$p|$o|all} $n {0|0.5|1|2|5|20|80|1000}"},
        {OP_CONTROL, "control {$p|$o} {stun|root|incapacitate} "},
        {OP_SPAWN, "spawn {$p|$o} $t $@[ z={-10000000|-20|0.5|1|2|5|20|80|10000000}][ max_hp={1|2|5|"},
        {OP_KILL, "kill {$p|$o}[ killer={$p|$o|$o|0}]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *pattern = pattern_of(command_spec(cases[i].op));
        if (strncmp(pattern, cases[i].pattern, strlen(cases[i].pattern)) != 0)
            fail_msg("%s does not start with %s", pattern, cases[i].pattern);
        free(pattern);
    }
}

static void a_few_plays_give_every_command_and_option(void **state)
{
    (void)state;
    uint64_t given[OP_COUNT] = {0}; /* with the bit of OPTION_NONE for the command itself */
    for (uint64_t seed = 1; seed <= 20; seed++) {
        play_script_t script;
        play_invent(&script, seed, PLAY_ENCOUNTERS, 200, 10);
        for (size_t i = 0; i < script.lines.count; i++) {
            text_command_t command;
            problem_t problem;
            if (!command_parse(script.lines.at[i].text, &command, &problem))
                fail_msg("%s", problem.text);
            given[command.op] |= command.arguments.given | FIELD_BIT(OPTION_NONE);
        }
        play_script_free(&script);
    }
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        const command_spec_t *spec = command_spec(op);
        if (!given[op])
            fail_msg("no play gives %s", spec->name);
        for (const argument_t *argument = spec->arguments; argument->name; argument++)
            if (argument->field < OPTION_COUNT && !(given[op] & FIELD_BIT(argument->field)))
                fail_msg("no play gives %s with %s", spec->name, argument->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_implies_a_pattern),
        cmocka_unit_test(a_few_plays_give_every_command_and_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
