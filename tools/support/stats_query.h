/* Asks a cluster's stats socket. `dir` is its run folder, or NULL for the default. Each call waits at most 10 s, and
 * on failure returns NULL with the cause in `error`. */
#ifndef TOOLS_SUPPORT_STATS_QUERY_H
#define TOOLS_SUPPORT_STATS_QUERY_H

#include "client/agro.h"

#include <jansson.h>

/* A run folder may have a leader, a standby, or both. */
typedef enum { STATS_OF_LEADER_OR_STANDBY, STATS_OF_STANDBY } stats_source_t;

/* The answer to `stats`. The caller calls json_decref. */
json_t *stats_query_of(const char *dir, stats_source_t source, agro_error_t *error);

/* The answer to any request, such as "metrics". The caller frees it. */
char *stats_query_text_of(const char *dir, stats_source_t source, const char *request, agro_error_t *error);

static inline json_t *stats_query(const char *dir, agro_error_t *error)
{
    return stats_query_of(dir, STATS_OF_LEADER_OR_STANDBY, error);
}

static inline char *stats_query_text(const char *dir, const char *request, agro_error_t *error)
{
    return stats_query_text_of(dir, STATS_OF_LEADER_OR_STANDBY, request, error);
}

#endif
