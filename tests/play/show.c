#include "tests/play/show.h"

#include "common/base/clock.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>

enum { POLL_MS = 5, RESTARTS_MAX = 20 };

bool play_show_is_untroubled(performance_t *show, const char *trouble)
{
    return !trouble || play_fault(&show->turn, "%s", trouble);
}

/* Only a crash point may end a coordinator unasked, also while it starts. */
static bool has_met_crash_point(const performance_t *show)
{
    return show->staging->crash && WIFSIGNALED(show->rig.status) && WTERMSIG(show->rig.status) == SIGKILL;
}

bool play_show_start_standby(performance_t *show)
{
    show->standby_from = show->turn.tick;
    return play_show_is_untroubled(show, play_standby_start(&show->standby, &show->rig, &show->random));
}

bool play_show_start(performance_t *show)
{
    show->was_struck = false;
    for (unsigned i = 0; i < RESTARTS_MAX; i++) {
        if (!play_rig_is_deserted())
            return play_fault(&show->turn, "a worker outlives its coordinator");
        if (play_rig_start(&show->rig))
            return !show->staging->has_standby || play_show_start_standby(show);
        if (!has_met_crash_point(show))
            break;
    }
    return play_fault(&show->turn, "the cluster does not start: wait status %d", show->rig.status);
}

bool play_show_go_on(performance_t *show)
{
    if (!show->staging->has_standby)
        return play_show_start(show);
    show->standby_from = show->turn.tick;
    return play_show_is_untroubled(show, play_standby_promote(&show->standby, &show->rig, &show->random));
}

bool play_show_stop_cleanly(performance_t *show)
{
    play_rig_end(&show->rig, SIGTERM);
    if (show->rig.status != 0 && !has_met_crash_point(show))
        return play_fault(&show->turn, "the cluster does not stop cleanly: wait status %d", show->rig.status);
    return true;
}

/* The partner begins, since a standby learns of an area only from a tick.  */
play_seat_t *play_show_sender(performance_t *show, tick_t tick)
{
    return show->partner.client && tick % 2 == 0 ? &show->partner : &show->player;
}

static void take_news(performance_t *show, const play_seat_t *seat, const agro_message_t *message)
{
    play_turn_t *turn = &show->turn;
    if (message->event_count && message->tick != turn->tick)
        play_fault(turn, "events come for the wrong tick: %" PRIu64, message->tick);
    for (size_t i = 0; i < message->event_count; i++)
        *(seat == &show->player ? VEC_ADD(&turn->events) : VEC_ADD(&show->area_events)) = message->events[i];
    show->has_gap |= message->type == AGRO_MESSAGE_GAP;
    if (message->type == AGRO_MESSAGE_NEW_WORLD)
        play_fault(turn, "the cluster lost its world");
    if (message->type == AGRO_MESSAGE_FAILED)
        play_fault(turn, "the client failed: %s", message->error->message);
}

const agro_message_t *play_show_await(performance_t *show, play_seat_t *seat, agro_message_type_t type)
{
    play_turn_t *turn = &show->turn;
    int64_t deadline_ns = clock_now_ns() + RIG_WAIT_MS * MS_NS;
    while (!turn->fault[0]) {
        const agro_message_t *message = agro_poll(seat->client, POLL_MS);
        if (!play_show_is_untroubled(show, play_ledger_enter(&seat->ledger, seat->client, message)))
            break;
        if (message->type == type)
            return message;
        take_news(show, seat, message);
        if (clock_now_ns() > deadline_ns)
            play_fault(turn, "the cluster does not answer");
        if (message->type != AGRO_MESSAGE_NONE || !play_rig_has_ended(&show->rig))
            continue;
        if (has_met_crash_point(show) || (show->is_handing_over && show->rig.status == 0))
            play_show_go_on(show);
        else
            play_fault(turn, "the coordinator ended: wait status %d", show->rig.status);
        show->is_handing_over = false;
    }
    return NULL;
}

bool play_show_call(performance_t *show, const play_seat_t *seat, agro_status_t status)
{
    return status == AGRO_OK || play_fault(&show->turn, "a call failed: %s", agro_last_error(seat->client)->message);
}

bool play_show_ask(performance_t *show, play_seat_t *seat, agro_status_t status, bool is_dump)
{
    if (!play_show_call(show, seat, status))
        return false;
    play_turn_t *turn = &show->turn;
    for (const agro_message_t *message; (message = play_show_await(show, seat, AGRO_MESSAGE_ANSWER));) {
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
