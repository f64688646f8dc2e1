/* The areas that clients watch, as the workers get them with a tick's input, and where in a frame of events those of
 * each area lie. */
#ifndef COMMON_SHM_AREAS_H
#define COMMON_SHM_AREAS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t serial;         /* no other area has had it; never 0 */
    uint32_t instance_count; /* 0 for all */
    uint32_t has_rectangle;
    int32_t min_x, min_y, max_x, max_y;
} area_spec_t;

/* After the areas come their instances, area by area. */
typedef struct {
    uint64_t version; /* changes with the rest; never 0 */
    uint64_t count;
    area_spec_t at[]; /* by rising serial */
} area_list_t;

/* Packed Events laid end to end are one message, so a frame can go whole to one client, and in pieces to others.
 * A frame's pieces are listed by rising area, and then offset. */
typedef struct {
    uint64_t area; /* its serial */
    uint32_t offset, bytes;
    uint64_t kinds; /* of its events */
} piece_t;

static inline const uint64_t *area_list_instances(const area_list_t *list)
{
    return (const uint64_t *)(list->at + list->count);
}

#endif
