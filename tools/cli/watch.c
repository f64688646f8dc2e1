/* agro watch: events on standard output, and news of the connection on standard error. */
#include "tools/cli/subcommands.h"
#include "tools/support/connection.h"
#include "tools/support/interrupt.h"
#include "tools/support/playback.h"

#include <stdlib.h>

enum { POLL_MS = 200 };

typedef struct {
    connection_t to;
    event_filter_t filter;
    int64_t from_us, until_us; /* negative if not given */
    agro_area_t area;
    uint64_t instances[AGRO_AREA_INSTANCES_MAX];
} watch_t;

static void take_instance(void *context, char *const *values)
{
    watch_t *watch = context;
    problem_t problem;
    if (watch->area.instance_count == AGRO_AREA_INSTANCES_MAX)
        exit(complain(EXIT_USAGE, "--instance may be given at most 1,024 times"));
    if (!word_to_id(values[0], "--instance", &watch->instances[watch->area.instance_count++], &problem))
        exit(complain(EXIT_USAGE, "%s", problem.text));
}

static void take_rectangle(void *context, char *const *values)
{
    static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};
    agro_area_t *area = context;
    int32_t corners[4];
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = (int32_t)options_scaled("rectangle", values[i], &position);
    area->has_rectangle = true;
    area->min_x = MIN(corners[0], corners[2]);
    area->min_y = MIN(corners[1], corners[3]);
    area->max_x = MAX(corners[0], corners[2]);
    area->max_y = MAX(corners[1], corners[3]);
}

static uint64_t tick_at(const agro_client_t *client, int64_t time_us)
{
    return ticks_of(time_us, (int64_t)agro_world(client)->tick_us);
}

/* Asking for the past takes the world's id and the length of its tick, and so a second connection. */
static int open_watch(const watch_t *watch, agro_client_t **client)
{
    agro_config_t config = agro_default_config();
    config.events = watch->filter.kinds;
    config.area = &watch->area;
    int status = connection_open(&watch->to, config, client);
    if (status != EXIT_SUCCESS || watch->from_us < 0 ||
        tick_at(*client, watch->from_us) >= agro_world(*client)->next_tick)
        return status;
    config.resume_world = agro_world(*client)->id;
    config.resume_tick = tick_at(*client, watch->from_us);
    agro_close(*client);
    return connection_open(&watch->to, config, client);
}

static void show(const watch_t *watch, const agro_client_t *client, const agro_message_t *message)
{
    const agro_world_t *world = agro_world(client);
    char now[TIME_TEXT_BYTES];
    char then[TIME_TEXT_BYTES];
    time_format(world->next_tick, world->tick_us, now);
    if (message->type == AGRO_MESSAGE_TICK && message->tick >= tick_at(client, MAX(watch->from_us, 0)) &&
        (watch->until_us < 0 || message->tick <= tick_at(client, watch->until_us)))
        events_print_some(stdout, message, world, watch->filter);
    else if (message->type == AGRO_MESSAGE_CONNECTED)
        complain(EXIT_SUCCESS, "watching from %s", now);
    else if (message->type == AGRO_MESSAGE_GAP)
        complain(EXIT_SUCCESS, "gap: the events from %s until %s are no longer held",
                 time_format(message->tick, world->tick_us, then), now);
    else if (message->type == AGRO_MESSAGE_NEW_WORLD)
        complain(EXIT_SUCCESS, "new world: the cluster has lost its state");
    else if (message->error)
        complain(EXIT_FAILURE, "%s%s", message->error->message,
                 message->type == AGRO_MESSAGE_FAILED ? "" : "; still trying");
}

static int follow(const watch_t *watch, agro_client_t *client)
{
    interrupt_catch();
    show(watch, client, &(agro_message_t){.type = AGRO_MESSAGE_CONNECTED});
    while (!interrupt_came() &&
           (watch->until_us < 0 || agro_world(client)->next_tick <= tick_at(client, watch->until_us))) {
        const agro_message_t *message = agro_poll(client, POLL_MS);
        show(watch, client, message);
        if (message->type == AGRO_MESSAGE_FAILED || fflush(stdout) != 0)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

int watch_main(int argc, char **argv)
{
    watch_t watch = {.from_us = -1, .until_us = -1, .area = {.size = sizeof watch.area, .instances = watch.instances}};
    const char *kinds = "default";
    const flag_t flags[] = {
        EVENTS_FLAG(&kinds),
        {"id", "ID", "only this entity's events", .number = &watch.filter.id, .min = 1},
        {"instance", "N", "only the events in this instance; may be repeated", .take = take_instance,
         .context = &watch},
        {"rectangle", "X Y X2 Y2", "only the events between these corners", .take = take_rectangle,
         .context = &watch.area, .value_count = 4},
        {"from", "TIME", "start at this world time, in seconds; the recent past is allowed",
         .duration_us = &watch.from_us},
        {"until", "TIME", "stop after the tick at this world time", .duration_us = &watch.until_us},
        CONNECTION_FLAGS(&watch.to),
        {0},
    };
    const usage_t usage = {
        .name = "watch",
        .about = "Prints a cluster's events, one a line, until it is interrupted. It waits for a cluster that stops\n"
                 "to come back, and says on standard error if events are missing.",
        .example = "agro watch --events target,died --id 1",
        .flags = flags};
    options_parse(&usage, argc, argv);
    problem_t problem;
    if (!events_parse(kinds, &watch.filter.kinds, &problem))
        return complain(EXIT_USAGE, "--events: %s", problem.text);

    agro_client_t *client;
    int status = open_watch(&watch, &client);
    if (status == EXIT_SUCCESS)
        status = follow(&watch, client);
    agro_close(client);
    return status;
}
