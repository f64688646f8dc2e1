#include "tools/bots/swarm_play.h"

#include "common/base/clock.h"
#include "tools/bots/leg_feed.h"
#include "tools/bots/script.h"
#include "tools/bots/traffic.h"
#include "tools/support/interrupt.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

enum {
    TURN_MS = 5, /* in real time, the commands of this long share a batch */
    IDLE_POLL_MS = 100,
    COMMANDS_PER_BATCH = 100000,
    TERMINAL_PROGRESS_US = 250000,
    LOG_PROGRESS_US = 5000000,
};

/* False, having said why, if a finalizer of the script had to be stopped. */
static bool free_swarm(swarm_t *swarm)
{
    listeners_free(&swarm->listeners);
    bool clean = tasks_close(&swarm->tasks);
    agro_close(swarm->client);
    agro_close(swarm->leg_client);
    atlas_free(&swarm->atlas);
    pending_free(&swarm->pending);
    mirror_free(&swarm->mirror);
    results_free(&swarm->results);
    VEC_FREE(&swarm->findings);
    if (swarm->run_folder_fd >= 0)
        close(swarm->run_folder_fd);
    free(swarm);
    return clean;
}

static int join_world(swarm_t *swarm)
{
    agro_config_t config = agro_default_config();
    config.events = EVENTS_ALL & ~EVENT_BIT(EVENT_LEG) & ~(swarm->config->meter ? 0 : EVENT_BIT(EVENT_METER));
    int status = connection_open(&swarm->config->connection, config, &swarm->client);
    if (status != EXIT_SUCCESS)
        return status;
    const agro_world_t *world = agro_world(swarm->client);
    if (world->read_only)
        return complain(EXIT_FAILURE, "bots send commands, and this connection is read-only");
    swarm->mirror.world = world;
    swarm->pending.wants_full_dump = true;
    if (!traffic_drain(swarm))
        return EXIT_FAILURE;
    swarm->start_tick = swarm_next_tick(swarm);
    return EXIT_SUCCESS;
}

int swarm_open(const swarm_config_t *config, swarm_t **opened)
{
    swarm_t *swarm = must_calloc(1, sizeof *swarm);
    swarm->config = config;
    swarm->run_folder_fd = -1;
    swarm->heard_at_ns = clock_now_ns();
    swarm->pending.open.serial = 1;
    tasks_open(&swarm->tasks, config->script);
    int status = script_load(swarm);
    if (status == EXIT_SUCCESS && config->world && !atlas_load(&swarm->atlas, config->world))
        status = EXIT_USAGE;
    if (status == EXIT_SUCCESS)
        status = join_world(swarm);
    if (status == EXIT_SUCCESS)
        status = script_start(swarm);
    if (status != EXIT_SUCCESS) {
        free_swarm(swarm);
        return status;
    }
    interrupt_catch();
    signal(SIGPIPE, SIG_IGN); /* a closed pipe must not strand the bots in the world */
    *opened = swarm;
    return EXIT_SUCCESS;
}

static bool goes_on(const swarm_t *swarm)
{
    return !interrupt_came() && !swarm->stopping && !swarm->failed && !swarm->cut_off && swarm->tasks.bots_left > 0;
}

/* Runs the tasks that are due. Every wait lasts at least a tick, so every turn ends. In real time a late task keeps the
 * time for which it was due, so a stall shows as latency and not as less load. */
static void take_turn(swarm_t *swarm, int64_t now_us)
{
    tasks_t *tasks = &swarm->tasks;
    const agro_world_t *world = agro_world(swarm->client);
    for (task_t *task; goes_on(swarm) && (task = tasks_first(tasks));) {
        if (task->due_us > now_us || (!world->stepped && swarm->pending.open.count >= COMMANDS_PER_BATCH))
            break;
        swarm->now_us = world->stepped ? now_us : task->due_us;
        listeners_time_out(&swarm->listeners, task);
        swarm->failed = !tasks_run_first(tasks, swarm->now_us + (int64_t)world->tick_us);
    }
}

static void play_stepped_turn(swarm_t *swarm, int64_t now_us)
{
    take_turn(swarm, now_us);
    traffic_send(swarm);
    traffic_drain(swarm);
    leg_feed_catch_up(swarm);
}

static void play_real_turn(swarm_t *swarm, int64_t now_us)
{
    if (traffic_send(swarm)) { /* else the cluster is far behind, and the bots wait for it */
        take_turn(swarm, now_us);
        traffic_send(swarm);
    }
    int64_t rested_us = now_us + TURN_MS * 1000;
    do {
        const task_t *next = tasks_first(&swarm->tasks);
        int64_t until_us = MAX(MIN(next ? next->due_us : NEVER_US, swarm->duration_us), rested_us);
        int64_t left_ms = (until_us - swarm_wall_us(swarm) + 999) / 1000;
        traffic_poll(swarm, swarm->pending.in_refresh.count || swarm->pending.waiting.count || swarm->leg_client
                                ? TURN_MS
                                : (int)MAX(MIN(left_ms, IDLE_POLL_MS), 0));
        leg_feed_poll(swarm);
    } while (swarm_wall_us(swarm) < rested_us && goes_on(swarm));
}

static void show_progress(const swarm_t *swarm, bool terminal)
{
    const results_t *results = &swarm->results;
    fprintf(stderr, "%s%.0f of %.0f s: %u bots, %" PRIu64 " commands, %" PRIu64 " refused, p99 %.0f ms%s",
            terminal ? "\r" : "", (double)swarm_clock_us(swarm) / 1e6, (double)swarm->duration_us / 1e6,
            swarm->tasks.bots_left, results->commands, results_refused(results),
            (double)results_latency_us(results, 99) / 1000, terminal ? "\033[K\r" : "\n");
}

static void flush(swarm_t *swarm)
{
    if (traffic_drain(swarm) && swarm->pending.open.count && traffic_send(swarm))
        traffic_drain(swarm);
}

int swarm_play(swarm_t *swarm)
{
    bool terminal = isatty(STDERR_FILENO), stepped = agro_world(swarm->client)->stepped;
    int64_t start_cpu_ns = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID), shown_us = 0;
    swarm->start_ns = clock_now_ns();
    for (int64_t now_us = 0; now_us < swarm->duration_us && goes_on(swarm); now_us = swarm_clock_us(swarm)) {
        (stepped ? play_stepped_turn : play_real_turn)(swarm, now_us);
        int64_t wall_us = swarm_wall_us(swarm);
        if (!swarm->config->quiet && wall_us - shown_us >= (terminal ? TERMINAL_PROGRESS_US : LOG_PROGRESS_US)) {
            show_progress(swarm, terminal);
            shown_us = wall_us;
        }
    }
    if (terminal && shown_us)
        fputs("\033[K", stderr);
    swarm->stopping = true;
    swarm->results.world_us = swarm_clock_us(swarm);
    flush(swarm);
    swarm->results.wall_us = swarm_wall_us(swarm);
    swarm->results.cpu_us = (clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - start_cpu_ns) / 1000;
    return swarm->failed || swarm->cut_off ? EXIT_FAILURE : EXIT_SUCCESS;
}

static size_t remove_ours(swarm_t *swarm)
{
    ids_t ours = {0};
    mirror_list_ours(&swarm->mirror, &ours);
    for (size_t i = 0; i < ours.count && !swarm->cut_off; i++) {
        pending_note_command(&swarm->pending, 0);
        agro_despawn(swarm->client, ours.at[i]);
        if (swarm->pending.open.count == COMMANDS_PER_BATCH || i + 1 == ours.count)
            flush(swarm);
    }
    ours.count = 0;
    mirror_list_ours(&swarm->mirror, &ours);
    size_t left = ours.count;
    VEC_FREE(&ours);
    return left;
}

int swarm_close(swarm_t *swarm)
{
    size_t left = remove_ours(swarm);
    int status = free_swarm(swarm) ? EXIT_SUCCESS : EXIT_FAILURE;
    return left ? complain(EXIT_FAILURE, "%zu of the bots' entities could not be despawned", left) : status;
}
