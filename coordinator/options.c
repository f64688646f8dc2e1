#include "coordinator/options.h"

#include "common/base/number.h"
#include "common/model/vocabulary.h"
#include "coordinator/clients/gate.h"

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
typedef enum {
    FLAG_WORKERS, FLAG_DIR, FLAG_STEPPED, FLAG_SHUFFLE_ZONES, FLAG_PIN, FLAG_DATA, FLAG_SYNC, FLAG_SNAPSHOT_EVERY,
    FLAG_LISTEN, FLAG_KEY, FLAG_ALLOW, FLAG_LOG_JSON, FLAG_HELP, FLAG_READY_FD, FLAG_LIFELINE_FD, FLAG_OVERRIDE,
    FLAG_REPLAY, FLAG_COUNT
} flag_name_t;
/* clang-format on */

enum { OVERRIDE_VALUES = 5 };

static const struct {
    const char *name;
    const char *value; /* NULL if it takes none */
    const char *help;  /* NULL for those that only the agro command gives */
} flags[FLAG_COUNT] = {
    [FLAG_WORKERS] = {"workers", "N", "zone workers, 1 to 64 (one per usable core)"},
    [FLAG_DIR] = {"dir", "RUN_DIR", "the folder for the lock and sockets (AGRO_DIR, or the user's default)"},
    [FLAG_STEPPED] = {"stepped", NULL, "run ticks only when a client asks, not in real time"},
    [FLAG_SHUFFLE_ZONES] = {"shuffle-zones", "SEED", "keep moving the zone borders at random, for tests"},
    [FLAG_PIN] = {"pin", NULL, "pin each worker to a core"},
    [FLAG_DATA] = {"data", "DIR", "keep a journal and snapshots there, and go on from them"},
    [FLAG_SYNC] = {"sync", "always|second", "with --data: when the journal is synced to disk (second)"},
    [FLAG_SNAPSHOT_EVERY] = {"snapshot-every", "SECONDS", "with --data: world time between snapshots (300)"},
    [FLAG_LISTEN] = {"listen", "tcp://HOST:PORT", "take clients over TCP too; beyond loopback it needs --key"},
    [FLAG_KEY] = {"key", "FILE", "with --listen: the cluster's secret key, from `agro keygen`"},
    [FLAG_ALLOW] = {"allow", "FILE", "with --key: the public keys of the clients that may connect"},
    [FLAG_LOG_JSON] = {"log-json", NULL, "write each line of the log as JSON"},
    [FLAG_HELP] = {"help", NULL, "show this"},
    [FLAG_READY_FD] = {"ready-fd", "N", NULL},
    [FLAG_LIFELINE_FD] = {"lifeline-fd", "N", NULL},
    [FLAG_OVERRIDE] = {"override", "FILE LINE SECTION KEY VALUE", NULL},
    [FLAG_REPLAY] = {"replay", "DATA_DIR", NULL},
};

static void show_help(void)
{
    puts("Usage: agro run [WORLD.ini] [OPTION...]\n\n"
         "Runs a cluster in the foreground until SIGINT or SIGTERM. SIGHUP rereads the templates.\n"
         "With no world file it runs an empty world with the built-in templates.\n\nOptions:");
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", flags[i].name, flags[i].value ? flags[i].value : "");
        if (flags[i].help)
            printf("  --%-24s %s\n", usage, flags[i].help);
    }
    puts("\nExample:\n  agro run world.ini --workers 4 --data /var/lib/agro");
}

/* Returns false. */
__attribute__((format(printf, 1, 2))) static bool reject(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *letter = text; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    fprintf(stderr, "agro: %s\n", text);
    return false;
}

static bool read_number(flag_name_t flag, const char *text, number_format_t format, int64_t *number)
{
    char allowed[NUMBER_RANGE_BYTES];
    return number_parse(text, &format, number) == NUMBER_OK ||
           reject("--%s takes %s, not \"%s\"", flags[flag].name, number_describe(allowed, &format), text);
}

static bool read_whole(flag_name_t flag, const char *text, unsigned min, unsigned max, unsigned *whole)
{
    int64_t number = 0;
    bool valid = read_number(flag, text, (number_format_t){.min = min, .max = max}, &number);
    *whole = (unsigned)number;
    return valid;
}

/* No worker may inherit it, or its other end would not see it close. */
static bool read_descriptor(flag_name_t flag, const char *text, int *fd)
{
    unsigned number;
    if (!read_whole(flag, text, 0, INT_MAX, &number))
        return false;
    *fd = (int)number;
    return fcntl(*fd, F_SETFD, FD_CLOEXEC) == 0 || reject("--%s: descriptor %d is not open", flags[flag].name, *fd);
}

static bool add_override(run_options_t *options, char **values)
{
    override_t *override = VEC_ADD(&options->overrides);
    *override = (override_t){values[0], 0, values[2], values[3][0] ? values[3] : NULL, values[4]};
    return read_whole(FLAG_OVERRIDE, values[1], 0, UINT_MAX, &override->line);
}

static const char **text_of(run_options_t *options, flag_name_t flag)
{
    switch (flag) {
    case FLAG_DIR:
        return &options->dir;
    case FLAG_LISTEN:
        return &options->listen;
    case FLAG_KEY:
        return &options->key;
    case FLAG_ALLOW:
        return &options->allow;
    default: /* --data and --replay */
        return &options->data;
    }
}

static bool set_value(run_options_t *options, flag_name_t flag, const char *value)
{
    switch (flag) {
    case FLAG_WORKERS:
        return read_whole(flag, value, 1, WORKERS_MAX, &options->workers);
    case FLAG_SHUFFLE_ZONES:
        return number_parse_id(value, &options->shuffle_seed) == NUMBER_OK ||
               reject("--shuffle-zones takes a whole number from 0 to 2^64-1, not \"%s\"", value);
    case FLAG_SYNC:
        options->sync_always = strcmp(value, "always") == 0;
        return options->sync_always || strcmp(value, "second") == 0 ||
               reject("--sync takes always or second, not \"%s\"", value);
    case FLAG_SNAPSHOT_EVERY:
        return read_number(flag, value, (number_format_t){6, 1000, DURATION_MAX_US, ROUND_UP},
                           &options->snapshot_every_us);
    case FLAG_READY_FD:
        return read_descriptor(flag, value, &options->ready_fd);
    case FLAG_LIFELINE_FD:
        return read_descriptor(flag, value, &options->lifeline_fd);
    default:
        *text_of(options, flag) = value;
        return true;
    }
}

/* FLAG_COUNT, having said so, if there is none. */
static flag_name_t find_flag(const char *argument)
{
    char name[64];
    const char *start = argument + strspn(argument, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    if (strcmp(argument, "-h") == 0)
        return FLAG_HELP;
    nearest_t nearest = {.word = name};
    for (unsigned flag = 0; flag < FLAG_COUNT; flag++) {
        if (start == argument + 2 && strcmp(name, flags[flag].name) == 0)
            return flag;
        if (flags[flag].help)
            nearest_offer(&nearest, flags[flag].name);
    }
    if (nearest.name)
        reject("unknown option %s; did you mean --%s?", argument, nearest.name);
    else
        reject("unknown option %s; `agro run --help` lists them", argument);
    return FLAG_COUNT;
}

/* Moves *next past the option and its values. */
static bool read_option(run_options_t *options, bool given[FLAG_COUNT], char ***next, char **end)
{
    const char *argument = *(*next)++;
    flag_name_t flag = find_flag(argument);
    if (flag == FLAG_COUNT)
        return false;
    given[flag] = true;
    const char *equals = strchr(argument, '=');
    if (!flags[flag].value)
        return !equals || reject("--%s takes no value", flags[flag].name);
    if (flag == FLAG_OVERRIDE && !equals && end - *next >= OVERRIDE_VALUES) {
        *next += OVERRIDE_VALUES;
        return add_override(options, *next - OVERRIDE_VALUES);
    }
    const char *value = "";
    if (equals)
        value = equals + 1;
    else if (*next < end && strncmp(**next, "--", 2) != 0)
        value = *(*next)++;
    if (!value[0] || flag == FLAG_OVERRIDE)
        return reject("--%s needs %s", flags[flag].name, flags[flag].value);
    return set_value(options, flag, value);
}

static bool is_tcp_address(const char *address)
{
    static const number_format_t ports = {.min = 1, .max = UINT16_MAX};
    const char *port = strrchr(address, ':');
    int64_t number;
    return strncmp(address, "tcp://", strlen("tcp://")) == 0 && strlen(address) < ADDRESS_BYTES &&
           port > address + strlen("tcp://") &&
           (strcmp(port, ":*") == 0 || number_parse(port + 1, &ports, &number) == NUMBER_OK);
}

static bool check_together(const run_options_t *options, const bool given[FLAG_COUNT])
{
    static const flag_name_t needs[][2] = {
        {FLAG_SYNC, FLAG_DATA}, {FLAG_SNAPSHOT_EVERY, FLAG_DATA}, {FLAG_KEY, FLAG_LISTEN},
        {FLAG_KEY, FLAG_ALLOW}, {FLAG_ALLOW, FLAG_KEY},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (given[needs[i][0]] && !given[needs[i][1]])
            return reject("--%s needs --%s", flags[needs[i][0]].name, flags[needs[i][1]].name);
    if (given[FLAG_REPLAY] && (given[FLAG_DATA] || options->world))
        return reject("--replay takes no --data and no world file");
    if (options->listen && !is_tcp_address(options->listen))
        return reject("--listen takes tcp://HOST:PORT, with a port from 1 to 65535 or *, not \"%s\"", options->listen);
    if (options->listen && !options->key && !gate_address_is_loopback(options->listen))
        return reject("%s is not a loopback address, so it needs --key and --allow; see `agro keygen --help`",
                      options->listen);
    return true;
}

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)MIN(MAX(count, 1), WORKERS_MAX);
}

bool run_options_parse(int argc, char **argv, run_options_t *options, int *status)
{
    bool given[FLAG_COUNT] = {0};
    bool only_files = false;
    *options = (run_options_t){.workers = usable_cores(), .ready_fd = -1, .lifeline_fd = -1};
    *status = EXIT_BAD_INPUT;
    for (char **next = argv + 1; next < argv + argc && !given[FLAG_HELP];) {
        if (!only_files && strcmp(*next, "--") == 0) {
            only_files = true;
            next++;
        } else if (!only_files && (*next)[0] == '-') {
            if (!read_option(options, given, &next, argv + argc))
                return false;
        } else if (options->world) {
            return reject("a cluster runs one world file, not both %s and %s", options->world, *next);
        } else {
            options->world = *next++;
        }
    }
    if (given[FLAG_HELP]) {
        show_help();
        *status = EXIT_SUCCESS;
        return false;
    }
    options->replay = given[FLAG_REPLAY];
    options->stepped = given[FLAG_STEPPED] || options->replay;
    options->shuffle_zones = given[FLAG_SHUFFLE_ZONES];
    options->pin = given[FLAG_PIN];
    options->log_json = given[FLAG_LOG_JSON];
    return check_together(options, given);
}
