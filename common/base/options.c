#include "common/base/options.h"

#include "common/base/nearest.h"
#include "common/base/units.h"
#include "common/base/vec.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* getopt_long knows a flag by FIRST_CODE plus its index, which no letter can be. */
enum { HELP_COLUMN = 28, FIRST_CODE = 256 };

static const flag_t help_flag = {.name = "help", .help = "show this"};

/* The usage's own flags, then --help. */
typedef struct {
    const usage_t *usage;
    VEC(flag_t) flags;
    VEC(struct option) options;
} parser_t;

static void add_flag(parser_t *parser, const flag_t *flag)
{
    int argument = flag->value && flag->value_count <= 1 ? required_argument : no_argument;
    *VEC_ADD(&parser->options) = (struct option){flag->name, argument, NULL, FIRST_CODE + (int)parser->flags.count};
    *VEC_ADD(&parser->flags) = *flag;
}

static _Noreturn void show_help(const parser_t *parser)
{
    const usage_t *usage = parser->usage;
    const char *operands = usage->operands ? usage->operands : "";
    if (usage->synopsis)
        printf("Usage: agro %s %s\n", usage->name, usage->synopsis);
    else
        printf("Usage: agro %s %s%s[OPTIONS]\n", usage->name, operands, *operands ? " " : "");
    printf("\n%s\n\nOptions:\n", usage->about);
    for (size_t i = 0; i < parser->flags.count; i++) {
        const flag_t *flag = &parser->flags.at[i];
        if (!flag->help)
            continue;
        int width = printf("  --%s %s", flag->name, flag->value ? flag->value : "");
        printf("%*s%s\n", MAX(HELP_COLUMN - width, 2), "", flag->help);
    }
    printf("\nExample:\n  %s\n", usage->example);
    exit(EXIT_SUCCESS);
}

static _Noreturn void refuse_unknown(const parser_t *parser, const char *word)
{
    char name[64];
    const char *start = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)MIN(strcspn(start, "="), sizeof name - 1), start);
    nearest_t nearest = {.word = name};
    for (size_t i = 0; i < parser->flags.count; i++)
        if (parser->flags.at[i].help)
            nearest_offer(&nearest, parser->flags.at[i].name);
    int shown = (int)MIN(strcspn(word, "="), 80); /* its value may hold a password */
    if (nearest.name)
        exit(complain(EXIT_USAGE, "unknown option '%.*s'; did you mean --%s?", shown, word, nearest.name));
    exit(complain(EXIT_USAGE, "unknown option '%.*s'; see `agro %s --help`", shown, word, parser->usage->name));
}

static _Noreturn void refuse_missing_value(const flag_t *flag)
{
    exit(complain(EXIT_USAGE, "--%s lacks its %s%s%s", flag->name, flag->value, flag->help ? ": " : "",
                  flag->help ? flag->help : ""));
}

int64_t options_scaled(const char *name, const char *value, const number_format_t *format)
{
    char allowed[NUMBER_RANGE_BYTES];
    int64_t number = 0;
    if (number_parse(value, format, &number) != NUMBER_OK)
        exit(complain(EXIT_USAGE, "--%s takes %s, not '%.80s'", name, number_describe(allowed, format), value));
    return number;
}

static void take_value(const flag_t *flag, char *value)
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
    if (flag->scaled)
        *flag->scaled = options_scaled(flag->name, value, flag->format);
    if (flag->take)
        flag->take(flag->context, &value);
}

/* The flag that getopt_long read from `word`, if that names it in full. */
static const flag_t *flag_of(const parser_t *parser, int code, const char *word)
{
    int index = (code == '?' || code == ':' ? optopt : code) - FIRST_CODE;
    if (index < 0 || strcspn(word, "=") != strlen("--") + strlen(parser->flags.at[index].name))
        refuse_unknown(parser, word);
    return &parser->flags.at[index];
}

/* Takes the flag at argv[optind], with its values. */
static void take_flag(const parser_t *parser, int argc, char **argv)
{
    const char *word = argv[optind];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        show_help(parser);
    int code = getopt_long(argc, argv, "+:", parser->options.at, NULL);
    const flag_t *flag = flag_of(parser, code, word);
    if (flag->given)
        *flag->given = true;
    if (!flag->value) {
        if (code == '?')
            exit(complain(EXIT_USAGE, "--%s takes no value", flag->name));
    } else if (flag->value_count > 1) {
        if (code == '?' || argc - optind < flag->value_count)
            refuse_missing_value(flag);
        flag->take(flag->context, argv + optind);
        optind += flag->value_count;
    } else {
        if (code == ':' || !*optarg || (!strchr(word, '=') && strncmp(optarg, "--", 2) == 0))
            refuse_missing_value(flag);
        take_value(flag, optarg);
    }
}

/* A negative number and a lone dash are operands. getopt_long would take the first for flags, so it sees no operand. */
static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

static int gather_operands(const parser_t *parser, int argc, char **argv)
{
    int count = 0;
    for (optind = 1; optind < argc && strcmp(argv[optind], "--") != 0;) {
        if (is_flag(argv[optind]))
            take_flag(parser, argc, argv);
        else
            argv[++count] = argv[optind++];
    }
    for (int i = optind + 1; i < argc; i++)
        argv[++count] = argv[i];
    return count;
}

int options_parse(const usage_t *usage, int argc, char **argv)
{
    parser_t parser = {.usage = usage};
    for (const flag_t *flag = usage->flags; flag && flag->name; flag++)
        add_flag(&parser, flag);
    add_flag(&parser, &help_flag);
    *VEC_ADD(&parser.options) = (struct option){0};
    int count = gather_operands(&parser, argc, argv);
    VEC_FREE(&parser.flags);
    VEC_FREE(&parser.options);
    if (count < usage->min_operands)
        exit(complain(EXIT_USAGE, "%s needs %s; for example: %s", usage->name, usage->operands, usage->example));
    if (usage->max_operands >= 0 && count > usage->max_operands)
        exit(complain(EXIT_USAGE, "unexpected '%.80s'; see `agro %s --help`", argv[usage->max_operands + 1],
                      usage->name));
    return count;
}
