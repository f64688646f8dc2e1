/* The answer to `metrics`, in Prometheus text format. Every label value is a number or a word of our own. */
#ifndef COORDINATOR_STATS_METRICS_H
#define COORDINATOR_STATS_METRICS_H

#include "coordinator/stats/cluster_stats.h"

#include <stdio.h>

void stats_write_metrics(const cluster_stats_t *stats, FILE *out);

#endif
