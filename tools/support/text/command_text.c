#include "tools/support/text/command_text.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

op_t command_named(const char *name)
{
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++)
        if (strcasecmp(name, command_spec(op)->name) == 0)
            return (op_t)op;
    return OP_NONE;
}

op_t command_find(const char *name, problem_t *problem)
{
    op_t found = command_named(name);
    if (found != OP_NONE)
        return found;
    const char *names[OP_COUNT] = {0};
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++)
        names[op - 1] = command_spec(op)->name;
    problem_unknown(problem, "command", name, names);
    return OP_NONE;
}

static void put(char text[SYNOPSIS_BYTES], const char *more, bool capitals)
{
    size_t length = strlen(text);
    for (; *more && length + 1 < SYNOPSIS_BYTES; more++)
        text[length++] = (char)(capitals ? toupper((unsigned char)*more) : *more);
    text[length] = '\0';
}

static void put_choices(char text[SYNOPSIS_BYTES], const char *const *choices)
{
    for (size_t i = 0; choices && choices[i]; i++) {
        put(text, i ? "|" : "", false);
        put(text, choices[i], false);
    }
}

const char *command_synopsis(op_t op, char text[SYNOPSIS_BYTES])
{
    const command_spec_t *spec = command_spec(op);
    snprintf(text, SYNOPSIS_BYTES, "%s", spec->name);
    for (unsigned i = 0; spec->arguments[i].name; i++) {
        const argument_t *argument = &spec->arguments[i];
        if (argument->value->type == VALUE_SCOPE) {
            put(text, " players|all|instance=N|client=NAME", false);
            break;
        }
        bool optional = i >= spec->positional;
        put(text, i == spec->positional ? " [" : " ", false);
        if (optional || !argument->value->choices)
            put(text, argument->name, !optional);
        put(text, optional ? "=" : "", false);
        put_choices(text, argument->value->choices);
        put(text, argument->value->type == VALUE_ENTITY_OR_ALL ? "|all" : "", false);
        put(text, optional && !spec->arguments[i + 1].name ? "]" : "", false);
    }
    return text;
}

static bool parse_number(const argument_t *argument, const char *word, int64_t *value, problem_t *problem)
{
    const value_spec_t *spec = argument->value;
    number_rounding_t rounding = argument->field == OPTION_DURATION ? ROUND_UP : ROUND_NEAREST;
    number_format_t format = {spec->decimals, spec->min, spec->max, spec->decimals ? rounding : ROUND_NEVER};
    bool is_ambiguous = spec->decimals == 0 && word_is_ambiguous(word);
    number_status_t status = is_ambiguous ? NUMBER_INVALID : number_parse(word, &format, value);
    if (status == NUMBER_OUT_OF_RANGE)
        *value = spec->min - 1;
    return status == NUMBER_OK || status == NUMBER_OUT_OF_RANGE ||
           word_to_number(word, argument->name, &format, value, problem);
}

static bool parse_id(const char *what, const char *word, int64_t *value, problem_t *problem)
{
    uint64_t id = 0;
    bool parsed = word_to_id(word, what, &id, problem);
    *value = (int64_t)id;
    return parsed;
}

char *command_new_name(text_command_t *command, unsigned option)
{
    assert(command->name_count < COMMAND_NAMES_MAX);
    command->arguments.value[option] = command->name_count;
    return command->names[command->name_count++];
}

static bool parse_name(const argument_t *argument, const char *word, text_command_t *command, problem_t *problem)
{
    char *name = command_new_name(command, argument->field);
    size_t length = strlen(word);
    if (length == 0 || length >= NAME_BYTES)
        return problem_set(problem, "the name of a %s has 1 to %d bytes", argument->name, NAME_BYTES - 1);
    for (size_t i = 0; i <= length; i++)
        name[i] = (char)(argument->field == OPTION_CLIENT ? word[i] : tolower((unsigned char)word[i]));
    return true;
}

static bool parse_scope(const char *word, text_command_t *command, problem_t *problem)
{
    static const char *const scopes[] = {
        [SCOPE_PLAYERS] = "players", [SCOPE_ALL] = "all", "instance=N", "client=NAME", NULL};
    static const char prefix[] = "instance=";
    static const char client_prefix[] = "client=";
    arguments_t *arguments = &command->arguments;
    if (strncasecmp(word, client_prefix, strlen(client_prefix)) == 0) {
        arguments->value[FIELD_AMOUNT] = SCOPE_CLIENT;
        arguments->given |= FIELD_BIT(OPTION_CLIENT);
        return parse_name(&(argument_t){"client", OPTION_CLIENT, NULL}, word + strlen(client_prefix), command, problem);
    }
    if (strncasecmp(word, prefix, strlen(prefix)) == 0) {
        arguments->value[FIELD_AMOUNT] = SCOPE_INSTANCE;
        arguments->given |= FIELD_BIT(OPTION_INSTANCE);
        return parse_id("instance", word + strlen(prefix), &arguments->value[OPTION_INSTANCE], problem);
    }
    arguments->value[FIELD_AMOUNT] = word_index(word, scopes);
    return arguments->value[FIELD_AMOUNT] >= 0 || problem_unknown(problem, "scope", word, scopes);
}

/* A command being read. */
typedef struct {
    text_command_t *command;
    uint64_t seen;     /* a FIELD_BIT per field */
    bool names_nobody; /* a source of 0 where the wire takes that for `all` */
} reading_t;

static bool parse_argument(reading_t *reading, const argument_t *argument, const char *word, problem_t *problem)
{
    arguments_t *arguments = &reading->command->arguments;
    int64_t *value = &arguments->value[argument->field];
    uint64_t bit = FIELD_BIT(argument->field);
    if ((reading->seen | arguments->given) & bit)
        return problem_set(problem, "%s is given twice", argument->name);
    reading->seen |= bit;
    arguments->given |= argument->field < OPTION_COUNT ? bit : 0;

    bool flag = false;
    bool parsed = false;
    switch (argument->value->type) {
    case VALUE_ENTITY_OR_ALL:
        if (strcasecmp(word, "all") == 0)
            return true;
        parsed = parse_id(argument->name, word, value, problem);
        reading->names_nobody = *value == 0;
        return parsed;
    case VALUE_ENTITY_OR_NONE:
        return strcasecmp(word, "none") == 0 || parse_id(argument->name, word, value, problem);
    case VALUE_ENTITY:
    case VALUE_KEY:
        return parse_id(argument->name, word, value, problem);
    case VALUE_NUMBER:
        return parse_number(argument, word, value, problem);
    case VALUE_CHOICE:
        *value = word_index(word, argument->value->choices);
        return *value >= 0 || problem_unknown(problem, argument->name, word, argument->value->choices);
    case VALUE_FLAG:
        parsed = word_to_flag(word, argument->name, &flag, problem);
        *value = flag;
        return parsed;
    case VALUE_NAME:
        return parse_name(argument, word, reading->command, problem);
    case VALUE_SCOPE:
        return parse_scope(word, reading->command, problem);
    }
    return false;
}

static bool show_synopsis(op_t op, problem_t *problem)
{
    char synopsis[SYNOPSIS_BYTES];
    problem_append(problem, "; write %s", command_synopsis(op, synopsis));
    return false;
}

static bool parse_option(reading_t *reading, char *word, problem_t *problem)
{
    op_t op = reading->command->op;
    const command_spec_t *spec = command_spec(op);
    const argument_t *options = &spec->arguments[spec->positional];
    const char *value = options->name ? word_value(word, problem) : NULL;
    if (!value) {
        problem_set(problem, "'%.60s' is one word too many", word);
        return show_synopsis(op, problem);
    }
    const char *names[ARGUMENTS_MAX + 1] = {0};
    for (size_t i = 0; options[i].name; i++)
        names[i] = options[i].name;
    int index = word_index(word, names);
    return index >= 0 ? parse_argument(reading, &options[index], value, problem)
                      : problem_unknown(problem, "option", word, names);
}

bool command_parse(char *line, text_command_t *command, problem_t *problem)
{
    const char *name = word_next(&line);
    *command = (text_command_t){.op = command_find(name ? name : "", problem)};
    const command_spec_t *spec = command_spec(command->op);
    if (!spec)
        return false;
    reading_t reading = {.command = command};
    for (unsigned i = 0; i < spec->positional; i++) {
        const argument_t *argument = &spec->arguments[i];
        const char *word = word_next(&line);
        if (!word || (strchr(word, '=') && argument->value->type != VALUE_SCOPE)) {
            problem_set(problem, "%s lacks its %s", spec->name, argument->name);
            return show_synopsis(command->op, problem);
        }
        if (!parse_argument(&reading, argument, word, problem))
            return false;
    }
    for (char *word; (word = word_next(&line));)
        if (!parse_option(&reading, word, problem))
            return false;
    if (reading.names_nobody)
        command->arguments.value[FIELD_AMOUNT] = -1;
    return true;
}

void command_add(agro_client_t *client, const text_command_t *command)
{
    const int64_t *value = command->arguments.value;
    agro_command(client, (agro_op_t)command->op, (uint64_t)value[FIELD_ID], (uint64_t)value[FIELD_OTHER],
                 value[FIELD_AMOUNT], (int32_t)value[FIELD_X], (int32_t)value[FIELD_Y]);
    for (unsigned option = 0; option < OPTION_COUNT; option++) {
        if (!arguments_have(&command->arguments, option))
            continue;
        if (option_takes_name(option))
            agro_with_name(client, (agro_option_t)option, command_given_name(command, option));
        else
            agro_with(client, (agro_option_t)option, value[option]);
    }
}
