/* A subcommand's options, described once for parsing and for --help.
 *
 *     uint64_t count = 100;
 *     const flag_t flags[] = {{"count", "N", "how many (100)", .number = &count, .min = 1, .max = 1000}, {0}};
 *     const usage_t usage = {"bots", "SCRIPT.lua", "Runs bots.", "agro bots kiter.lua --count 5", flags, 1, 1};
 *     int operands = options_parse(&usage, argc, argv);
 */
#ifndef TOOLS_SUPPORT_OPTIONS_H
#define TOOLS_SUPPORT_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* Set at most one of `text`, `number` and `duration_us`. What is not given keeps its value. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* its word in the help, such as "N"; NULL if it takes none */
    const char *help;
    bool *given; /* may be NULL; the whole result of a flag without a value */
    const char **text;
    uint64_t *number;     /* whole */
    int64_t *duration_us; /* written in seconds */
    uint64_t min, max;    /* of a number; a max of 0 means no limit */
} flag_t;

typedef struct {
    const char *name, *operands, *about, *example;
    const flag_t *flags;            /* ends with a NULL name; may be NULL */
    int min_operands, max_operands; /* a max of -1 means no limit */
} usage_t;

/* Takes `--name value` and `--name=value` anywhere before `--`. Moves the operands to argv[1] on, and returns their
 * count. Exits with 0 after --help, and with EXIT_USAGE after saying what is wrong: call it before acquiring anything.
 */
int options_parse(const usage_t *usage, int argc, char **argv);

/* Writes "agro: MESSAGE" as a line on standard error, with control characters escaped, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
