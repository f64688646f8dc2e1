#include "tools/support/options.h"

#include "common/base/number.h"
#include "common/base/units.h"
#include "common/base/utf8.h"
#include "tools/support/subcommands.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 2048, HELP_COLUMN = 28 };

int complain(int status, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fputs("agro: ", stderr);
    utf8_print_escaped(stderr, message);
    fputc('\n', stderr);
    return status;
}

static void print_flag(const char *name, const char *value, const char *help)
{
    int width = printf("  --%s %s", name, value ? value : "");
    printf("%*s%s\n", MAX(HELP_COLUMN - width, 2), "", help);
}

static void print_help(const usage_t *usage)
{
    const char *operands = usage->operands ? usage->operands : "";
    printf("Usage: agro %s %s%s[OPTIONS]\n\n%s\n\nOptions:\n", usage->name, operands, *operands ? " " : "",
           usage->about);
    for (const flag_t *flag = usage->flags; flag && flag->name; flag++)
        print_flag(flag->name, flag->value, flag->help);
    print_flag("help", NULL, "show this");
    printf("\nExample:\n  %s\n", usage->example);
}

static const flag_t *find_flag(const usage_t *usage, const char *word)
{
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)MIN(strcspn(start, "="), sizeof name - 1), start);
    nearest_t nearest = {.word = name};
    for (const flag_t *flag = usage->flags; flag && flag->name; flag++) {
        if (start == word + 2 && strcmp(flag->name, name) == 0)
            return flag;
        nearest_offer(&nearest, flag->name);
    }
    if (nearest.name)
        exit(complain(EXIT_USAGE, "unknown option '%.80s'; did you mean --%s?", word, nearest.name));
    exit(complain(EXIT_USAGE, "unknown option '%.80s'; see `agro %s --help`", word, usage->name));
}

static void take_value(const flag_t *flag, const char *value)
{
    static const number_format_t seconds = {6, 0, DURATION_MAX_US, ROUND_UP};
    uint64_t max = flag->max ? flag->max : UINT64_MAX;
    if (flag->text)
        *flag->text = value;
    if (flag->duration_us && number_parse(value, &seconds, flag->duration_us) != NUMBER_OK)
        exit(complain(EXIT_USAGE, "--%s takes 0 to %" PRId64 " seconds, not '%.80s'", flag->name,
                      DURATION_MAX_US / SECOND_US, value));
    if (flag->number &&
        (number_parse_id(value, flag->number) != NUMBER_OK || *flag->number < flag->min || *flag->number > max))
        exit(complain(EXIT_USAGE, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%.80s'", flag->name,
                      flag->min, max, value));
}

/* Returns whether it used `next`, which may be NULL. */
static bool take_flag(const usage_t *usage, const char *word, const char *next)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        print_help(usage);
        exit(EXIT_SUCCESS);
    }
    const flag_t *flag = find_flag(usage, word);
    const char *sign = strchr(word, '=');
    const char *value = sign ? sign + 1 : next;
    if (flag->given)
        *flag->given = true;
    if (!flag->value && sign)
        exit(complain(EXIT_USAGE, "--%s takes no value", flag->name));
    if (!flag->value)
        return false;
    if (!value || !*value || (!sign && strncmp(value, "--", 2) == 0))
        exit(complain(EXIT_USAGE, "--%s lacks its %s: %s", flag->name, flag->value, flag->help));
    take_value(flag, value);
    return !sign;
}

/* A negative number and a lone dash are operands. */
static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

int options_parse(const usage_t *usage, int argc, char **argv)
{
    int count = 0;
    bool only_operands = false;
    for (int i = 1; i < argc; i++) {
        if (only_operands || !is_flag(argv[i]))
            argv[++count] = argv[i];
        else if (strcmp(argv[i], "--") == 0)
            only_operands = true;
        else if (take_flag(usage, argv[i], i + 1 < argc ? argv[i + 1] : NULL))
            i++;
    }
    if (count < usage->min_operands)
        exit(complain(EXIT_USAGE, "%s needs %s; for example: %s", usage->name, usage->operands, usage->example));
    if (usage->max_operands >= 0 && count > usage->max_operands)
        exit(complain(EXIT_USAGE, "unexpected '%.80s'; see `agro %s --help`", argv[usage->max_operands + 1],
                      usage->name));
    return count;
}
