/* The mirror: which dumps it needs, and what it makes of events and answers. These do nothing without config.mirror. */
#ifndef CLIENT_LIB_MIRROR_H
#define CLIENT_LIB_MIRROR_H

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
    bool is_resting;    /* a dump was refused, so it asks for none until the next tick */
    uint64_t next_tick; /* it shows the ticks before this one */
    int64_t heard_ns;   /* when it learnt that */
} lib_mirror_t;

/* Returns the kinds of event that it needs. */
uint64_t lib_mirror_open(lib_mirror_t *mirror, const agro_config_t *config);
void lib_mirror_free(lib_mirror_t *mirror);

/* These two return false if memory ran out. The second leaves its changes in the mirror. */
bool lib_mirror_hear(agro_client_t *client, uint64_t tick, const agro_event_t *events, size_t count);
bool lib_mirror_load(agro_client_t *client, const agro_answer_t *answer, bool of_round);

/* Events were missed, or the area or the world is another. */
void lib_mirror_lose_track(lib_mirror_t *mirror, bool is_new_world);

/* Asks for the dumps that it needs, as far as there is room. */
void lib_mirror_ask(agro_client_t *client);

#endif
