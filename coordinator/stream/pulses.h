/* The clusters of one stream tell each other, outside it, that they live and how far they have got. That says when to
 * read and when to try for the lead, and never who has it. A thread of its own listens, and sends four pulses a second.
 */
#ifndef COORDINATOR_STREAM_PULSES_H
#define COORDINATOR_STREAM_PULSES_H

#include "coordinator/stream/link.h"

typedef struct pulses pulses_t;

typedef enum {
    ROLE_GONE = AGRO__STORE__PULSE__ROLE__GONE,
    ROLE_LEADER = AGRO__STORE__PULSE__ROLE__LEADER,
    ROLE_STANDBY = AGRO__STORE__PULSE__ROLE__STANDBY,
} role_t;

/* `sequence` is that of the last message that this cluster has written. Logs why if it returns NULL. */
pulses_t *pulses_open(link_t *link, const standby_t *self, role_t role, const _Atomic uint64_t *sequence);
void pulses_close(pulses_t *pulses); /* takes NULL */

/* Both send a pulse at once, unless this is a standby that has yet to catch up. */
void pulses_set_role(pulses_t *pulses, role_t role);
void pulses_report(pulses_t *pulses, tick_t next_tick);

typedef struct {
    uint64_t sequence;  /* the latest that a pulse has named since the last call; or 0 */
    uint64_t leader_id; /* of the last other leader heard, or 0 */
    char leader_name[sizeof(standby_t){0}.name];
} heard_t;

/* Its descriptor is readable from when a pulse names a sequence until this is called. */
heard_t pulses_hear(pulses_t *pulses);
int pulses_fd(const pulses_t *pulses);

/* For how long no leader has been heard, while this cluster heard itself. So it does not grow while this one is cut off
 * or frozen. */
int64_t pulses_silence_ns(pulses_t *pulses);

/* For another sign that a leader lives. */
void pulses_end_silence(pulses_t *pulses);

tick_t pulses_leader_tick(pulses_t *pulses);
size_t pulses_list_standbys(pulses_t *pulses, standby_t standbys[STANDBYS_LISTED_MAX]);

#endif
