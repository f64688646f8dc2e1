/* A standby beside a rig's cluster, with the same folders and log. Each call returns what went wrong, or NULL. */
#ifndef TESTS_PLAY_STANDBY_H
#define TESTS_PLAY_STANDBY_H

#include "common/base/random.h"
#include "tests/play/rig.h"

/* With another worker count than the leader's, and zones shuffled anew. Returns once it stands by. */
const char *play_standby_start(play_rig_t *standby, const play_rig_t *leader, random_t *random);

/* Waits until it has played the ticks before this one. */
const char *play_standby_catch_up(play_rig_t *standby, uint64_t next_tick);

/* Once the leader has ended: waits until the standby leads, makes it the rig's cluster, and starts another. */
const char *play_standby_promote(play_rig_t *standby, play_rig_t *leader, random_t *random);

#endif
