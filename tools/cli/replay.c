/* agro replay: plays a data folder's journal on a private cluster, which checks the recorded hashes as it goes. */
#include "common/base/options.h"
#include "tools/cli/subcommands.h"
#include "tools/support/playback.h"
#include "tools/why/why.h"

#include <stdlib.h>

/* `until_us` is negative for all of it. `why` is the entity to explain at the end, or 0. */
static int play(playback_t *playback, int64_t until_us, uint64_t why)
{
    if (why && !playback->printed_kinds)
        playback->printed.kinds = 0;
    const agro_world_t *world = agro_world(playback->client);
    uint64_t end = world->replay_until;
    if (until_us >= 0)
        end = MIN(end, (uint64_t)ticks_of(until_us, (int64_t)world->tick_us) + 1);
    char start[TIME_TEXT_BYTES];
    time_format(world->next_tick, world->tick_us, start);
    if (end < world->next_tick)
        return complain(EXIT_USAGE, "--until is too early: the folder's history starts at %s", start);
    if (world->next_tick > 0)
        complain(EXIT_SUCCESS, "the folder's history starts at %s", start);
    if (end > world->next_tick && !playback_run_until(playback, end))
        return EXIT_FAILURE;
    if (why)
        return why_print(playback->client, why);
    return playback_print_hash(playback) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int replay_main(int argc, char **argv)
{
    playback_t playback = {0};
    int64_t until_us = -1;
    uint64_t why = 0;
    const flag_t flags[] = {
        {"until", "TIME", "stop after the tick at this world time, in seconds", .duration_us = &until_us},
        {"why", "ID", "in place of the events and the hash, explain this entity at the end", .number = &why, .min = 1},
        PLAYBACK_FLAGS(&playback),
        {0},
    };
    const usage_t usage = {
        .name = "replay",
        .operands = "DATA_DIR",
        .about = "Plays the journal of `agro run --data DATA_DIR` again, and changes nothing there. Prints the\n"
                 "events, and last the world's hash. Exits with 1 if they differ from the recorded hashes.",
        .example = "agro replay /var/lib/agro --until 90.5",
        .flags = flags,
        .min_operands = 1,
        .max_operands = 1};
    options_parse(&usage, argc, argv);
    playback.config.replay = argv[1];
    int status = playback_start(&playback);
    return status == EXIT_SUCCESS ? playback_finish(&playback, play(&playback, until_us, why)) : status;
}
