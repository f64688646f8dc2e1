#include "coordinator/engine/balance.h"

#include <math.h>

enum {
    SHUFFLE_TICKS = 3,
    WINDOW_TICKS = 20,
    BUSY_LEAST_NS = 100000, /* a tick: a zone that is less busy than this needs no help */
    FILLING_SHARE = 32,     /* a tick that spawns more than this share of the world */
    HANDOFF_NS = 2000,      /* about what one costs */
    PAYBACK_WINDOWS = 30,   /* new cuts must save what they cost within this many */
};

/* The busiest zone over the mean: one window above the first, or two in a row above the second, move the cuts. */
#define VERY_UNEVEN 1.15
#define UNEVEN 1.04

static control_block_t *control_of(const balance_t *balance)
{
    return balance->population->memory->control;
}

/* A birth has a slot but no view, so each entity is counted once. */
static void sample_population(balance_t *balance, size_t wanted)
{
    const population_t *population = balance->population;
    size_t total = population->slots_before + population->births.count;
    balance->samples.count = 0;
    VEC_RESERVE(&balance->samples, 1);
    for (size_t i = 0; i < MIN(total, wanted); i++) {
        size_t at = total <= wanted ? i : random_below(&balance->random, (uint32_t)total);
        const view_t *view = &memory_views(population->memory)[MIN(at, population->slots_before - 1)];
        if (at >= population->slots_before)
            *VEC_ADD(&balance->samples) = (sample_t){population->births.at[at - population->slots_before].place, 1};
        else if (view->flags & IS_PRESENT)
            *VEC_ADD(&balance->samples) = (sample_t){place_of(view->position, view->instance), 1};
    }
}

static void start_window(balance_t *balance)
{
    balance->ticks = 0;
    for (unsigned zone = 0; zone < control_of(balance)->workers; zone++)
        balance->busy_ns[zone] = control_of(balance)->zones[zone].sample_count = 0;
}

void balance_recut(balance_t *balance, unsigned zones)
{
    cuts_t *cuts = &control_of(balance)->cuts;
    cuts->zones = zones;
    sample_population(balance, (size_t)zones * 2 * LOAD_SAMPLES);
    partition(cuts, balance->samples.at, balance->samples.count);
    balance->population_at_cut = balance->population->count;
    start_window(balance);
}

/* Each cut goes through some entity, so that fights are split. */
static void shuffle(balance_t *balance)
{
    cuts_t *cuts = &control_of(balance)->cuts;
    sample_population(balance, LOAD_SAMPLES);
    for (unsigned zone = 0; zone < cuts->zones && balance->samples.count; zone++) {
        place_t place = balance->samples.at[random_below(&balance->random, (uint32_t)balance->samples.count)].place;
        uint32_t draw = random_below(&balance->random, place.on[AXIS_INSTANCE] ? 6 : 4);
        uint64_t value = place.on[draw / 2];
        cuts->cuts[zone] = (cut_t){value - (value && draw % 2), draw / 2};
        cuts->margin[zone] = 0;
    }
    cuts->version++;
    balance->ticks = 0;
}

void balance_before_tick(balance_t *balance)
{
    unsigned zones = control_of(balance)->workers;
    balance->filling = balance->population->births.count * FILLING_SHARE > balance->population->count;
    if (zones > 1 && balance->population->count > balance->population_at_cut * UINT64_C(2))
        balance_recut(balance, zones);
    else if (zones > 1 && balance->shuffle && balance->ticks + 1 >= SHUFFLE_TICKS)
        shuffle(balance);
}

static void sample_load(balance_t *balance)
{
    const control_block_t *control = control_of(balance);
    balance->samples.count = 0;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        uint64_t count = MIN(control->zones[zone].sample_count, LOAD_SAMPLES);
        for (uint64_t i = 0; i < count; i++)
            *VEC_ADD(&balance->samples) =
                (sample_t){control->zones[zone].samples[i], (double)balance->busy_ns[zone] / (double)count};
    }
}

static double cost_of_moving_ns(balance_t *balance, const cuts_t *cuts)
{
    size_t moving = 0;
    sample_population(balance, (size_t)2 * LOAD_SAMPLES);
    for (size_t i = 0; i < balance->samples.count; i++) {
        place_t place = balance->samples.at[i].place;
        moving += cuts_zone(cuts, place) != cuts_zone(&control_of(balance)->cuts, place);
    }
    return (double)moving / (double)MAX(balance->samples.count, 1) * balance->population->count * HANDOFF_NS;
}

static void even_out(balance_t *balance)
{
    control_block_t *control = control_of(balance);
    double busiest_ns = 0;
    double mean_ns = 0;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        busiest_ns = fmax(busiest_ns, (double)balance->busy_ns[zone]);
        mean_ns += (double)balance->busy_ns[zone] / control->workers;
    }
    bool uneven = busiest_ns > mean_ns * UNEVEN && busiest_ns > (double)BUSY_LEAST_NS * WINDOW_TICKS;
    double excess_before_ns = balance->excess_ns;
    balance->excess_ns = uneven ? busiest_ns - mean_ns : 0;
    if (!uneven || (excess_before_ns <= 0 && busiest_ns < mean_ns * VERY_UNEVEN))
        return;
    sample_load(balance);
    if (!balance->samples.count)
        return;
    cuts_t cuts = control->cuts;
    partition(&cuts, balance->samples.at, balance->samples.count);
    double saved_ns = busiest_ns - partition_heaviest(&cuts, balance->samples.at, balance->samples.count);
    /* A crowd on one spot cannot be cut, and trying would only hand the same entities to and fro. */
    bool helps = saved_ns > fmin((busiest_ns - mean_ns) / 2, busiest_ns - busiest_ns / VERY_UNEVEN);
    double lasting_ns = fmin(saved_ns, excess_before_ns);
    if (helps && saved_ns + lasting_ns * PAYBACK_WINDOWS > cost_of_moving_ns(balance, &cuts)) {
        control->cuts = cuts;
        balance->excess_ns = 0;
    }
}

void balance_after_tick(balance_t *balance)
{
    const control_block_t *control = control_of(balance);
    bool settling = balance->filling; /* either way, this load will pass */
    balance->ticks++;
    if (balance->shuffle || control->workers == 1)
        return;
    for (unsigned zone = 0; zone < control->workers; zone++) {
        balance->busy_ns[zone] += control->zones[zone].report.busy_ns;
        settling |= control->zones[zone].report.settling;
    }
    if (!settling && balance->ticks == WINDOW_TICKS)
        even_out(balance);
    if (settling || balance->ticks >= WINDOW_TICKS)
        start_window(balance);
}
