/* Writing a world to a stream, as its leader. These are the medium's calls of the same names. */
#ifndef COORDINATOR_STREAM_LEADING_H
#define COORDINATOR_STREAM_LEADING_H

#include "coordinator/stream/stream_state.h"

/* Sets up the medium's sink. */
void leading_prepare(stream_t *stream);

int leading_keep_map(medium_t *medium, const map_file_t *map, tick_t tick, bool trusts_copy);
bool leading_start_writing(medium_t *medium, const head_t *head, uint64_t world_id);
bool leading_write(medium_t *medium, envelope_t *entry);
bool leading_rotate(medium_t *medium, tick_t next_tick);
bool leading_finish(medium_t *medium);
bool leading_keep_lead(medium_t *medium);
handed_t leading_hand_over(medium_t *medium, const standby_t *successor);

#endif
