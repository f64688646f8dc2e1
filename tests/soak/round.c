#include "tests/soak/round.h"

#include "tests/soak/replay.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { STEPPED_TICK_MS = 50, REAL_TICK_MS = 10, BATCHES_MAX = 2, WORKERS_AFTER_RESIZE = 3, DELAY_MAX_US = 4000 };

static uint32_t below(soak_world_t *world, uint32_t bound)
{
    return random_below(&world->random, bound);
}

static bool write_world(soak_world_t *world)
{
    unsigned tick_ms = world->rig.is_real_time ? REAL_TICK_MS : STEPPED_TICK_MS;
    world->grunt_max_hp = camps_write_world(&world->camps, world->rig.world, tick_ms);
    return world->grunt_max_hp || soak_fault(world->findings, "cannot write %s", world->rig.world);
}

static bool start(soak_world_t *world)
{
    world->recoveries = 0;
    return play_rig_start(&world->rig) ||
           soak_fault(world->findings, "the cluster does not start: wait status %d", world->rig.status);
}

static bool end_with(soak_world_t *world, int signal)
{
    play_rig_end(&world->rig, signal);
    if (world->rig.status != (signal == SIGKILL ? SIGKILL : 0))
        return soak_fault(world->findings, "the cluster ends badly on signal %d: wait status %d", signal,
                          world->rig.status);
    return play_rig_is_deserted() || soak_fault(world->findings, "a worker outlives its coordinator");
}

static bool read_stats(soak_world_t *world, play_stats_t *stats)
{
    return play_rig_stats(&world->rig, stats) || soak_fault(world->findings, "the stats socket does not answer");
}

bool soak_begin(soak_world_t *world)
{
    world->ledger.findings = world->findings;
    world->camps.random.state = random_next(&world->random);
    world->clients = (soak_clients_t){.rig = &world->rig, .ledger = &world->ledger, .camps = &world->camps};
    return write_world(world) && start(world) && soak_clients_open(&world->clients);
}

/* ---- The games ---- */

static bool send_batches(soak_world_t *world, unsigned game, camps_work_t work, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!soak_send(&world->clients, game, work, below(world, 4) == 0))
            return false;
    return true;
}

/* A game that comes back sends before it polls, and no fewer batches than its stand-in may have. */
static bool send_all(soak_world_t *world, camps_work_t work)
{
    soak_game_t *games = world->clients.games;
    if (!games[GAME_RIVAL].client && !games[GAME_OTHER_RIVAL].client && !soak_open_game(&world->clients, GAME_RIVAL))
        return false;
    for (unsigned game = 0; game < GAME_COUNT; game++) {
        unsigned count = games[game].is_hung ? BATCHES_MAX : game == GAME_LONER ? 1 : below(world, BATCHES_MAX + 1);
        world->findings->comebacks += games[game].is_hung;
        games[game].is_hung = false;
        if (games[game].client && !send_batches(world, game, work, count))
            return false;
    }
    return true;
}

static bool take_over(soak_world_t *world, camps_work_t work, bool first_hangs)
{
    soak_game_t *games = world->clients.games;
    if (games[GAME_RIVAL].client && games[GAME_OTHER_RIVAL].client)
        return true;
    unsigned first = games[GAME_RIVAL].client ? GAME_RIVAL : GAME_OTHER_RIVAL;
    unsigned second = first == GAME_RIVAL ? GAME_OTHER_RIVAL : GAME_RIVAL;
    games[first].is_hung = first_hangs;
    world->findings->takeovers++;
    return soak_open_game(&world->clients, second) && send_batches(world, second, work, 1 + below(world, BATCHES_MAX));
}

/* ---- The cluster ---- */

/* At most one a round, so that its answer is the last. */
static bool give_order(soak_world_t *world, unsigned troubles)
{
    soak_clients_t *clients = &world->clients;
    if (troubles & TROUBLE_RELOAD)
        return write_world(world) && soak_note_request(clients, agro_reload(clients->auditor, NULL));
    if (troubles & TROUBLE_RESIZE)
        return soak_note_request(clients, agro_resize(clients->auditor, 1 + below(world, WORKERS_AFTER_RESIZE), NULL));
    return true;
}

static bool check_order(soak_world_t *world, unsigned troubles)
{
    if (troubles & TROUBLE_RELOAD) {
        world->findings->reloads++;
        return !world->clients.refused || soak_fault(world->findings, "a reload is refused for want of memory");
    }
    world->findings->resizes += troubles & TROUBLE_RESIZE && !world->clients.refused;
    return true;
}

static bool strike(soak_world_t *world, unsigned troubles, pid_t worker)
{
    /* Short delays are the likelier, since most ticks are short. */
    usleep(below(world, DELAY_MAX_US) >> below(world, 3));
    if (troubles & TROUBLE_WORKER_KILL)
        world->findings->worker_kills += play_rig_signal_worker(&world->rig, worker, SIGKILL);
    if (!(troubles & (TROUBLE_COORDINATOR_KILL | TROUBLE_STOP)))
        return true;
    usleep(below(world, DELAY_MAX_US));
    bool kills = troubles & TROUBLE_COORDINATOR_KILL;
    ++*(kills ? &world->findings->coordinator_kills : &world->findings->stops);
    return end_with(world, kills ? SIGKILL : SIGTERM) && start(world);
}

/* A kill from outside hardly ever lands there, so this takes a crash point. The loner's batch asks for the fatal tick
 * itself, and so is sure to be in it. */
static bool lose_reply(soak_world_t *world, camps_work_t work)
{
    soak_clients_t *clients = &world->clients;
    soak_findings_t *findings = world->findings;
    uint64_t known_repeats = findings->repeated - findings->unknown;
    char crash[2 * RIG_PATH_BYTES];
    snprintf(crash, sizeof crash, "before_replies:0:1:%s/passes-%u", world->rig.scratch, world->rounds);
    world->rig.crash = crash;
    clients->games[GAME_LONER].asks_for_tick = true;
    bool has_died = end_with(world, SIGKILL) && start(world) && send_all(world, work) && soak_settle(clients);
    world->rig.crash = NULL;
    findings->lost_replies++;
    if (!has_died || !end_with(world, SIGKILL) || !start(world) || !soak_settle(clients))
        return false;
    return findings->repeated - findings->unknown > known_repeats ||
           soak_fault(findings, "a batch whose reply was lost is not answered as a repeat");
}

/* ---- Checks ---- */

static bool audit(soak_world_t *world)
{
    ledger_t *ledger = &world->ledger;
    play_stats_t stats;
    if (!soak_dump_fixtures(&world->clients) || !ledger_audit(ledger, world->clients.witnesses) ||
        !read_stats(world, &stats))
        return false;
    for (size_t i = 0; i < ledger->closed.count; i++)
        camps_settle(&world->camps, ledger->closed.at[i].note, ledger->closed.at[i].tick != 0);
    world->findings->recoveries += stats.recoveries - world->recoveries;
    world->recoveries = stats.recoveries;
    uint64_t entities = world->camps.entities + SOAK_FIXTURES;
    if (!ledger_open_count(ledger) && stats.entities != entities)
        return soak_fault(world->findings, "the world has %" PRIu64 " entities, and the ledger %" PRIu64,
                          stats.entities, entities);
    if (world->clients.grunt_max_hp != world->grunt_max_hp)
        return soak_fault(world->findings, "a reload was accepted, but max_hp is %" PRIu64 " and not %" PRIu64,
                          world->clients.grunt_max_hp, world->grunt_max_hp);
    return true;
}

static bool replay(soak_world_t *world)
{
    soak_clients_t *clients = &world->clients;
    if (!soak_note_request(clients, agro_hash(clients->auditor, NULL)) || !soak_settle(clients))
        return false;
    if (clients->refused)
        return world->camps.entities || soak_fault(world->findings, "an empty world has no memory for its hash");
    return soak_check_replay(world->findings, world->rig.data, clients->answer_tick, clients->hash,
                             below(world, UINT32_MAX));
}

bool soak_round(soak_world_t *world, camps_work_t work, unsigned troubles)
{
    world->rounds++;
    if (troubles & TROUBLE_LOST_REPLY && !world->rig.is_real_time)
        return lose_reply(world, work) && audit(world);
    play_stats_t stats;
    if (!read_stats(world, &stats))
        return false;
    pid_t worker = stats.workers[below(world, stats.worker_count)];
    bool takes_over = troubles & TROUBLE_TAKEOVER, hangs = troubles & TROUBLE_HANG;
    if (!send_all(world, work) || (takes_over && !hangs && !take_over(world, work, false)) ||
        !give_order(world, troubles) || !soak_step(&world->clients) || !strike(world, troubles, worker) ||
        (takes_over && hangs && !take_over(world, work, true)) || !soak_settle(&world->clients))
        return false;
    return check_order(world, troubles) && audit(world) && (!(troubles & TROUBLE_COORDINATOR_KILL) || replay(world));
}

bool soak_end(soak_world_t *world)
{
    if (!replay(world) || !end_with(world, SIGTERM))
        return false;
    char line[sizeof world->findings->fault / 2];
    if (play_rig_logged_a_bug(&world->rig, line, sizeof line))
        return soak_fault(world->findings, "the log shows a bug: %s", line);
    return !world->rig.left_a_segment || soak_fault(world->findings, "shared memory outlives the cluster");
}
