/* agro sim: plays a scenario on a private cluster. */
#include "tools/cli/subcommands.h"
#include "tools/plot/plot.h"
#include "tools/support/connection.h"
#include "tools/support/playback.h"
#include "tools/support/text/scenario.h"
#include "tools/support/text/template_check.h"

typedef struct {
    scenario_t scenario;
    playback_t playback;
    plot_t plot; /* its path is NULL unless one is wanted */
    diagnostics_t failures;
    template_check_t templates;
    size_t events_checked; /* the expectations before this one are done with */
} sim_t;

static void observe(void *context, const agro_message_t *tick)
{
    sim_t *sim = context;
    for (size_t i = sim->events_checked; i < sim->scenario.event_expectations.count; i++)
        event_expectation_observe(&sim->scenario.event_expectations.at[i], tick, agro_world(sim->playback.client));
    if (sim->plot.path)
        trace_add_events(&sim->plot.trace, tick);
}

static bool run_until(sim_t *sim, uint64_t next_tick)
{
    return sim->plot.path ? plot_run_until(&sim->plot, &sim->playback, next_tick)
                          : playback_run_until(&sim->playback, next_tick);
}

static uint64_t tick_of(const sim_t *sim, size_t line)
{
    return ticks_of(sim->scenario.lines.at[line].time_us, (int64_t)agro_world(sim->playback.client)->tick_us);
}

static file_line_t place_of(const sim_t *sim, size_t line)
{
    return (file_line_t){sim->scenario.name, sim->scenario.lines.at[line].number};
}

/* The limits that depend on the length of a tick. */
static bool fits_the_world(const sim_t *sim)
{
    diagnostics_t report = {.stream = stderr};
    size_t commands = 0;
    for (size_t line = 0; line < sim->scenario.lines.count && !report.errors; line++) {
        if (line > 0 && tick_of(sim, line) != tick_of(sim, line - 1))
            commands = 0;
        commands += sim->scenario.lines.at[line].kind == LINE_COMMAND;
        if (commands > BATCH_COMMANDS_MAX)
            diagnostics_error(&report, place_of(sim, line), "a tick takes at most %d commands", BATCH_COMMANDS_MAX);
        if (tick_of(sim, line) >= TICK_LIMIT)
            diagnostics_error(&report, place_of(sim, line), "this time never comes; a world ends after %u ticks",
                              TICK_LIMIT);
    }
    return diagnostics_finish(&report);
}

static bool check_entity(sim_t *sim, const entity_expectation_t *expectation, file_line_t place)
{
    agro_client_t *client = sim->playback.client;
    const agro_answer_t *answer = connection_answer(client, agro_dump(client, &expectation->id, 1, NULL));
    bool checked = false;
    for (; answer; answer = connection_answer(client, AGRO_OK)) {
        /* An answer that starts again shows the same world, since no tick runs meanwhile. */
        if (!checked && (answer->entity_count || answer->last)) {
            entity_expectation_check(expectation, answer->entity_count ? answer->entities[0] : NULL, &sim->failures,
                                     place);
            checked = true;
        }
        if (answer->last)
            return true;
    }
    return false;
}

static bool check_lines(sim_t *sim, size_t first, size_t end)
{
    /* A failure then shows after the events that led to it. */
    fflush(stdout);
    for (size_t i = first; i < end; i++) {
        const scenario_line_t *line = &sim->scenario.lines.at[i];
        if (line->kind == LINE_EXPECT &&
            !check_entity(sim, &sim->scenario.entity_expectations.at[line->index], place_of(sim, i)))
            return false;
        if (line->kind == LINE_EXPECT_EVENT)
            event_expectation_check(&sim->scenario.event_expectations.at[sim->events_checked++], line->text,
                                    agro_world(sim->playback.client), &sim->failures, place_of(sim, i));
    }
    return true;
}

/* Plays the tick of the line at `*next`, and moves that past the tick's lines. */
static bool play_tick(sim_t *sim, size_t *next)
{
    const size_t first = *next;
    const size_t count = sim->scenario.lines.count;
    const uint64_t tick = tick_of(sim, first);
    if (agro_world(sim->playback.client)->next_tick < tick && !run_until(sim, tick))
        return false;

    bool expects = false;
    for (; *next < count && tick_of(sim, *next) == tick; ++*next) {
        const scenario_line_t *line = &sim->scenario.lines.at[*next];
        text_command_t command;
        problem_t none;
        expects |= line->kind == LINE_EXPECT || line->kind == LINE_EXPECT_EVENT;
        if (line->kind == LINE_COMMAND && command_parse(line->text, &command, &none)) {
            template_check(&sim->templates, agro_world(sim->playback.client), &command, place_of(sim, *next));
            command_add(sim->playback.client, &command);
        }
    }
    if (!expects && *next < count)
        return run_until(sim, tick_of(sim, *next));
    return run_until(sim, tick + 1) && check_lines(sim, first, *next);
}

static int play(sim_t *sim)
{
    if (!fits_the_world(sim))
        return EXIT_USAGE;
    if (sim->scenario.lines.count)
        sim->plot.end_tick = tick_of(sim, sim->scenario.lines.count - 1) + 1;
    for (size_t next = 0; next < sim->scenario.lines.count;)
        if (!play_tick(sim, &next))
            return EXIT_FAILURE;
    bool passed = playback_print_hash(&sim->playback) && diagnostics_finish(&sim->failures);
    int saved = sim->plot.path ? plot_save(&sim->plot, agro_world(sim->playback.client)->tick_us) : EXIT_SUCCESS;
    return passed ? saved : EXIT_FAILURE;
}

int sim_main(int argc, char **argv)
{
    sim_t sim = {.playback = {.observe = observe, .context = &sim},
                 .failures.stream = stderr,
                 .templates.report.stream = stderr};
    playback_t *playback = &sim.playback;
    const flag_t flags[] = {
        {"world", "WORLD.ini", "the world that the scenario's `set` lines start from", .text = &playback->config.world},
        {"plot", "FILE.svg", "draw one NPC's threat per attacker over time", .text = &sim.plot.path},
        {"id", "NPC", "with --plot: which", .number = &sim.plot.trace.id, .min = 1},
        PLAYBACK_FLAGS(playback),
        {0},
    };
    const usage_t usage = {
        .name = "sim",
        .operands = "FILE",
        .about = "Plays a scenario on a private cluster, as fast as it will go. Prints the events, and last the\n"
                 "world's hash. Exits with 1 if an expectation fails, and 2 if a file or option cannot be used.",
        .example = "agro sim healer.agro --workers 4 --shuffle-zones 7",
        .flags = flags,
        .min_operands = 1,
        .max_operands = 1};
    options_parse(&usage, argc, argv);
    if (!sim.plot.path != !sim.plot.trace.id)
        return complain(EXIT_USAGE, "--plot and --id go together");
    if (sim.plot.path && plot_check_path(sim.plot.path, argv[1], playback->config.world) != EXIT_SUCCESS)
        return EXIT_USAGE;
    if (sim.plot.path)
        playback->observed_kinds |= AGRO_EVENT_BIT(AGRO_EVENT_TARGET);

    diagnostics_t report = {.stream = stderr};
    if (!scenario_read(argv[1], &report, &sim.scenario)) {
        diagnostics_finish(&report);
        return EXIT_USAGE;
    }
    playback->config.overrides = sim.scenario.settings.at;
    playback->config.override_count = sim.scenario.settings.count;
    for (size_t i = 0; i < sim.scenario.event_expectations.count; i++)
        playback->observed_kinds |= EVENT_BIT(sim.scenario.event_expectations.at[i].kind);
    int status = playback_start(playback);
    if (status == EXIT_SUCCESS)
        status = playback_finish(playback, play(&sim));
    scenario_free(&sim.scenario);
    template_check_free(&sim.templates);
    trace_free(&sim.plot.trace);
    return status;
}
