#include "common/shm/waste.h"

static bool can_shrink(const segment_t *segment, size_t end_bytes)
{
    return segment_rounded(end_bytes) < segment->bytes;
}

void waste_note(waste_t *waste, const segment_t *segment, size_t used_bytes, size_t end_bytes)
{
    size_t allowed = 2 * used_bytes + WASTE_SLACK_BYTES;
    bool is_wasteful = end_bytes > allowed || (segment->bytes > allowed && can_shrink(segment, end_bytes));
    if (!waste_is_due(waste))
        waste->ticks = is_wasteful ? waste->ticks + 1 : 0;
}

bool waste_give_back(segment_t *segment, size_t end_bytes)
{
    segment_shrink(segment, shrink_step(segment->bytes, end_bytes));
    return !can_shrink(segment, end_bytes);
}
