#include "common/base/log_limit.h"

#include "common/base/clock.h"

static log_allowance_t *allowance_of(log_limit_t *limit, const void *kind)
{
    log_allowance_t *allowance = limit->allowances;
    while (allowance < limit->allowances + LOG_LIMIT_KINDS && allowance->kind && allowance->kind != kind)
        allowance++;
    allowance->kind = kind;
    return allowance;
}

bool log_limit_admits(log_limit_t *limit, const void *kind, int64_t now_ns, uint64_t *left_out)
{
    log_allowance_t *allowance = allowance_of(limit, kind);
    if (now_ns >= allowance->window_ends_ns) {
        allowance->window_ends_ns = now_ns + LOG_LIMIT_SECONDS * SECOND_NS;
        allowance->written = 0;
    }
    if (allowance->written == LOG_LIMIT_LINES) {
        allowance->left_out++;
        return false;
    }
    allowance->written++;
    *left_out = allowance->left_out;
    allowance->left_out = 0;
    return true;
}
