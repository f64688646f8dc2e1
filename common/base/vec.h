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

/* Drops the items beyond the first `kept`, and gives back their room. */
#define VEC_SHRINK(vec, kept)                                                                                          \
    ((kept) < (vec)->count ? (void)((vec)->count = (vec)->room = (kept),                                               \
                                    (vec)->at = must_realloc((vec)->at, (vec)->room, VEC_ITEM_BYTES(vec)))             \
                           : (void)0)

void *vec_grow(void *items, size_t *room, size_t wanted, size_t item_bytes);

/* Ends the process with a message that names the limit. */
__attribute__((noreturn)) void out_of_memory(size_t bytes);

/* Has out_of_memory exit with this status and no message, for a parent that will explain. Call it before any thread. */
void out_of_memory_exits_with(int status);

/* Words for the limit that an allocation of private memory fails by, such as "ulimit -v". */
const char *private_memory_limit_name(void);

/* calloc and realloc that never return NULL. */
void *must_calloc(size_t count, size_t item_bytes);
void *must_realloc(void *items, size_t count, size_t item_bytes);

#endif
