#include "common/model/commands.h"

#include "common/base/inline.h"

/* clang-format off */
#define AS_SORT(sort, ...) SORT_##sort,
#define AS_VALUE_SPEC(sort, type, ...) {__VA_ARGS__},
#define NUMBER(decimals, min, max) VALUE_NUMBER, decimals, min, max, NULL
#define CHOICE(CHOICES) VALUE_CHOICE, 0, 0, TABLE_ROWS(CHOICES) - 1, (const char *const[]){CHOICES(TABLE_WORD) NULL}
enum { VALUE_SORTS(AS_SORT) };
static const value_spec_t sorts[] = {VALUE_SORTS(AS_VALUE_SPEC)};

/* Constants through which a command's row finds an option's name and sort. */
#define AS_OPTION_CONSTANTS(NAME, name, sort) \
    static const char name_of_##NAME[] = #name; \
    enum { SORT_OF_##NAME = SORT_##sort };
OPTIONS(AS_OPTION_CONSTANTS)

#define ARGUMENT_COLUMN(field, name, sort) {#name, field, &sorts[SORT_##sort]},
#define ARGUMENT_OPTION(NAME) {name_of_##NAME, OPTION_##NAME, &sorts[SORT_OF_##NAME]},
#define ARGUMENT_

#define AS_OPTION_SPEC(NAME, ...) [OPTION_##NAME] = ARGUMENT_OPTION(NAME)
static const argument_t options[OPTION_COUNT] = {OPTIONS(AS_OPTION_SPEC)};

#define AS_COMMAND_SPEC(NAME, name, stage, function, help, required, optional) \
    [OP_##NAME] = {#name, stage, LIST_LENGTH(required), help, {EACH(ARGUMENT, required) EACH(ARGUMENT, optional)}},
static const command_spec_t specs[OP_COUNT] = {COMMANDS(AS_COMMAND_SPEC)};
/* clang-format on */

bool option_takes_name(unsigned option)
{
    return option != OPTION_NONE && option < OPTION_COUNT && options[option].value->type == VALUE_NAME;
}

const command_spec_t *command_spec(unsigned op)
{
    return op != OP_NONE && op < OP_COUNT ? &specs[op] : NULL;
}

accepted_t commands_accepted_today(void)
{
    accepted_t accepted = {0};
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        accepted.by_op[op] = ACCEPTS_OP;
        for (const argument_t *argument = specs[op].arguments; argument->name; argument++)
            accepted.by_op[op] |= argument->field < OPTION_COUNT ? FIELD_BIT(argument->field) : 0;
    }
    return accepted;
}

accepted_t commands_accepted_by_format_1(void)
{
    return (accepted_t){{0,   0x1ff, 0x105, 0x11, 0x201, 0x201, 0xe87b, 0x201, 0x201, 0x201, 0x1c01, 0x801, 0x1,
                         0x1, 0x1,   0x1,   0x1,  0x1,   0x201, 0x201,  0x201, 0x201, 0x201, 0x1,    0x1,   0x101}};
}

static inline bool in_range(const value_spec_t *spec, int64_t value)
{
    if (spec->type < VALUE_NUMBER)
        return spec->type != VALUE_ENTITY || value != 0;
    return value >= spec->min && value <= spec->max;
}

static inline reason_t reason_for_wrong(unsigned field)
{
    if (field == OPTION_MAP)
        return REASON_UNKNOWN_MAP;
    return field == OPTION_TEMPLATE ? REASON_UNKNOWN_TEMPLATE : REASON_BAD_VALUE;
}

static inline bool has_options_of_scope(const arguments_t *arguments)
{
    int64_t scope = arguments->value[FIELD_AMOUNT];
    return (scope == SCOPE_INSTANCE) == arguments_have(arguments, OPTION_INSTANCE) &&
           (scope == SCOPE_CLIENT) == arguments_have(arguments, OPTION_CLIENT);
}

/* With a constant `op`, the compiler reads the table and leaves only the comparisons. */
ALWAYS_INLINE reason_t command_check_known(op_t op, const arguments_t *arguments)
{
    const command_spec_t *spec = &specs[op];
    uint64_t unchecked = arguments->given;
#pragma GCC unroll 64
    for (unsigned i = 0; i < ARGUMENTS_MAX; i++) {
        const argument_t *argument = &spec->arguments[i];
        if (!argument->name || (!unchecked && i > spec->positional))
            break;
        if (argument->field < OPTION_COUNT && !arguments_have(arguments, argument->field)) {
            if (i < spec->positional)
                return REASON_BAD_VALUE;
            continue;
        }
        unchecked &= ~FIELD_BIT(argument->field);
        if (!in_range(argument->value, arguments->value[argument->field]))
            return reason_for_wrong(argument->field);
    }
    if (op == OP_CLEAR && !has_options_of_scope(arguments))
        return REASON_BAD_VALUE;
    return unchecked ? REASON_BAD_VALUE : REASON_NONE;
}

reason_t command_check(unsigned op, const arguments_t *arguments)
{
#define AS_CHECK(NAME, ...)                                                                                            \
    case OP_##NAME:                                                                                                    \
        return command_check_known(OP_##NAME, arguments);

    switch (op) {
        COMMANDS(AS_CHECK)
    default:
        return REASON_UNKNOWN_COMMAND;
    }
}
