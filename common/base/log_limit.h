/* The log's rate limit, kept for each kind of line. The caller supplies the time and any locking. */
#ifndef COMMON_BASE_LOG_LIMIT_H
#define COMMON_BASE_LOG_LIMIT_H

#include <stdbool.h>
#include <stdint.h>

enum { LOG_LIMIT_LINES = 10, LOG_LIMIT_SECONDS = 10, LOG_LIMIT_KINDS = 512 };

typedef struct {
    const void *kind;
    int64_t window_ends_ns;
    uint32_t written; /* in this window */
    uint64_t left_out;
} log_allowance_t;

/* A zeroed one is ready. Kinds beyond LOG_LIMIT_KINDS share the last allowance. */
typedef struct {
    log_allowance_t allowances[LOG_LIMIT_KINDS + 1];
} log_limit_t;

/* Whether a line of this kind (any lasting address) may be written now.
 * If so, `left_out` gets how many were refused since the last one that was. */
bool log_limit_admits(log_limit_t *limit, const void *kind, int64_t now_ns, uint64_t *left_out);

#endif
