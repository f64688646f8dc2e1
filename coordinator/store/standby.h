/* What one cluster knows of another that has the same world. */
#ifndef COORDINATOR_STORE_STANDBY_H
#define COORDINATOR_STORE_STANDBY_H

#include "common/base/units.h"

/* More may follow a stream, and take over, but a leader does not know of them. */
enum { STANDBYS_LISTED_MAX = 64 };

typedef struct {
    uint64_t id;      /* random, and never 0 */
    char name[80];    /* HOST:PID */
    char version[24]; /* of agro */
    tick_t next_tick; /* the first that it has not played */
} standby_t;

/* This process, with a new id. */
standby_t standby_self(void);

/* Copies both texts, with '_' for whatever has no place in a host's name or a version. */
void standby_set_names(standby_t *standby, const char *name, const char *version);

#endif
