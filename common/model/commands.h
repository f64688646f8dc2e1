/* Every command, described once: parsing, printing, checking and help all read this table. */
#ifndef COMMON_MODEL_COMMANDS_H
#define COMMON_MODEL_COMMANDS_H

#include "common/base/units.h"
#include "common/model/vocabulary.h"

#include <stdbool.h>

/* An argument travels as an option (a field below OPTION_COUNT) or in one of these columns. */
enum { FIELD_ID = OPTION_COUNT, FIELD_OTHER, FIELD_AMOUNT, FIELD_X, FIELD_Y, FIELD_COUNT };

typedef enum {
    VALUE_ENTITY,         /* an id, 1 or more */
    VALUE_ENTITY_OR_NONE, /* or 0 */
    VALUE_ENTITY_OR_ALL,  /* 0 on the wire is `all` in text */
    VALUE_KEY,            /* any unsigned 64-bit number */
    VALUE_NUMBER,         /* signed, with `decimals` places */
    VALUE_CHOICE,         /* the index of one of `choices` */
    VALUE_FLAG,
    VALUE_NAME, /* of a template or faction */
    VALUE_SCOPE /* players, all or instance=N */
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

enum { ARGUMENTS_MAX = 11 };

typedef struct {
    const char *name;
    stage_t stage;
    unsigned positional; /* this many arguments are required, in order; the rest are written key=value */
    const char *help;
    argument_t arguments[ARGUMENTS_MAX + 1]; /* ends with a NULL name */
} command_spec_t;

/* One command's arguments, by field. Ids and keys are in two's complement. */
typedef struct {
    uint32_t given; /* a bit per option; columns always count as given */
    int64_t value[FIELD_COUNT];
} arguments_t;

static inline bool arguments_have(const arguments_t *arguments, unsigned option)
{
    return arguments->given >> option & 1;
}

/* NULL for a number that is no command. */
const command_spec_t *command_spec(unsigned op);

/* REASON_NONE, or why the command is refused whatever the world's state. Names must already be the world's numbers,
 * with a negative one for a name that it does not know. */
reason_t command_check(unsigned op, const arguments_t *arguments);

#endif
