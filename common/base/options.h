/* A command line's options, described once for parsing and for --help.
 *
 *     uint64_t count = 100;
 *     const flag_t flags[] = {{"count", "N", "how many (100)", .number = &count, .min = 1, .max = 1000}, {0}};
 *     const usage_t usage = {.name = "bots", .about = "Runs bots.", .example = "agro bots --count 5", .flags = flags};
 *     int operands = options_parse(&usage, argc, argv);
 */
#ifndef COMMON_BASE_OPTIONS_H
#define COMMON_BASE_OPTIONS_H

#include "common/base/complain.h"
#include "common/base/number.h"

#include <stdbool.h>
#include <stdint.h>

/* Set at most one of `text`, `number`, `duration_us`, `scaled` and `take`. What is not given keeps its value. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* its word in the help, such as "N"; NULL if it takes none */
    const char *help;  /* NULL hides it from the help and from suggestions */
    bool *given;       /* may be NULL; the whole result of a flag without a value */
    const char **text;
    uint64_t *number;     /* whole */
    int64_t *duration_us; /* written in seconds */
    uint64_t min, max;    /* of a number; a max of 0 means no limit */
    int64_t *scaled;      /* read by `format` */
    const number_format_t *format;
    void (*take)(void *context, char *const *values); /* each time that it is given */
    void *context;
    int value_count; /* for `take`, if above 1: that many words follow the flag, whatever they look like */
} flag_t;

typedef struct {
    const char *name, *operands, *about, *example;
    const flag_t *flags;            /* ends with a NULL name; may be NULL */
    int min_operands, max_operands; /* a max of -1 means no limit */
    const char *synopsis;           /* in the help, after the name; NULL for "OPERANDS [OPTIONS]" */
} usage_t;

/* Takes `--name value` and `--name=value` anywhere before `--`, but no abbreviation, which a later flag could break.
 * Moves the operands to argv[1] on, and returns their count. Exits with 0 after --help, and with EXIT_USAGE after
 * saying what is wrong: call it before acquiring anything. */
int options_parse(const usage_t *usage, int argc, char **argv);

/* For a `take`: the number in a value of the flag `name`. Exits as above if there is none. */
int64_t options_scaled(const char *name, const char *value, const number_format_t *format);

#endif
