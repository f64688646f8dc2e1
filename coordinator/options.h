/* The command line of agro-coordinator, which is that of `agro run`. */
#ifndef COORDINATOR_OPTIONS_H
#define COORDINATOR_OPTIONS_H

#include "common/base/complain.h"
#include "common/base/vec.h"
#include "common/files/worldfile.h"

/* Strings point into argv, and are NULL if not given. */
typedef struct {
    const char *world, *dir, *data, *listen, *key, *allow;
    unsigned workers;
    bool stepped, shuffle_zones, pin, sync_always, log_json, standby;
    uint64_t shuffle_seed;
    int64_t snapshot_every_us; /* 0 if not given */
    /* For private clusters. */
    int ready_fd, lifeline_fd, why_fd; /* -1 if not given */
    bool replay;                       /* of `data`; implies `stepped` */
    VEC(override_t) overrides;
} run_options_t;

/* Exits after --help, or after saying what is wrong. The caller frees `overrides`. */
void run_options_parse(int argc, char **argv, run_options_t *options);

#endif
