#include "common/shm/cuts.h"

static box_t box_empty(void)
{
    return (box_t){.min = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}}};
}

box_t box_widened(box_t box, uint64_t margin)
{
    for (unsigned axis = AXIS_X; axis <= AXIS_Y; axis++) {
        box.min.on[axis] -= MIN(margin, box.min.on[axis]);
        box.max.on[axis] += MIN(margin, UINT64_MAX - box.max.on[axis]);
    }
    return box;
}

unsigned cuts_zone(const cuts_t *cuts, place_t place)
{
    unsigned low = 0;
    for (unsigned high = cuts->zones; high - low > 1;) {
        unsigned middle = (low + high) / 2;
        if (place.on[cuts->cuts[middle].axis] <= cuts->cuts[middle].last)
            high = middle;
        else
            low = middle;
    }
    return low;
}

box_t cuts_box(const cuts_t *cuts, unsigned zone)
{
    if (zone >= cuts->zones)
        return box_empty();
    box_t box = {.max = {{UINT64_MAX, UINT64_MAX, UINT64_MAX}}};
    for (unsigned low = 0, high = cuts->zones; high - low > 1;) {
        unsigned middle = (low + high) / 2;
        cut_t cut = cuts->cuts[middle];
        if (zone < middle) {
            box.max.on[cut.axis] = MIN(box.max.on[cut.axis], cut.last);
            high = middle;
        } else if (cut.last == UINT64_MAX) {
            return box_empty();
        } else {
            box.min.on[cut.axis] = MAX(box.min.on[cut.axis], cut.last + 1);
            low = middle;
        }
    }
    return box;
}
