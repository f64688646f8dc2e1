#include "tests/play/pattern.h"

#include "common/base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The ends of the range, and more often the everyday values that it holds. */
static void write_numbers(FILE *out, const value_spec_t *value)
{
    static const int64_t everyday_halves[] = {-40, 1, 2, 4, 10, 40, 160};
    char text[NUMBER_TEXT_BYTES];
    int64_t one = 1;
    for (int i = 0; i < value->decimals; i++)
        one *= 10;
    fprintf(out, "{%s", number_print(text, value->min, value->decimals));
    for (size_t i = 0; i < COUNT_OF(everyday_halves); i++) {
        int64_t number = everyday_halves[i] * one / 2;
        if (number > value->min && number < value->max)
            fprintf(out, "|%s", number_print(text, number, value->decimals));
    }
    fprintf(out, "|%s}", number_print(text, value->max, value->decimals));
}

static void write_value(FILE *out, const argument_t *argument)
{
    const value_spec_t *value = argument->value;
    switch (value->type) {
    case VALUE_ENTITY:
        fputs(strcmp(argument->name, "npc") == 0 ? "$n" : "{$p|$o}", out);
        break;
    case VALUE_ENTITY_OR_NONE:
        fputs("{$p|$o|$o|0}", out);
        break;
    case VALUE_ENTITY_OR_ALL:
        fputs("{$p|$o|all}", out);
        break;
    case VALUE_KEY:
        fputs("{0|1|2|18446744073709551615}", out);
        break;
    case VALUE_NUMBER:
        if (argument->field == OPTION_DURATION)
            fputs(PATTERN_SECONDS, out);
        else if (argument->field == FIELD_X)
            fputs("$@", out);
        else
            write_numbers(out, value);
        break;
    case VALUE_CHOICE:
        for (size_t i = 0; value->choices[i]; i++)
            fprintf(out, "%c%s", i ? '|' : '{', value->choices[i]);
        fputc('}', out);
        break;
    case VALUE_FLAG:
        fputs("{true|false}", out);
        break;
    case VALUE_NAME:
        if (argument->field == OPTION_TEMPLATE)
            fputs("$t", out);
        else
            fprintf(out, "%s{0|1|2}", argument->name);
        break;
    case VALUE_SCOPE:
        fputs("{players|all|instance=0|instance=1|client=client0|client=client1}", out);
        break;
    }
}

char *pattern_of(const command_spec_t *command)
{
    char *pattern = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&pattern, &bytes);
    if (!out)
        abort();
    fputs(command->name, out);
    for (unsigned i = 0; command->arguments[i].name; i++) {
        const argument_t *argument = &command->arguments[i];
        if (argument->field == FIELD_Y) /* $@ gave it with x */
            continue;
        bool is_optional = i >= command->positional;
        fprintf(out, is_optional ? "[ %s=" : " ", argument->name);
        write_value(out, argument);
        fputs(is_optional ? "]" : "", out);
        if (argument->value->type == VALUE_SCOPE) /* which gave the instance */
            break;
    }
    fclose(out);
    return pattern;
}

bool pattern_gives(const char *pattern, const command_spec_t *command, const argument_t *option)
{
    size_t length = strcspn(pattern, " ");
    if (length != strlen(command->name) || strncmp(pattern, command->name, length) != 0)
        return false;
    if (!option || (option->field == OPTION_INSTANCE && strstr(pattern, "$w")))
        return true;
    char key[64];
    snprintf(key, sizeof key, " %s=", option->name);
    return strstr(pattern, key) != NULL;
}
