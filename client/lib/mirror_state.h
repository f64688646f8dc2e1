/* What a client keeps for its mirror. */
#ifndef CLIENT_LIB_MIRROR_STATE_H
#define CLIENT_LIB_MIRROR_STATE_H

#include "client/lib/mirror_table.h"

/* A zeroed one is off. */
typedef struct {
    bool is_on, follows_legs;
    lib_copies_t copies;
    struct {
        uint64_t *at;
        size_t count, room;
    } stale; /* ids that want a dump */
    struct {
        agro_change_t *at;
        size_t count, room;
    } changes;              /* of the last message */
    size_t questions;       /* of its own, not yet answered */
    size_t round_questions; /* those of them that make up a round, a dump of everything in its area */
    size_t round_unasked;   /* the area's instances that the round has yet to ask for */
    uint64_t round;         /* how many have begun */
    bool wants_everything;
    bool is_resting;     /* a dump was refused, so it asks for none until the next tick */
    uint64_t guess_ends; /* no guessed leg ends before this tick */
    uint64_t next_tick;  /* it shows the ticks before this one */
    int64_t heard_ns;    /* when it learnt that */
} lib_mirror_t;

#endif
