/* The log: one line per event on standard error, with time and level, as text or JSON. Any thread may write to it. */
#ifndef COMMON_BASE_LOG_H
#define COMMON_BASE_LOG_H

#include <stdbool.h>

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } log_level_t;

/* `source` names this process in each line, and must last. Lines below `least` are dropped. */
void log_open(const char *source, bool json, log_level_t least);

/* From now on, the message of each error goes to this descriptor too, as a line; or with -1, no longer. */
void log_copy_errors(int fd);

/* Each format string may write 10 lines in 10 seconds; the next line that it writes says how many were left out.
 * Control characters and broken UTF-8 in the result are escaped, so users' text cannot forge a line. */
void log_write(log_level_t level, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define log_info(...) log_write(LOG_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_ERROR, __VA_ARGS__)

#endif
