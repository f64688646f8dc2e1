/* The rows of command_table.h as data, and the check of a command's arguments against its row. */
#ifndef COMMON_MODEL_COMMANDS_H
#define COMMON_MODEL_COMMANDS_H

#include "common/base/units.h"
#include "common/model/table.h"
#include "common/model/vocabulary.h"

#include <stdbool.h>

/* An argument travels as an option (a field below OPTION_COUNT) or in one of these columns. */
enum { FIELD_ID = OPTION_COUNT, FIELD_OTHER, FIELD_AMOUNT, FIELD_X, FIELD_Y, FIELD_COUNT };

#define FIELD_BIT(field) (UINT64_C(1) << (field))
_Static_assert(FIELD_COUNT <= 64, "a set of fields is 64 bits");

typedef enum {
    VALUE_ENTITY,         /* an id, 1 or more */
    VALUE_ENTITY_OR_NONE, /* or 0 */
    VALUE_ENTITY_OR_ALL,  /* 0 on the wire is `all` in text */
    VALUE_KEY,            /* any unsigned 64-bit number */
    VALUE_NUMBER,         /* signed, with `decimals` places */
    VALUE_CHOICE,         /* the index of one of `choices` */
    VALUE_FLAG,
    VALUE_NAME, /* such as a template's */
    VALUE_SCOPE /* players, all, instance=N or client=NAME */
} value_type_t;

typedef struct {
    value_type_t type;
    int decimals;
    int64_t min, max;           /* as on the wire; not for ids and keys */
    const char *const *choices; /* ends with NULL */
} value_spec_t;

typedef struct {
    const char *name; /* in lower case */
    unsigned field;
    const value_spec_t *value;
} argument_t;

typedef enum { STAGE_ARRIVE, STAGE_ACT, STAGE_LEAVE, STAGE_COUNT } stage_t;

/* A union is as large as its largest member. */
#define AS_ARGUMENT_COUNT(NAME, name, stage, function, help, required, optional)                                       \
    char of_##name[LIST_LENGTH(required) + LIST_LENGTH(optional)];
enum { ARGUMENTS_MAX = sizeof(union {COMMANDS(AS_ARGUMENT_COUNT)}) };

typedef struct {
    const char *name;
    stage_t stage;
    unsigned positional; /* this many arguments are required, in order; the rest are written key=value */
    const char *help;
    argument_t arguments[ARGUMENTS_MAX + 1]; /* ends with a NULL name */
} command_spec_t;

/* One command's arguments, by field. Ids and keys are in two's complement. */
typedef struct {
    uint64_t given; /* a FIELD_BIT per option; columns always count as given */
    int64_t value[FIELD_COUNT];
} arguments_t;

static inline bool arguments_have(const arguments_t *arguments, unsigned option)
{
    return arguments->given >> option & 1;
}

/* Whether its value is a name, and not a number. */
bool option_takes_name(unsigned option);

/* NULL for a number that is no command. */
const command_spec_t *command_spec(unsigned op);

/* REASON_NONE, or why the command is refused whatever the world's state. Names must already be the world's numbers,
 * with a negative one for a name that it does not know. */
reason_t command_check(unsigned op, const arguments_t *arguments);

/* The same, where `op` is a constant: only its own comparisons are left. */
reason_t command_check_known(op_t op, const arguments_t *arguments);

/* A journal holds refused commands too, which must stay refused when a later release, that knows them, replays it.
 * So a world's settings say what it accepts: for each op, ACCEPTS_OP and a FIELD_BIT for each of its options. */
typedef struct {
    uint64_t by_op[OP_COUNT];
} accepted_t;

#define ACCEPTS_OP FIELD_BIT(OPTION_NONE)

accepted_t commands_accepted_today(void);
accepted_t commands_accepted_by_format_1(void);

#endif
