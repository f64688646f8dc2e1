/* Reading a world from a stream: its newest snapshot, the journal after that, and when that ends, the try for the lead.
 */
#ifndef COORDINATOR_STREAM_FOLLOWING_H
#define COORDINATOR_STREAM_FOLLOWING_H

#include "coordinator/stream/stream_state.h"

/* Loads the start. Logs why it fails. */
bool following_begin(stream_t *stream);
void following_end(stream_t *stream);

/* The medium's `read`. */
found_t following_read(medium_t *medium, chunk_t *entry);

#endif
