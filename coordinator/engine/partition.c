#include "coordinator/engine/partition.h"

#include <math.h>
#include <stdlib.h>

/* A split is good enough if it misses its share of the weight by less than this share of one zone's. */
#define GOOD_ENOUGH 0.04

/* The margin is this share of the spread of a zone's samples. */
#define MARGIN_SHARE (1.0 / 32)

typedef struct {
    sample_t *at;
    size_t count;
    unsigned low, high; /* their zones, from low to high - 1 */
} part_t;

typedef struct {
    cut_t cut;
    size_t low_count;
    double miss;
} split_t;

static int along(const void *first, const void *second, void *axis)
{
    unsigned on = *(const unsigned *)axis;
    RETURN_IF_DIFFERENT(((const sample_t *)first)->place.on[on], ((const sample_t *)second)->place.on[on]);
    return 0;
}

/* The mean distance from the mean. */
static double spread(part_t part, unsigned axis)
{
    double mean = 0;
    double sum = 0;
    for (size_t i = 0; i < part.count; i++)
        mean += (double)part.at[i].place.on[axis] / (double)part.count;
    for (size_t i = 0; i < part.count; i++)
        sum += fabs((double)part.at[i].place.on[axis] - mean) / (double)part.count;
    return sum;
}

/* Sorts the samples, and cuts halfway between two that differ. If none do, all go to the low side. */
static split_t split_along(part_t part, unsigned axis)
{
    double total = 0;
    bool varies = false;
    for (size_t i = 0; i < part.count; i++) {
        total += part.at[i].weight;
        varies |= part.at[i].place.on[axis] != part.at[0].place.on[axis];
    }
    split_t best = {{UINT64_MAX, axis}, part.count, INFINITY};
    if (!varies)
        return best;
    qsort_r(part.at, part.count, sizeof *part.at, along, &axis);
    unsigned low_zones = (part.low + part.high) / 2 - part.low;
    double per_zone = total / (part.high - part.low);
    double below = 0;
    for (size_t i = 1; i < part.count; i++) {
        uint64_t last = part.at[i - 1].place.on[axis];
        uint64_t next = part.at[i].place.on[axis];
        below += part.at[i - 1].weight;
        double miss = fabs(below - per_zone * low_zones) / per_zone / low_zones;
        if (last != next && miss < best.miss)
            best = (split_t){{last + (next - last - 1) / 2, axis}, i, miss};
    }
    return best;
}

/* Instances come first, since nothing crosses between them. */
static split_t best_split(part_t part, unsigned present_axis)
{
    double x_spread = spread(part, AXIS_X) * (present_axis == AXIS_X ? 2 : 1);
    double y_spread = spread(part, AXIS_Y) * (present_axis == AXIS_Y ? 2 : 1);
    const unsigned axes[] = {AXIS_INSTANCE, x_spread >= y_spread ? AXIS_X : AXIS_Y,
                             x_spread >= y_spread ? AXIS_Y : AXIS_X};
    split_t best = split_along(part, axes[0]);
    double good_enough = GOOD_ENOUGH * (present_axis == AXIS_INSTANCE ? 2 : 1);
    for (size_t i = 1; i < COUNT_OF(axes) && best.miss >= good_enough; i++) {
        split_t split = split_along(part, axes[i]);
        if (split.miss < best.miss)
            best = split;
        else if (split.miss < INFINITY)
            split_along(part, best.cut.axis); /* to sort them back */
    }
    return best;
}

void partition(cuts_t *cuts, sample_t *samples, size_t count)
{
    part_t waiting[WORKERS_MAX] = {{samples, count, 0, cuts->zones}};
    for (size_t depth = 1; depth;) {
        part_t part = waiting[--depth];
        if (part.high - part.low == 1) {
            cuts->margin[part.low] = (uint32_t)(fmin(spread(part, AXIS_X), spread(part, AXIS_Y)) * MARGIN_SHARE);
            continue;
        }
        unsigned middle = (part.low + part.high) / 2;
        split_t split = best_split(part, cuts->version ? cuts->cuts[middle].axis : AXIS_COUNT);
        cuts->cuts[middle] = split.cut;
        waiting[depth++] = (part_t){part.at, split.low_count, part.low, middle};
        waiting[depth++] = (part_t){part.at + split.low_count, part.count - split.low_count, middle, part.high};
    }
    cuts->version++;
}

double partition_heaviest(const cuts_t *cuts, const sample_t *samples, size_t count)
{
    double weights[WORKERS_MAX] = {0};
    double heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        double *weight = &weights[cuts_zone(cuts, samples[i].place)];
        *weight += samples[i].weight;
        heaviest = fmax(heaviest, *weight);
    }
    return heaviest;
}
