#include "tests/play/performance.h"

#include "common/files/worldfile.h"
#include "tests/play/blows.h"
#include "tools/support/text/event_text.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

/* Fewer than lie between two snapshots, so that a standby never has to start over. */
enum { STANDBY_LAG_MAX = PLAY_TICKS_A_SECOND - 2 };

static bool send_tick(performance_t *show)
{
    const play_script_t *script = show->script;
    play_turn_t *turn = &show->turn;
    play_seat_t *seat = play_show_sender(show, turn->tick);
    for (; show->next_line < script->lines.count; show->next_line++) {
        play_line_t line = script->lines.at[show->next_line];
        if (line.tick != turn->tick)
            break;
        problem_t problem;
        text_command_t *command = VEC_ADD(&turn->commands);
        if (!command_parse(line.text, command, &problem))
            return play_fault(turn, "cannot read '%s': %s", script->lines.at[show->next_line].text, problem.text);
        command_add(seat->client, command);
    }
    seat->ledger.tick = turn->tick;
    return play_show_call(show, seat, agro_step_until(seat->client, turn->tick + 1, &seat->ledger.sent));
}

/* Sets the count of refusals that the events must show, or SIZE_MAX if the acknowledgement need not list them. */
static bool finish_tick(performance_t *show, size_t *refusal_count)
{
    play_turn_t *turn = &show->turn;
    const agro_message_t *message = play_show_await(show, play_show_sender(show, turn->tick), AGRO_MESSAGE_ACK);
    if (!message)
        return false;
    const agro_ack_t *ack = message->ack;
    if (ack->refused)
        return play_fault(turn, "a batch is refused: %s %s", agro_reason_name(ack->refused), ack->detail);
    *refusal_count = ack->repeated && !show->staging->has_standby ? SIZE_MAX : ack->refusal_count;
    for (size_t i = 0; i < ack->refusal_count && ack->refusals[i].row < turn->commands.count; i++)
        turn->commands.at[ack->refusals[i].row].op = OP_NONE;
    return true;
}

static bool check_refusals(performance_t *show, size_t refusal_count)
{
    play_turn_t *turn = &show->turn;
    size_t refusal_events = 0;
    for (size_t i = 0; i < turn->events.count; i++)
        refusal_events += turn->events.at[i].kind == AGRO_EVENT_REFUSED;
    return refusal_count == SIZE_MAX || show->has_gap || refusal_events == refusal_count ||
           play_fault(turn, "an acknowledgement and the events disagree on refusals");
}

/* An answer also shows that a client has had all of the tick's events. */
static bool look(performance_t *show)
{
    play_seat_t *player = &show->player, *last = show->partner.client ? &show->partner : player;
    if (!play_show_ask(show, player, agro_dump_all(player->client, NULL), true))
        return false;
    play_scene_sort(&show->turn.after);
    return play_show_ask(show, last, agro_hash(last->client, NULL), false);
}

/* ---- The record ---- */

static void print_events(const performance_t *show, const agro_event_t *events, size_t count, FILE *out)
{
    char line[EVENT_TEXT_BYTES];
    for (size_t i = 0; i < count && !show->has_gap; i++) {
        const agro_event_t *event = &events[i];
        if (!show->staging->wants_all_events && AGRO_EVENT_BIT(event->kind) & EVENTS_ON_REQUEST)
            continue;
        /* A snapshot leaves out the leg that an NPC last told of, so a standby that starts from one tells others. */
        if (show->staging->has_partner && event->kind == AGRO_EVENT_LEG)
            continue;
        if (event->kind == AGRO_EVENT_CREDIT)
            snprintf(line, sizeof line, "credit id=%" PRIu64 " other=%" PRIu64, event->id, event->other);
        else
            event_format(event, NULL, line);
        /* The third column holds what the text leaves out: a credit's damage and a refusal's row. */
        fprintf(out, "%s (%" PRId64 ")\n", line, event->amount);
    }
}

static char *describe(const performance_t *show)
{
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        abort();
    print_events(show, show->turn.events.at, show->turn.events.count, out);
    if (show->area_events.count && !show->has_gap)
        fputs("area\n", out);
    print_events(show, show->area_events.at, show->area_events.count, out);
    fputs("world\n", out);
    play_scene_print(&show->turn.after, out);
    fprintf(out, "hash %016" PRIx64 "\n", show->hash);
    fclose(out);
    return text;
}

static void compare(performance_t *show, const char *wanted, const char *found)
{
    if (show->has_gap && (!show->staging->keeps_data || show->staging->has_standby))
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
    show->tally->area_events += show->area_events.count;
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
    return play_show_ask(show, &show->player, agro_resize(show->player.client, workers, NULL), false);
}

static bool run_tick(performance_t *show, play_record_t *record)
{
    play_turn_t *turn = &show->turn;
    play_scene_free(&turn->before);
    turn->before = turn->after;
    turn->after = (play_scene_t){0};
    turn->commands.count = turn->events.count = 0;
    show->has_gap = false;
    show->area_events.count = 0;
    if (show->staging->has_standby && turn->tick % STANDBY_LAG_MAX == 0 &&
        !play_show_is_untroubled(show, play_standby_catch_up(&show->standby, turn->tick)))
        return false;
    blow_t blow = play_plan_blow(show);
    size_t refusal_count = 0;
    if (send_tick(show) && play_strike(show, blow) && finish_tick(show, &refusal_count) && maybe_resize(show) &&
        look(show) && check_refusals(show, refusal_count))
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
    if (!show->staging->has_standby && show->was_struck != (stats.recoveries > 0))
        play_fault(&show->turn, "recoveries and kills disagree: %" PRIu64 " recoveries", stats.recoveries);
}

static bool take_seat(performance_t *show, play_seat_t *seat, agro_config_t config)
{
    config.dir = show->rig.run_dir;
    config.events |= show->is_first || show->staging->wants_all_events ? EVENTS_ON_REQUEST : 0;
    agro_error_t error;
    seat->client = agro_open(&config, &error);
    if (!seat->client)
        return play_fault(&show->turn, "cannot connect: %s", error.message);
    return play_show_await(show, seat, AGRO_MESSAGE_CONNECTED) != NULL;
}

/* The partner's edge runs through the first site. */
static bool take_seats(performance_t *show)
{
    agro_area_t area = {sizeof area,           .min_x = -POSITION_MAX, .min_y = -POSITION_MAX, .max_x = 10 * AGRO_UNIT,
                        .max_y = POSITION_MAX, .has_rectangle = true};
    agro_config_t player = agro_default_config(), partner = player;
    player.name = "play";
    partner.name = "partner";
    partner.area = &area;
    partner.events |= AGRO_EVENT_BIT(AGRO_EVENT_ENTERED) | AGRO_EVENT_BIT(AGRO_EVENT_LEFT);
    return take_seat(show, &show->player, player) &&
           (!show->staging->has_partner || take_seat(show, &show->partner, partner));
}

/* First, or the leader would hand over to it. A last crash point may have made it the leader. */
static bool stop_standby(performance_t *show)
{
    play_rig_end(&show->standby, SIGTERM);
    return show->standby.status == 0 ||
           play_fault(&show->turn, "the standby does not stop cleanly: wait status %d", show->standby.status);
}

static void run_ticks(performance_t *show, play_record_t *record)
{
    play_turn_t *turn = &show->turn;
    if (!take_seats(show))
        return;
    while (run_tick(show, record) && turn->tick + 1 != show->script->ticks)
        turn->tick++;
    if (turn->fault[0])
        return;
    check_stats(show);
    if (play_check_holdings(show) && stop_standby(show) && play_show_stop_cleanly(show) && !play_rig_is_deserted())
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
    if (!turn->fault[0] && play_show_start(&show))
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
    agro_close(show.player.client);
    agro_close(show.partner.client);
    play_rig_end(&show.standby, SIGKILL);
    VEC_FREE(&show.area_events);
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
