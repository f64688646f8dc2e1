#include "tests/play/standby.h"

#include "common/base/clock.h"

#include <unistd.h>

enum { WORKERS_MOST = 4, SHUFFLE_SEEDS = 1000000, POLL_US = 1000 };

const char *play_standby_start(play_rig_t *standby, const play_rig_t *leader, random_t *random)
{
    *standby = *leader;
    standby->is_standby = true;
    standby->workers = 1 + (leader->workers + random_below(random, WORKERS_MOST - 1)) % WORKERS_MOST;
    standby->shuffle_seed = 1 + random_below(random, SHUFFLE_SEEDS);
    return play_rig_start(standby) ? NULL : "the standby does not start";
}

/* One that takes the lead meanwhile has played all that there is. */
static const char *await(play_rig_t *standby, uint64_t next_tick)
{
    play_rig_t as_leader = *standby;
    as_leader.is_standby = false;
    for (int64_t end_ns = clock_now_ns() + RIG_WAIT_MS * MS_NS; clock_now_ns() < end_ns; usleep(POLL_US)) {
        play_stats_t stats = {0};
        if (!play_rig_stats(standby, &stats) && stats.pid != standby->pid)
            play_rig_stats(&as_leader, &stats);
        if (stats.pid == standby->pid && (stats.leads || stats.next_tick >= next_tick))
            return NULL;
        if (play_rig_has_ended(standby))
            return "the standby ended";
    }
    return "the standby does not catch up, or does not take the lead";
}

const char *play_standby_catch_up(play_rig_t *standby, uint64_t next_tick)
{
    return await(standby, next_tick);
}

const char *play_standby_promote(play_rig_t *standby, play_rig_t *leader, random_t *random)
{
    const char *trouble = await(standby, UINT64_MAX);
    if (trouble)
        return trouble;
    leader->pid = standby->pid;
    leader->workers = standby->workers;
    leader->left_a_segment |= standby->left_a_segment;
    return play_standby_start(standby, leader, random);
}
