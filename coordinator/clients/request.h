/* Decodes and checks one message from a client. It trusts no byte, and touches no socket and no state. */
#ifndef COORDINATOR_CLIENTS_REQUEST_H
#define COORDINATOR_CLIENTS_REQUEST_H

#include "coordinator/tick/tick.h"

enum { REQUEST_BYTES_MAX = 1 << 20, REQUEST_MEMORY_BYTES = 2 << 20 };

typedef struct {
    const Agro__Request *body; /* NULL if it could not be read */
    reason_t refused;          /* if not REASON_NONE, only its number or tag may be used */
    const char *detail;        /* static */
} request_t;

/* `head` is the first frame. `more_frames` follow it, and `more_bytes` is the size of the first of those.
 * The result lives in `memory`, REQUEST_MEMORY_BYTES from malloc, and nothing else is allocated. */
request_t request_decode(frame_t head, size_t more_frames, size_t more_bytes, uint8_t *memory);

/* For the frame that follows it. This is checked on arrival because a stored batch must go on applying as it did. */
void request_check_commands(request_t *request, frame_t commands);

#endif
