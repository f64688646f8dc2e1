#include "coordinator/cluster_loop.h"

#include "common/base/clock.h"
#include "coordinator/cluster_sockets.h"

/* How often to look whether the disk has caught up with a snapshot, or the standby with this cluster. */
#define DISK_RETRY_NS (20 * MS_NS)
#define STANDBY_RETRY_NS (2 * MS_NS)

/* While ticks leave no spare time, a snapshot still gets a slice after one in this many, so that it always ends. */
enum { TICKS_PER_FORCED_SLICE = 8 };

/* A client sends an order again until it is answered, so one for an earlier leader may reach this one. */
static void order_handover(cluster_t *cluster, uint64_t start_id, question_queue_t *questions)
{
    if (start_id && start_id != clients_start_id(cluster->clients))
        question_queue_answer_order(questions, REASON_NONE, "the lead has passed on already");
    else
        handover_ask(&cluster->handover, questions);
}

/* One at a time, so that a line of them cannot hold up the ticks. */
static bool obey_order(cluster_t *cluster)
{
    if (cluster->admin.reload && reload_is_ready(cluster->admin.reload)) {
        cluster->poller.clients_due_ns = 0;
        return admin_finish_reload(&cluster->admin);
    }
    if (cluster->poller.reload_wanted && !cluster->admin.reload) {
        cluster->poller.reload_wanted = false;
        if (!admin_reload(&cluster->admin, RELOAD_PLAIN))
            return false;
    }
    question_queue_t *questions = clients_questions(cluster->clients);
    bool is_busy = cluster->admin.reload || cluster->handover.is_wanted;
    const Agro__Admin *order = is_busy ? NULL : question_queue_take_order(questions);
    if (!order)
        return true;
    cluster->poller.clients_due_ns = 0;
    if (order->order_case != AGRO__ADMIN__ORDER_HANDOVER)
        return admin_obey(&cluster->admin, order, questions);
    order_handover(cluster, order->handover, questions);
    return true;
}

/* Returns the kinds of question that get no slice now. */
static unsigned ask_questions(cluster_t *cluster)
{
    bool gives_way =
        !ticker_has_spare_time(&cluster->ticker) && engine_next_tick(cluster->world.engine) % TICKS_PER_FORCED_SLICE;
    return snapshots_paused(&cluster->snapshots) | (unsigned)gives_way << ASK_SNAPSHOT |
           question_queue_ask(clients_questions(cluster->clients), cluster->world.engine, clock_now_ns());
}

/* A replay checks the snapshots that a live world takes. A new one would hold up a handover. */
static bool tend_snapshots(cluster_t *cluster)
{
    if (cluster->options->replay)
        return stored_ticks_check_state(&cluster->replay);
    return (cluster->handover.is_wanted && !cluster->snapshots.is_sweeping) ? !cluster->snapshots.has_failed
                                                                            : snapshots_ask_if_due(&cluster->snapshots);
}

/* Orders, snapshots, answers, and a worker's death. */
static bool do_chores(cluster_t *cluster)
{
    if (!obey_order(cluster) || !tend_snapshots(cluster))
        return false;
    bool answering = question_queue_count(clients_questions(cluster->clients)) > 0;
    if (!engine_work(cluster->world.engine, ask_questions(cluster)))
        return false;
    if (answering)
        poller_serve_clients(&cluster->poller);
    cluster_tend_sockets(cluster);
    return true;
}

/* Steps wait for a handover, since a standby might never catch up with them. */
static bool tick_is_due(cluster_t *cluster)
{
    return !(cluster->options->stepped && cluster->handover.is_wanted) && ticker_is_due(&cluster->ticker);
}

/* When the loop must next turn, unless a socket wakes it first. */
static int64_t next_turn_ns(cluster_t *cluster)
{
    if (tick_is_due(cluster))
        return 0;
    if (!ticker_has_spare_time(&cluster->ticker))
        return cluster->ticker.due_ns;
    if ((cluster->poller.stop_wanted && !cluster->handover.is_wanted) ||
        (cluster->poller.reload_wanted && !cluster->admin.reload) ||
        engine_has_work(cluster->world.engine, ask_questions(cluster)) ||
        question_queue_has_news(clients_questions(cluster->clients)))
        return 0;
    int64_t turn_ns = snapshots_paused(&cluster->snapshots) ? clock_now_ns() + DISK_RETRY_NS : cluster->sample_due_ns;
    if (cluster->handover.is_wanted)
        turn_ns = clock_now_ns() + STANDBY_RETRY_NS;
    return cluster->options->stepped ? turn_ns : MIN(turn_ns, cluster->ticker.due_ns);
}

/* World time stands still while the store waits, as it does while a cluster is down. Catching up would let monsters
 * strike for all that time at players who could not act. */
static bool keep_lead(cluster_t *cluster)
{
    medium_t *medium = store_medium(cluster->store);
    bool leads = !medium || !medium->calls->keep_lead || medium->calls->keep_lead(medium);
    cluster->ticker.due_ns += cluster->waits.stalled_ns;
    cluster->waits.stalled_ns = 0;
    return leads;
}

static handed_t hand_over(cluster_t *cluster)
{
    int64_t began_ns = clock_now_ns();
    handed_t handed = handover_carry_out(&cluster->handover);
    cluster->waits.stalled_ns = clock_now_ns() - began_ns;
    return handed;
}

/* LEAD_KEPT if it goes on. */
static handed_t turn(cluster_t *cluster)
{
    if (!keep_lead(cluster))
        return LEAD_FAULT;
    bool ticking = tick_is_due(cluster);
    bool is_last = false;
    if (cluster->handover.is_wanted && (ticking || cluster->options->stepped)) {
        is_last = handover_is_ready(&cluster->handover);
        cluster->poller.clients_due_ns = 0;
    }
    if (ticking) {
        if (!ticker_run_tick(&cluster->ticker))
            return LEAD_FAULT;
        cluster->poller.clients_due_ns = 0;
    }
    if (is_last)
        return hand_over(cluster);
    if ((ticking || ticker_has_spare_time(&cluster->ticker)) && !do_chores(cluster))
        return LEAD_FAULT;
    /* Just before a tick, a worker's death is left for the tick to find. */
    int deaths_fd = ticker_has_spare_time(&cluster->ticker) ? engine_fd(cluster->world.engine) : -1;
    poller_wait(&cluster->poller, deaths_fd, next_turn_ns(cluster));
    return LEAD_KEPT;
}

handed_t cluster_loop(cluster_t *cluster)
{
    handed_t handed = LEAD_KEPT;
    while (handed == LEAD_KEPT && !cluster->poller.stop_wanted)
        handed = turn(cluster);
    if (handed == LEAD_KEPT && !cluster->handover.is_wanted)
        handover_ask(&cluster->handover, NULL);
    while (handed == LEAD_KEPT && cluster->handover.is_wanted)
        handed = turn(cluster);
    return handed;
}
