/* The answer to `stats`. docs/operating.md lists the fields. */
#ifndef COORDINATOR_STATS_JSON_H
#define COORDINATOR_STATS_JSON_H

#include "coordinator/stats/cluster_stats.h"

#include <stdio.h>

void stats_write_json(const cluster_stats_t *stats, FILE *out);

#endif
