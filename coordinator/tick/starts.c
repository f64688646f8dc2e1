#include "coordinator/tick/starts.h"

#include <string.h>

void starts_add(starts_t *starts, start_t start)
{
    if (start.id == 0)
        return;
    if (starts->count == STARTS_MAX)
        memmove(starts->at, starts->at + 1, --starts->count * sizeof start);
    starts->at[starts->count++] = start;
}

uint64_t starts_latest(const starts_t *starts)
{
    return starts->count ? starts->at[starts->count - 1].id : 0;
}

size_t starts_find(const starts_t *starts, uint64_t id)
{
    size_t place = 0;
    while (place < starts->count && starts->at[place].id != id)
        place++;
    return place;
}
