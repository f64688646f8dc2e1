#include "tests/soak/life.h"

#include "common/base/units.h"
#include "tests/soak/round.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { ROUNDS_MAX = 400, REFUSED_ROUNDS_WHEN_FULL = 3, LEAST_BYTES = 4 << 20, MORE_BYTES_MAX = 2 << 20 };

/* A full world meets each of these, so that no seed is spared one. In other rounds they come now and then. */
static const unsigned ordeals[] = {
    TROUBLE_RELOAD,
    TROUBLE_RESIZE,
    TROUBLE_TAKEOVER,
    TROUBLE_STOP,
    TROUBLE_LOST_REPLY,
    TROUBLE_COORDINATOR_KILL | TROUBLE_RELOAD,
    TROUBLE_COORDINATOR_KILL | TROUBLE_TAKEOVER,
    TROUBLE_COORDINATOR_KILL | TROUBLE_TAKEOVER | TROUBLE_HANG,
    TROUBLE_RESIZE,
};

enum { ROUNDS_PER_ORDEAL = 10 };

typedef struct {
    soak_world_t world;
    unsigned spared, quiet_rounds;
    unsigned troubles; /* of the last round */
} life_t;

static bool run_round(life_t *life, camps_work_t work, unsigned troubles)
{
    if (random_below(&life->world.random, 10))
        troubles |= TROUBLE_WORKER_KILL;
    life->troubles = troubles & ~life->spared;
    if (!soak_round(&life->world, work, life->troubles))
        return false;
    life->troubles = TROUBLE_WORKER_KILL & ~life->spared;
    for (unsigned i = 0; i < life->quiet_rounds; i++)
        if (!soak_round(&life->world, WORK_STAY, life->troubles))
            return false;
    return true;
}

static bool run_random_round(life_t *life, camps_work_t work)
{
    uint32_t pick = random_below(&life->world.random, ROUNDS_PER_ORDEAL * COUNT_OF(ordeals));
    return run_round(life, work, pick < COUNT_OF(ordeals) ? ordeals[pick] : 0);
}

static bool fill(life_t *life, camps_work_t work)
{
    soak_world_t *world = &life->world;
    for (unsigned rounds = 0, refused_rounds = 0; refused_rounds < REFUSED_ROUNDS_WHEN_FULL; rounds++) {
        uint64_t refusals = world->findings->no_memory;
        if (rounds == ROUNDS_MAX)
            return soak_fault(world->findings, "the world never fills: %" PRIu64 " entities", world->camps.entities);
        if (!run_random_round(life, work))
            return false;
        refused_rounds += world->findings->no_memory > refusals;
    }
    world->findings->fillings++;
    return true;
}

static bool endure(life_t *life, camps_work_t work)
{
    for (size_t i = 0; i < COUNT_OF(ordeals); i++)
        if (!run_round(life, work, ordeals[i]))
            return false;
    return true;
}

static bool empty(life_t *life)
{
    soak_world_t *world = &life->world;
    for (unsigned rounds = 0; world->camps.entities || ledger_open_count(&world->ledger); rounds++) {
        if (rounds == ROUNDS_MAX)
            return soak_fault(world->findings, "the world cannot be emptied: %" PRIu64 " entities stay",
                              world->camps.entities);
        if (!run_random_round(life, WORK_LEAVE))
            return false;
    }
    world->findings->emptyings++;
    return true;
}

/* A restart or a resize builds the zones anew, and would hide memory that the fights never gave back. */
static bool refill(life_t *life, uint64_t first_room)
{
    soak_world_t *world = &life->world;
    unsigned spared = life->spared;
    life->spared |= TROUBLE_COORDINATOR_KILL | TROUBLE_STOP | TROUBLE_LOST_REPLY | TROUBLE_RESIZE;
    if (!empty(life) || !fill(life, WORK_HERDS))
        return false;
    life->spared = spared;
    return world->camps.entities >= first_room / 2 ||
           soak_fault(world->findings, "memory does not come back: %" PRIu64 " entities fitted, and now %" PRIu64,
                      first_room, world->camps.entities);
}

static bool live(life_t *life)
{
    if (!soak_begin(&life->world) || !fill(life, WORK_HERDS))
        return false;
    uint64_t first_room = life->world.camps.entities;
    return endure(life, WORK_HERDS) && empty(life) && fill(life, WORK_FIGHTS) && endure(life, WORK_FIGHTS) &&
           refill(life, first_room) && empty(life) && soak_end(&life->world);
}

static play_rig_t rig_for(random_t *random)
{
    play_rig_t rig = {.keeps_data = true};
    rig.workers = 1 + random_below(random, 3);
    rig.shuffle_seed = random_below(random, 3) ? 0 : 1 + random_below(random, 1000);
    rig.is_real_time = random_below(random, 4) == 0;
    rig.snapshot_seconds = rig.is_real_time ? 1 : 1 + random_below(random, 3);
    rig.shared_bytes_max = LEAST_BYTES + random_below(random, MORE_BYTES_MAX);
    return rig;
}

static void report(const life_t *life, uint64_t seed)
{
    const play_rig_t *rig = &life->world.rig;
    play_rig_show_log(rig);
    fprintf(stderr,
            "FAILED: %s\n  Seed %" PRIu64 ", round %u, troubles 0x%x (soak_trouble_t): %s, %u workers at each start, "
            "shuffle seed %" PRIu64 ", AGRO_SHM_LIMIT=%" PRIu64 "\n  The world file, data and log stay in %s\n",
            life->world.findings->fault, seed, life->world.rounds, life->troubles,
            rig->is_real_time ? "real time" : "stepped", rig->workers, rig->shuffle_seed, rig->shared_bytes_max,
            rig->scratch);
}

bool soak_live(soak_findings_t *findings, uint64_t seed, unsigned spared, unsigned quiet_rounds)
{
    life_t life = {.world = {.findings = findings, .random = {seed}}, .spared = spared, .quiet_rounds = quiet_rounds};
    soak_world_t *world = &life.world;
    world->rig = rig_for(&world->random);
    if (!play_rig_open(&world->rig)) {
        perror("cannot make a scratch folder");
        return false;
    }
    bool has_passed = live(&life);
    findings->worlds += has_passed;
    play_rig_end(&world->rig, SIGKILL);
    if (has_passed)
        play_rig_close(&world->rig);
    else
        report(&life, seed);
    soak_clients_close(&world->clients);
    ledger_free(&world->ledger);
    VEC_FREE(&world->camps.all);
    return has_passed;
}
