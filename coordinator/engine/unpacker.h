/* Turns a batch's frame into columns, however its encoder laid them out, and checks their shape. That takes the frame's
 * size in memory, and at most 1 MiB more. */
#ifndef COORDINATOR_ENGINE_UNPACKER_H
#define COORDINATOR_ENGINE_UNPACKER_H

#include "common/base/vec.h"
#include "common/shm/segment.h"
#include "coordinator/tick/tick.h"

/* A zeroed one is ready. */
typedef struct {
    Agro__Commands commands; /* of the latest frame. A name ends at its first zero byte, as stored batches need. */
    VEC(uint8_t) memory;     /* its count is the most that a frame has used since the last trim */
    peak_t peak;
    copier_t *copier; /* may be NULL */
} unpacker_t;

/* Fills `commands` and returns NULL, or returns what is wrong with the frame. */
const char *unpacker_read(unpacker_t *unpacker, frame_t frame, uint32_t count);

/* The same, but the columns with a row for each command go to `*main_at`, which is moved past them. It must be aligned,
 * and have room for unpacker_main_bytes. */
const char *unpacker_read_into(unpacker_t *unpacker, frame_t frame, uint32_t count, uint8_t **main_at);
size_t unpacker_main_bytes(frame_t frame, uint32_t count);

/* Once a tick: gives back memory that recent ticks have not needed. */
void unpacker_trim(unpacker_t *unpacker);
void unpacker_free(unpacker_t *unpacker);

#endif
