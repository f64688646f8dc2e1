/* What a soak has met so far, and the first thing that it found wrong. */
#ifndef TESTS_SOAK_FINDINGS_H
#define TESTS_SOAK_FINDINGS_H

#include <stdbool.h>
#include <stdint.h>

/* Each count, and whether a run that never met it has proved too little. */
#define SOAK_COUNTS(COUNT)                                                                                             \
    COUNT(worlds, true)                                                                                                \
    COUNT(fillings, true)                                                                                              \
    COUNT(emptyings, true)                                                                                             \
    COUNT(batches, true)                                                                                               \
    COUNT(applied, true)                                                                                               \
    COUNT(seen_in_events, true)                                                                                        \
    COUNT(no_memory, true)                                                                                             \
    COUNT(repeated, false)                                                                                             \
    COUNT(unknown, false)                                                                                              \
    COUNT(unanswered, false)                                                                                           \
    COUNT(gaps, false)                                                                                                 \
    COUNT(worker_kills, true)                                                                                          \
    COUNT(recoveries, true)                                                                                            \
    COUNT(coordinator_kills, true)                                                                                     \
    COUNT(lost_replies, false)                                                                                         \
    COUNT(stops, true)                                                                                                 \
    COUNT(reloads, true)                                                                                               \
    COUNT(resizes, true)                                                                                               \
    COUNT(refused_requests, false)                                                                                     \
    COUNT(takeovers, true)                                                                                             \
    COUNT(comebacks, true)                                                                                             \
    COUNT(replaced, true)                                                                                              \
    COUNT(replays, true)

typedef struct {
#define FIELD(name, is_needed) uint64_t name;
    SOAK_COUNTS(FIELD)
#undef FIELD
    char fault[1024]; /* empty while there is none */
} soak_findings_t;

/* Keeps only the first. Returns false. */
bool soak_fault(soak_findings_t *findings, const char *format, ...) __attribute__((format(printf, 2, 3)));

void soak_print_counts(const soak_findings_t *findings);

/* The name of a needed count that is still 0, or NULL. */
const char *soak_unmet(const soak_findings_t *findings);

#endif
