#include "coordinator/options.h"

#include "common/base/cgroup.h"
#include "common/base/options.h"
#include "common/model/vocabulary.h"
#include "coordinator/clients/endpoint.h"
#include "coordinator/data/place.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { OVERRIDE_VALUES = 5 };

static const number_format_t worker_counts = {.min = 1, .max = WORKERS_MAX};
static const number_format_t snapshot_periods = {6, 1000, DURATION_MAX_US, ROUND_UP};

static void take_sync(void *always, char *const *values)
{
    if (strcmp(values[0], "always") != 0 && strcmp(values[0], "second") != 0)
        exit(complain(EXIT_USAGE, "--sync takes always or second, not '%.80s'", values[0]));
    *(bool *)always = strcmp(values[0], "always") == 0;
}

/* No worker may inherit it, or its other end would not see it close. */
static int read_descriptor(const char *name, const char *value)
{
    int fd = (int)options_scaled(name, value, &(number_format_t){.max = INT_MAX});
    if (fcntl(fd, F_SETFD, FD_CLOEXEC) != 0)
        exit(complain(EXIT_USAGE, "--%s: descriptor %d is not open", name, fd));
    return fd;
}

static void take_ready_fd(void *fd, char *const *values)
{
    *(int *)fd = read_descriptor("ready-fd", values[0]);
}

static void take_lifeline_fd(void *fd, char *const *values)
{
    *(int *)fd = read_descriptor("lifeline-fd", values[0]);
}

static void take_why_fd(void *fd, char *const *values)
{
    *(int *)fd = read_descriptor("why-fd", values[0]);
}

static void take_override(void *context, char *const *values)
{
    run_options_t *options = context;
    unsigned line = (unsigned)options_scaled("override", values[1], &(number_format_t){.max = UINT_MAX});
    *VEC_ADD(&options->overrides) =
        (override_t){values[0], line, values[2], values[3][0] ? values[3] : NULL, values[4]};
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

static void check_needs(const char *flag, bool given, const char *needed, bool needed_given)
{
    if (given && !needed_given)
        exit(complain(EXIT_USAGE, "--%s needs --%s", flag, needed));
}

static void check_together(const run_options_t *options, bool has_data, bool has_sync)
{
    check_needs("sync", has_sync, "data", has_data);
    check_needs("snapshot-every", options->snapshot_every_us, "data", has_data);
    check_needs("standby", options->standby, "data", has_data);
    check_needs("key", options->key, "listen", options->listen);
    check_needs("key", options->key, "allow", options->allow);
    check_needs("allow", options->allow, "key", options->key);
    if (options->replay && (has_data || options->world))
        exit(complain(EXIT_USAGE, "--replay takes no --data and no world file"));
    if (options->replay && place_is_stream(options->data))
        exit(complain(EXIT_USAGE, "a replay reads a folder; `agro backup` and `agro restore` make one from a stream"));
    place_check(options->data);
    if (has_sync && place_is_stream(options->data))
        exit(complain(EXIT_USAGE, "--sync is for a data folder; a stream's servers decide when they sync"));
    if (options->listen && !is_tcp_address(options->listen))
        exit(complain(EXIT_USAGE, "--listen takes tcp://HOST:PORT, with a port from 1 to 65535 or *, not '%s'",
                      options->listen));
    if (options->listen && !options->key && !endpoint_address_is_loopback(options->listen))
        exit(complain(EXIT_USAGE,
                      "%s is not a loopback address, so it needs --key and --allow; see `agro keygen --help`",
                      options->listen));
}

void run_options_parse(int argc, char **argv, run_options_t *options)
{
    *options = (run_options_t){.ready_fd = -1, .lifeline_fd = -1, .why_fd = -1};
    int64_t workers = MIN(cgroup_usable_cores(), WORKERS_MAX);
    bool has_data = false, has_sync = false;
    const flag_t flags[] = {
        {"workers", "N", "zone workers, 1 to 64 (one per usable core)", .scaled = &workers, .format = &worker_counts},
        {"dir", "RUN_DIR", "the folder for the lock and sockets (AGRO_DIR, or the user's default)",
         .text = &options->dir},
        {"stepped", NULL, "run ticks only when a client asks, not in real time", .given = &options->stepped},
        {"shuffle-zones", "SEED", "keep moving the zone borders at random, for tests", .given = &options->shuffle_zones,
         .number = &options->shuffle_seed},
        {"pin", NULL, "pin each worker to a core", .given = &options->pin},
        {"data", "DIR", "keep the world there, and go on from it; or in nats://HOST,HOST,HOST/WORLD",
         .given = &has_data, .text = &options->data},
        {"standby", NULL, "with --data: follow the cluster that leads that world, and take over when it ends",
         .given = &options->standby},
        {"sync", "always|second", "with --data: when the journal is synced to disk (second)", .given = &has_sync,
         .take = take_sync, .context = &options->sync_always},
        {"snapshot-every", "SECONDS", "with --data: world time between snapshots (300)",
         .scaled = &options->snapshot_every_us, .format = &snapshot_periods},
        {"listen", "tcp://HOST:PORT", "take clients over TCP too; beyond loopback it needs --key",
         .text = &options->listen},
        {"key", "FILE", "with --listen: the cluster's secret key, from `agro keygen`", .text = &options->key},
        {"allow", "FILE", "with --key: the public keys of the clients that may connect", .text = &options->allow},
        {"log-json", NULL, "write each line of the log as JSON", .given = &options->log_json},
        /* Only the agro command and libagro give these. */
        {"ready-fd", "N", .take = take_ready_fd, .context = &options->ready_fd},
        {"lifeline-fd", "N", .take = take_lifeline_fd, .context = &options->lifeline_fd},
        {"why-fd", "N", .take = take_why_fd, .context = &options->why_fd},
        {"override", "FILE LINE SECTION KEY VALUE", .take = take_override, .context = options,
         .value_count = OVERRIDE_VALUES},
        {"replay", "DATA_DIR", .given = &options->replay, .text = &options->data},
        {0},
    };
    const usage_t usage = {
        .name = "run",
        .synopsis = "[WORLD.ini] [OPTION...]",
        .about = "Runs a cluster in the foreground until SIGINT or SIGTERM. SIGHUP rereads the templates.\n"
                 "With no world file it runs an empty world with the built-in templates.",
        .example = "agro run world.ini --workers 4 --data /var/lib/agro",
        .flags = flags,
        .max_operands = -1};
    int operands = options_parse(&usage, argc, argv);
    for (int i = 1; i <= operands; i++)
        if (place_is_stream(argv[i]))
            exit(complain(EXIT_USAGE, "a stream's address goes after --data"));
    if (operands > 1)
        exit(complain(EXIT_USAGE, "a cluster runs one world file, not both %s and %s", argv[1], argv[2]));
    options->world = operands ? argv[1] : NULL;
    options->workers = (unsigned)workers;
    options->stepped |= options->replay;
    check_together(options, has_data, has_sync);
}
