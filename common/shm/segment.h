/* A growable piece of POSIX shared memory without a name. One process sizes it; others follow. */
#ifndef COMMON_SHM_SEGMENT_H
#define COMMON_SHM_SEGMENT_H

#include "common/base/vec.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* What all processes know about a segment. It lives in shared memory itself. */
typedef struct {
    _Atomic uint64_t bytes; /* committed, so that touching them cannot fail */
    int fd;                 /* the same number in every process that has it */
    /* Read at random, and so worth huge pages. A buffer is not: it grows in just those ticks that are long already,
     * and a fresh huge page can take many times as long to get as its small ones. */
    bool is_table;
    bool is_on_disk; /* in a nameless file, for want of shared memory */
} segment_info_t;

typedef struct {
    void *at;
    size_t bytes;
} mapping_t;

typedef struct {
    uint8_t *at;
    size_t bytes, mapped;
    segment_info_t *info;
    bool writable;
    VEC(mapping_t) retired; /* earlier mappings, so that pointers outlast growth */
} segment_t;

/* Returns a descriptor to new, empty shared memory, or -1 with errno set. */
int segment_create(void);

/* Nothing is mapped before the first segment_grow or segment_follow. */
void segment_attach(segment_t *segment, segment_info_t *info, bool writable);
void segment_detach(segment_t *segment);

/* The size that segment_grow would commit to hold `bytes`. */
size_t segment_rounded(size_t bytes);

/* These two return false, with errno set and nothing lost, if there is no memory. New bytes are zero. */
bool segment_grow(segment_t *segment, size_t bytes);
bool segment_follow(segment_t *segment);

/* Gives back what lies beyond `bytes`, which nobody may be using. */
void segment_shrink(segment_t *segment, size_t bytes);

/* The size to shrink to in this tick, on the way from `room` to `wanted`: the kernel takes time to free pages. */
size_t shrink_step(size_t room, size_t wanted);

/* Copies a segment into the empty file `fd`, which takes over its descriptor's number, and closes `fd` either way.
 * `own` is this process's mapping, or NULL, and keeps its address. No other process may have the segment. If it fails,
 * it sets errno, and the segment is where it was. */
bool segment_move(segment_info_t *info, segment_t *own, int fd, bool is_on_disk);

/* Ends the life of pointers taken before the last growth. */
void segment_drop_retired(segment_t *segment);

/* Random access to a large table is bound by TLB misses. This turns the whole huge pages within any memory into such,
 * but for those within its first `done_bytes`; a kernel that cannot do so only leaves them slower. */
void prefer_huge_pages(void *memory, size_t done_bytes, size_t bytes);

/* The greatest recent use of a buffer that is refilled every tick, so that one huge tick does not keep its memory. */
typedef struct {
    size_t most;
    unsigned ticks;
} peak_t;

/* Notes one tick's use, in bytes. Returns `room`, or less when it is time to shrink to that. */
size_t peak_note(peak_t *peak, size_t used, size_t room);

#endif
