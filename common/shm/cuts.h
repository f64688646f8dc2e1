/* The zone map: a k-d tree over x, y and instance whose leaves are the zones. */
#ifndef COMMON_SHM_CUTS_H
#define COMMON_SHM_CUTS_H

#include "common/base/units.h"
#include "common/model/vocabulary.h"

#include <stdbool.h>

enum { AXIS_X, AXIS_Y, AXIS_INSTANCE, AXIS_COUNT };

/* Coordinates are shifted so that all three axes are unsigned. */
typedef struct {
    uint64_t on[AXIS_COUNT];
} place_t;

/* Both ends are included. */
typedef struct {
    place_t min, max;
} box_t;

typedef struct {
    uint64_t last; /* the greatest value on the low side */
    uint32_t axis;
} cut_t;

/* The zones from `low` to `high - 1` are parted by cuts[middle], where middle = (low + high) / 2. */
typedef struct {
    uint32_t zones;
    uint32_t version;             /* changes with the cuts */
    uint32_t margin[WORKERS_MAX]; /* how far past its zone's edge an entity may stray before it is handed off */
    cut_t cuts[WORKERS_MAX];
} cuts_t;

static inline place_t place_of(point_t position, uint64_t instance)
{
    return (place_t){
        {(uint64_t)((int64_t)position.x + POSITION_MAX), (uint64_t)((int64_t)position.y + POSITION_MAX), instance}};
}

static inline int32_t place_coordinate(uint64_t on_axis)
{
    return (int32_t)((int64_t)MIN(on_axis, 2 * (uint64_t)POSITION_MAX) - POSITION_MAX);
}

static inline bool box_holds_on(const box_t *box, place_t place, unsigned axis)
{
    return place.on[axis] >= box->min.on[axis] && place.on[axis] <= box->max.on[axis];
}

static inline bool box_holds(const box_t *box, place_t place)
{
    return box_holds_on(box, place, AXIS_X) && box_holds_on(box, place, AXIS_Y) &&
           box_holds_on(box, place, AXIS_INSTANCE);
}

/* Wider by `margin` in x and y. */
box_t box_widened(box_t box, uint64_t margin);

unsigned cuts_zone(const cuts_t *cuts, place_t place);

/* Empty for a zone that the cuts leave out. */
box_t cuts_box(const cuts_t *cuts, unsigned zone);

#endif
