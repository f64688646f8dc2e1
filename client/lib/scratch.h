/* Memory for one decoded reply: taken piece by piece up to a limit, and given back all at once. */
#ifndef CLIENT_LIB_SCRATCH_H
#define CLIENT_LIB_SCRATCH_H

#include <protobuf-c/protobuf-c.h>

/* A zeroed one is empty. */
typedef struct {
    struct scratch_chunk *chunks; /* the newest and largest first */
    size_t allowance;             /* bytes that may still be taken */
} lib_scratch_t;

/* NULL if the bytes are no such message, or memory ran out. Raises the allowance in proportion to `bytes`. */
void *lib_scratch_unpack(lib_scratch_t *scratch, const ProtobufCMessageDescriptor *type, const void *packed,
                         size_t bytes);

/* Not zeroed. NULL if memory or the allowance ran out. */
void *lib_scratch_take(lib_scratch_t *scratch, size_t bytes);

void lib_scratch_reset(lib_scratch_t *scratch);
void lib_scratch_free(lib_scratch_t *scratch);

#endif
