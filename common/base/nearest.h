/* Finds the name that a misspelt word most likely meant. */
#ifndef COMMON_BASE_NEAREST_H
#define COMMON_BASE_NEAREST_H

#include <stddef.h>

/* Start with `nearest_t nearest = {.word = word}`, offer every known name, and read `name`. Letter case is ignored, and
 * the first of equally near names wins. */
typedef struct {
    const char *word;
    const char *name; /* one that was offered, not a copy; NULL while none is near enough to suggest */
    size_t distance;
} nearest_t;

void nearest_offer(nearest_t *nearest, const char *name);

#endif
