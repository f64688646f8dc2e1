/* Growable arrays in private memory. Running out of it ends the process with a message. */
#ifndef COMMON_BASE_VEC_H
#define COMMON_BASE_VEC_H

#include <stddef.h>
#include <stdlib.h>

/* A zeroed one is empty. */
#define VEC(type)                                                                                                      \
    struct {                                                                                                           \
        type *at;                                                                                                      \
        size_t count, room;                                                                                            \
    }

#define VEC_ITEM_BYTES(vec) sizeof(__typeof__(*(vec)->at))

#define VEC_RESERVE(vec, wanted)                                                                                       \
    ((wanted) > (vec)->room ? (void)((vec)->at = vec_grow((vec)->at, &(vec)->room, (wanted), VEC_ITEM_BYTES(vec)))     \
                            : (void)0)

/* The address of a new last item, not initialised. */
#define VEC_ADD(vec) (VEC_RESERVE(vec, (vec)->count + 1), &(vec)->at[(vec)->count++])

#define VEC_FREE(vec) (free((vec)->at), (vec)->at = NULL, (void)((vec)->count = (vec)->room = 0))

void *vec_grow(void *items, size_t *room, size_t wanted, size_t item_bytes);

/* calloc and realloc that never return NULL. */
void *must_calloc(size_t count, size_t item_bytes);
void *must_realloc(void *items, size_t count, size_t item_bytes);

#endif
