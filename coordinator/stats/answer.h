/* The requests that the stats socket takes. */
#ifndef COORDINATOR_STATS_ANSWER_H
#define COORDINATOR_STATS_ANSWER_H

#include "coordinator/stats/cluster_stats.h"

/* Answers one line, given without its newline, whatever bytes it holds. The caller frees the text. */
char *stats_answer(const cluster_stats_t *stats, const char *line, size_t line_bytes, size_t *answer_bytes);

#endif
