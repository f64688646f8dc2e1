#include "tests/play/performance.h"

#include "common/base/clock.h"
#include "common/base/random.h"
#include "common/files/worldfile.h"
#include "tests/play/properties.h"
#include "tests/play/rig.h"
#include "tools/support/text/event_text.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A connection that is still closing, or a snapshot being written, holds a few descriptors. */
enum { POLL_MS = 5, RESTARTS_MAX = 20, BLOW_DELAY_MAX_US = 1500, DESCRIPTOR_SLACK = 5, WORKERS_AFTER_CHANGE = 4 };

typedef struct {
    play_script_t *script;
    const play_staging_t *staging;
    play_tally_t *tally;
    play_rig_t rig;
    agro_client_t *client;
    play_turn_t turn;
    random_t random;
    size_t next_line;
    bool is_first, has_gap;
    uint64_t hash;
    tick_t last_blow_at;  /* the last damage or the closing, whichever is later */
    play_staging_t left;  /* the blows that are still to fall */
    bool was_struck;      /* a worker of this coordinator was */
    play_holdings_t held; /* by this coordinator, before that */
} performance_t;

static bool was_killed(const play_rig_t *rig)
{
    return WIFSIGNALED(rig->status) && WTERMSIG(rig->status) == SIGKILL;
}

/* Only a crash point may end a coordinator unasked, also while it starts. */
static bool start(performance_t *show)
{
    show->was_struck = false;
    for (unsigned i = 0; i < RESTARTS_MAX; i++) {
        if (!play_rig_is_deserted())
            return play_fault(&show->turn, "a worker outlives its coordinator");
        if (play_rig_start(&show->rig))
            return true;
        if (!show->staging->crash || !was_killed(&show->rig))
            break;
    }
    return play_fault(&show->turn, "the cluster does not start: wait status %d", show->rig.status);
}

/* The next message of this type, with the tick's events gathered on the way. NULL after a fault. */
static const agro_message_t *await(performance_t *show, agro_message_type_t type)
{
    play_turn_t *turn = &show->turn;
    int64_t deadline_ns = clock_now_ns() + RIG_WAIT_MS * MS_NS;
    while (!turn->fault[0]) {
        const agro_message_t *message = agro_poll(show->client, POLL_MS);
        if (message->type == type)
            return message;
        if (message->event_count && message->tick != turn->tick)
            play_fault(turn, "events come for the wrong tick: %" PRIu64, message->tick);
        for (size_t i = 0; i < message->event_count; i++)
            *VEC_ADD(&turn->events) = message->events[i];
        show->has_gap |= message->type == AGRO_MESSAGE_GAP;
        if (message->type == AGRO_MESSAGE_NEW_WORLD)
            play_fault(turn, "the cluster lost its world");
        if (message->type == AGRO_MESSAGE_FAILED)
            play_fault(turn, "the client failed: %s", message->error->message);
        if (clock_now_ns() > deadline_ns)
            play_fault(turn, "the cluster does not answer");
        if (message->type != AGRO_MESSAGE_NONE || !play_rig_has_ended(&show->rig))
            continue;
        if (show->staging->crash && was_killed(&show->rig))
            start(show);
        else
            play_fault(turn, "the coordinator ended: wait status %d", show->rig.status);
    }
    return NULL;
}

static bool call(performance_t *show, agro_status_t status)
{
    return status == AGRO_OK || play_fault(&show->turn, "a call failed: %s", agro_last_error(show->client)->message);
}

static bool send_tick(performance_t *show)
{
    const play_script_t *script = show->script;
    play_turn_t *turn = &show->turn;
    for (; show->next_line < script->lines.count; show->next_line++) {
        play_line_t line = script->lines.at[show->next_line];
        if (line.tick != turn->tick)
            break;
        problem_t problem;
        text_command_t *command = VEC_ADD(&turn->commands);
        if (!command_parse(line.text, command, &problem))
            return play_fault(turn, "cannot read '%s': %s", script->lines.at[show->next_line].text, problem.text);
        command_add(show->client, command);
    }
    return call(show, agro_step_until(show->client, turn->tick + 1, NULL));
}

static bool finish_tick(performance_t *show)
{
    play_turn_t *turn = &show->turn;
    const agro_message_t *message = await(show, AGRO_MESSAGE_ACK);
    if (!message)
        return false;
    const agro_ack_t *ack = message->ack;
    if (ack->refused || ack->lost || (ack->tick != turn->tick && !ack->repeated))
        return play_fault(turn, "a batch is refused or misplaced: %s %s", agro_reason_name(ack->refused), ack->detail);
    size_t refusal_events = 0;
    for (size_t i = 0; i < turn->events.count; i++)
        refusal_events += turn->events.at[i].kind == AGRO_EVENT_REFUSED;
    if (!ack->repeated && !show->has_gap && refusal_events != ack->refusal_count)
        return play_fault(turn, "an acknowledgement and the events disagree on refusals");
    for (size_t i = 0; i < ack->refusal_count && ack->refusals[i].row < turn->commands.count; i++)
        turn->commands.at[ack->refusals[i].row].op = OP_NONE;
    return true;
}

static bool read_answer(performance_t *show, bool is_dump)
{
    play_turn_t *turn = &show->turn;
    for (const agro_message_t *message; (message = await(show, AGRO_MESSAGE_ANSWER));) {
        const agro_answer_t *answer = message->answer;
        if (answer->refused || answer->next_tick != turn->tick + 1)
            return play_fault(turn, "an answer is refused or of another tick: %s", answer->detail);
        if (is_dump && answer->first)
            play_scene_free(&turn->after);
        for (size_t i = 0; i < answer->entity_count; i++)
            play_scene_add(&turn->after, answer->entities[i], turn->settings, show->script->grids);
        show->hash = answer->hash;
        if (answer->last)
            return true;
    }
    return false;
}

static bool look(performance_t *show)
{
    if (!call(show, agro_dump_all(show->client, NULL)) || !read_answer(show, true))
        return false;
    play_scene_sort(&show->turn.after);
    return call(show, agro_hash(show->client, NULL)) && read_answer(show, false);
}

/* ---- Blows ---- */

/* Recoveries must leave a coordinator holding no more than it did. */
static bool check_holdings(performance_t *show)
{
    play_stats_t stats;
    if (!show->was_struck || show->staging->crash)
        return true;
    if (!play_rig_stats(&show->rig, &stats))
        return play_fault(&show->turn, "the stats socket does not answer");
    play_holdings_t now = play_rig_holdings(&show->rig), then = show->held;
    if (now.descriptors > then.descriptors + DESCRIPTOR_SLACK || now.segments > then.segments ||
        now.children > stats.worker_count || now.run_files > then.run_files)
        return play_fault(&show->turn,
                          "recoveries leak: descriptors %u to %u, segments %u to %u, children %u to %u, "
                          "run files %u to %u",
                          then.descriptors, now.descriptors, then.segments, now.segments, then.children, now.children,
                          then.run_files, now.run_files);
    return true;
}

typedef struct {
    int signal;   /* 0 for no blow */
    pid_t worker; /* 0 for the coordinator */
} blow_t;

/* Spreads what is left evenly over the ticks that are, sparing the last two so that the cluster can recover. */
static blow_t plan_blow(performance_t *show)
{
    play_staging_t *left = &show->left;
    unsigned *const counts[] = {&left->worker_kills, &left->worker_stops, &left->coordinator_kills, &left->clean_stops};
    static const int signals[] = {SIGKILL, SIGSTOP, SIGKILL, SIGTERM};
    if (show->turn.tick == 0 || show->turn.tick + 2 >= show->script->lull_at)
        return (blow_t){0};
    unsigned pick = random_below(&show->random, show->script->lull_at - 2 - show->turn.tick), kind = 0;
    while (kind < COUNT_OF(counts) && pick >= *counts[kind])
        pick -= *counts[kind++];
    if (kind == COUNT_OF(counts))
        return (blow_t){0};
    --*counts[kind];
    if (kind >= 2)
        return (blow_t){.signal = signals[kind]};
    play_stats_t stats;
    if (!play_rig_stats(&show->rig, &stats))
        return (blow_t){0};
    if (!show->was_struck)
        show->held = play_rig_holdings(&show->rig);
    return (blow_t){signals[kind], stats.workers[random_below(&show->random, stats.worker_count)]};
}

static bool stop_cleanly(performance_t *show)
{
    play_rig_end(&show->rig, SIGTERM);
    if (show->rig.status != 0 && !(show->staging->crash && was_killed(&show->rig)))
        return play_fault(&show->turn, "the cluster does not stop cleanly: wait status %d", show->rig.status);
    return true;
}

static bool strike(performance_t *show, blow_t blow)
{
    if (!blow.signal)
        return true;
    usleep(random_below(&show->random, BLOW_DELAY_MAX_US));
    if (blow.worker) {
        bool has_hit = play_rig_signal_worker(&show->rig, blow.worker, blow.signal);
        show->was_struck |= has_hit;
        *(blow.signal == SIGKILL ? &show->tally->worker_kills : &show->tally->worker_stops) += has_hit;
        return true;
    }
    if (blow.signal == SIGKILL) {
        play_rig_end(&show->rig, SIGKILL);
        show->tally->coordinator_kills++;
    } else if (!stop_cleanly(show)) {
        return false;
    }
    show->rig.workers = 1 + random_below(&show->random, WORKERS_AFTER_CHANGE);
    return start(show);
}

/* ---- The record ---- */

static char *describe(const performance_t *show)
{
    char *text = NULL, line[EVENT_TEXT_BYTES];
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        abort();
    for (size_t i = 0; i < show->turn.events.count && !show->has_gap; i++) {
        const agro_event_t *event = &show->turn.events.at[i];
        if (!show->staging->wants_all_events && AGRO_EVENT_BIT(event->kind) & EVENTS_ON_REQUEST)
            continue;
        if (event->kind == AGRO_EVENT_CREDIT)
            snprintf(line, sizeof line, "credit id=%" PRIu64 " other=%" PRIu64, event->id, event->other);
        else
            event_format(event, NULL, line);
        /* The third column holds what the text leaves out: a credit's damage and a refusal's row. */
        fprintf(out, "%s (%" PRId64 ")\n", line, event->amount);
    }
    fputs("world\n", out);
    play_scene_print(&show->turn.after, out);
    fprintf(out, "hash %016" PRIx64 "\n", show->hash);
    fclose(out);
    return text;
}

static void compare(performance_t *show, const char *wanted, const char *found)
{
    if (show->has_gap && !show->staging->keeps_data)
        play_fault(&show->turn, "events are lost");
    if (show->has_gap)
        wanted = strstr(wanted, "world\n");
    show->tally->gaps += show->has_gap;
    size_t line = 0, i = 0;
    for (; wanted[i] && wanted[i] == found[i]; i++)
        if (wanted[i] == '\n')
            line = i + 1;
    if (wanted[i] != found[i])
        play_fault(&show->turn, "the output differs: wanted '%.*s', found '%.*s'", (int)strcspn(wanted + line, "\n"),
                   wanted + line, (int)strcspn(found + line, "\n"), found + line);
}

static void check_rest(performance_t *show)
{
    play_turn_t *turn = &show->turn;
    play_script_t *script = show->script;
    if (turn->tick + 1 == script->closing_at)
        play_add_closing(script, &turn->after);
    if (turn->tick < script->closing_at)
        return;
    show->last_blow_at = MAX(show->last_blow_at, script->closing_at);
    for (size_t i = 0; i < turn->events.count; i++)
        if (turn->events.at[i].kind == AGRO_EVENT_DAMAGED)
            show->last_blow_at = turn->tick;
    const play_actor_t *restless = play_restless(&turn->after);
    tick_t bound = play_rest_bound(turn->settings);
    if (!restless)
        script->ticks = turn->tick + 1;
    else
        REQUIRE(turn->tick <= show->last_blow_at + bound &&
                    turn->tick <= script->closing_at + bound * turn->after.count,
                "a fight never ends", restless->is.id, 0);
}

static void check(performance_t *show, play_record_t *record)
{
    play_turn_t *turn = &show->turn;
    char *text = describe(show);
    if (!show->is_first) {
        compare(show, record->at[turn->tick], text);
        free(text);
        return;
    }
    *VEC_ADD(record) = text;
    show->tally->ticks++;
    show->tally->commands += turn->commands.count;
    show->tally->events += turn->events.count;
    for (size_t i = 0; i < turn->commands.count; i++)
        show->tally->refused += turn->commands.at[i].op == OP_NONE;
    turn->in_lull = turn->tick >= show->script->lull_at && turn->tick < show->script->closing_at;
    static void (*const checks[])(play_turn_t *) = {play_check_world,  play_check_changes,   play_check_liveness,
                                                    play_check_ground, play_check_abilities, play_check_fairness};
    for (size_t i = 0; i < COUNT_OF(checks) && !turn->fault[0]; i++)
        checks[i](turn);
    if (!turn->fault[0])
        check_rest(show);
}

static bool maybe_resize(performance_t *show)
{
    tick_t tick = show->turn.tick, end = show->script->lull_at;
    if (tick >= end || !show->left.resizes || random_below(&show->random, end - tick) >= show->left.resizes)
        return true;
    show->left.resizes--;
    uint32_t workers = 1 + random_below(&show->random, WORKERS_AFTER_CHANGE);
    return call(show, agro_resize(show->client, workers, NULL)) && read_answer(show, false);
}

static bool run_tick(performance_t *show, play_record_t *record)
{
    play_turn_t *turn = &show->turn;
    play_scene_free(&turn->before);
    turn->before = turn->after;
    turn->after = (play_scene_t){0};
    turn->commands.count = turn->events.count = 0;
    show->has_gap = false;
    blow_t blow = plan_blow(show);
    if (blow.signal && !blow.worker && !check_holdings(show))
        return false;
    if (send_tick(show) && strike(show, blow) && finish_tick(show) && maybe_resize(show) && look(show))
        check(show, record);
    return !turn->fault[0];
}

static void check_stats(performance_t *show)
{
    play_stats_t stats;
    if (show->staging->crash)
        return;
    if (!play_rig_stats(&show->rig, &stats)) {
        play_fault(&show->turn, "the stats socket does not answer");
        return;
    }
    show->tally->handoffs += stats.handoffs;
    show->tally->messages += stats.messages;
    if (stats.entities != show->turn.after.count)
        play_fault(&show->turn, "the zones count other entities than the dump: %" PRIu64, stats.entities);
    if (show->was_struck != (stats.recoveries > 0))
        play_fault(&show->turn, "recoveries and kills disagree: %" PRIu64 " recoveries", stats.recoveries);
}

static void run_ticks(performance_t *show, play_record_t *record)
{
    play_turn_t *turn = &show->turn;
    agro_config_t config = agro_default_config();
    config.dir = show->rig.run_dir;
    config.name = "play";
    config.events |= show->is_first || show->staging->wants_all_events ? EVENTS_ON_REQUEST : 0;
    agro_error_t error;
    show->client = agro_open(&config, &error);
    if (!show->client) {
        play_fault(turn, "cannot connect: %s", error.message);
        return;
    }
    if (!await(show, AGRO_MESSAGE_CONNECTED))
        return;
    while (run_tick(show, record) && turn->tick + 1 != show->script->ticks)
        turn->tick++;
    if (turn->fault[0])
        return;
    check_stats(show);
    if (check_holdings(show) && stop_cleanly(show) && !play_rig_is_deserted())
        play_fault(turn, "a worker outlives its coordinator");
}

/* Odd templates draw warnings, which go to the log. */
static bool load_world(const play_rig_t *rig, worldfile_t *world)
{
    worldfile_request_t request = {.path = rig->world, .messages = fopen(rig->log, "ae")};
    if (!request.messages)
        return false;
    bool is_loaded = worldfile_load(&request, world);
    fclose(request.messages);
    return is_loaded;
}

bool play_perform(play_script_t *script, const play_staging_t *staging, play_record_t *record, play_tally_t *tally,
                  play_fault_t *fault)
{
    performance_t show = {script,          staging, tally, .random = {staging->seed}, .is_first = !record->count,
                          .left = *staging};
    show.rig = (play_rig_t){.workers = staging->workers,
                            .shuffle_seed = staging->shuffle_seed,
                            .keeps_data = staging->keeps_data,
                            .crash = staging->crash};
    play_turn_t *turn = &show.turn;
    if (!play_rig_open(&show.rig)) {
        *fault = (play_fault_t){0, "cannot make a scratch folder"};
        return false;
    }
    worldfile_t world = {0};
    if (!play_script_write_world(script, show.rig.world) || !load_world(&show.rig, &world))
        play_fault(turn, "cannot write or read the world file");
    turn->settings = world.settings;
    turn->cases = tally->cases;
    if (!turn->fault[0] && start(&show))
        run_ticks(&show, record);
    if (show.rig.left_a_segment)
        play_fault(turn, "shared memory outlives the cluster");
    char line[PLAY_FAULT_BYTES / 2];
    if (play_rig_logged_a_bug(&show.rig, line, sizeof line))
        play_fault(turn, "the log shows a bug: %s", line);
    if (turn->fault[0] && !staging->is_quiet)
        play_rig_show_log(&show.rig);
    fault->tick = turn->tick;
    memcpy(fault->text, turn->fault, sizeof fault->text);
    agro_close(show.client);
    play_rig_close(&show.rig);
    play_scene_free(&turn->before);
    play_scene_free(&turn->after);
    VEC_FREE(&turn->commands);
    VEC_FREE(&turn->events);
    if (world.settings)
        worldfile_free(&world);
    return !fault->text[0];
}

void play_record_free(play_record_t *record)
{
    for (size_t i = 0; i < record->count; i++)
        free(record->at[i]);
    VEC_FREE(record);
}
