#include "tests/play/blows.h"

#include <signal.h>
#include <unistd.h>

/* A connection that is still closing, or a snapshot being written, holds a few descriptors. */
enum { DESCRIPTOR_SLACK = 5 };

/* The longer one reaches into the snapshot that follows a tick. */
enum { DELAY_MAX_US = 1500, DELAY_WITH_STANDBY_MAX_US = 6000 };

bool play_check_holdings(performance_t *show)
{
    play_stats_t stats;
    if (!show->was_struck || show->staging->crash || show->staging->has_standby)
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

/* Spreads what is left evenly over the ticks that are, sparing the last two so that the cluster can recover. With a
 * standby only every other tick counts: a new one has no events from before its snapshot, so each client needs a turn
 * that takes it past that. */
static blow_kind_t pick_kind(performance_t *show)
{
    play_staging_t *left = &show->left;
    unsigned *const counts[BLOW_NONE] = {&left->worker_kills,        &left->worker_stops, &left->coordinator_kills,
                                         &left->clean_stops,         &left->orders,       &left->standby_kills,
                                         &left->standby_worker_kills};
    tick_t tick = show->turn.tick, stride = left->has_standby ? 2 : 1;
    if (tick == 0 || tick + 2 >= show->script->lull_at || (left->has_standby && tick < show->standby_from + stride))
        return BLOW_NONE;
    unsigned pick = random_below(&show->random, (show->script->lull_at - 3 - tick) / stride + 1);
    blow_kind_t kind = 0;
    while (kind < BLOW_NONE && pick >= *counts[kind])
        pick -= *counts[kind++];
    if (kind < BLOW_NONE)
        --*counts[kind];
    return kind;
}

blow_t play_plan_blow(performance_t *show)
{
    blow_kind_t kind = pick_kind(show);
    if (kind == BLOW_KILL_LEADER || kind == BLOW_STOP_LEADER)
        play_check_holdings(show);
    if (kind != BLOW_KILL_WORKER && kind != BLOW_STOP_WORKER && kind != BLOW_KILL_STANDBYS_WORKER)
        return (blow_t){kind, 0};
    play_stats_t stats;
    if (!play_rig_stats(kind == BLOW_KILL_STANDBYS_WORKER ? &show->standby : &show->rig, &stats))
        return (blow_t){BLOW_NONE, 0};
    if (!show->was_struck)
        show->held = play_rig_holdings(&show->rig);
    return (blow_t){kind, stats.workers[random_below(&show->random, stats.worker_count)]};
}

static bool strike_worker(performance_t *show, pid_t worker, int signal)
{
    bool has_hit = play_rig_signal_worker(&show->rig, worker, signal);
    show->was_struck |= has_hit;
    *(signal == SIGKILL ? &show->tally->worker_kills : &show->tally->worker_stops) += has_hit;
    return true;
}

static bool replace_leader(performance_t *show)
{
    if (!show->staging->has_standby)
        show->rig.workers = 1 + random_below(&show->random, WORKERS_AFTER_CHANGE);
    return play_show_go_on(show);
}

/* By the client whose turn it is not. */
static bool order_handover(performance_t *show)
{
    play_seat_t *seat = play_show_sender(show, show->turn.tick + 1);
    show->is_handing_over = true;
    if (!play_show_call(show, seat, agro_handover(seat->client, NULL)))
        return false;
    const agro_message_t *message = play_show_await(show, seat, AGRO_MESSAGE_ANSWER);
    if (!message || message->answer->refused)
        return message && play_fault(&show->turn, "a handover is refused: %s", message->answer->detail);
    if (!show->is_handing_over)
        return true;
    show->is_handing_over = false;
    play_rig_end(&show->rig, 0);
    if (show->rig.status != 0)
        return play_fault(&show->turn, "a leader that handed over ends with wait status %d", show->rig.status);
    return play_show_go_on(show);
}

bool play_strike(performance_t *show, blow_t blow)
{
    play_tally_t *tally = show->tally;
    if (blow.kind == BLOW_NONE)
        return true;
    usleep(random_below(&show->random, show->staging->has_standby ? DELAY_WITH_STANDBY_MAX_US : DELAY_MAX_US));
    switch (blow.kind) {
    case BLOW_KILL_LEADER:
        tally->coordinator_kills++;
        play_rig_end(&show->rig, SIGKILL);
        return replace_leader(show);
    case BLOW_STOP_LEADER:
        tally->clean_stops++;
        return play_show_stop_cleanly(show) && replace_leader(show);
    case BLOW_ORDER_HANDOVER:
        tally->orders++;
        return order_handover(show);
    case BLOW_KILL_STANDBY:
        tally->standby_kills++;
        play_rig_end(&show->standby, SIGKILL);
        return play_show_start_standby(show);
    case BLOW_KILL_STANDBYS_WORKER:
        tally->standby_worker_kills += play_rig_signal_worker(&show->standby, blow.worker, SIGKILL);
        return true;
    default:
        return strike_worker(show, blow.worker, blow.kind == BLOW_KILL_WORKER ? SIGKILL : SIGSTOP);
    }
}
