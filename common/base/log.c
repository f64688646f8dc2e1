#include "common/base/log.h"

#include "common/base/clock.h"
#include "common/base/log_limit.h"
#include "common/base/utf8.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MESSAGE_BYTES = 1024, /* a longer message is cut, and ends in "..." */
    ESCAPED_BYTES = 4 * MESSAGE_BYTES,
    LINE_BYTES = 2 * ESCAPED_BYTES,
    TIME_BYTES = 32,
};

static const char *const LEVEL_NAMES[] = {[LOG_INFO] = "info", [LOG_WARNING] = "warning", [LOG_ERROR] = "error"};

static struct {
    pthread_mutex_t lock; /* guards the rest, and keeps lines whole */
    const char *source;
    bool json, copies_errors;
    int copy_fd;
    log_level_t least;
    log_limit_t limit;
} the_log = {.lock = PTHREAD_MUTEX_INITIALIZER, .source = "agro"};

void log_open(const char *source, bool json, log_level_t least)
{
    pthread_mutex_lock(&the_log.lock);
    the_log.source = source;
    the_log.json = json;
    the_log.least = least;
    pthread_mutex_unlock(&the_log.lock);
}

static void escape(const char *message, char escaped[ESCAPED_BYTES])
{
    for (const char *next = message; *next;) {
        uint32_t character = 0;
        size_t length = utf8_read(next, &character);
        if (length && !utf8_is_control(character)) {
            escaped = mempcpy(escaped, next, length);
            next += length;
        } else {
            escaped += snprintf(escaped, sizeof "\\xff", "\\x%02x", (unsigned char)*next++);
        }
    }
    *escaped = '\0';
}

static void format_time(char text[TIME_BYTES])
{
    int64_t now_ns = clock_read_ns(CLOCK_REALTIME);
    time_t seconds = now_ns / SECOND_NS;
    struct tm parts;
    size_t length = strftime(text, TIME_BYTES, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    snprintf(text + length, TIME_BYTES - length, ".%03dZ", (int)(now_ns % SECOND_NS / MS_NS));
}

/* Each of the two returns the line's length without its newline; 0 if it cannot be made. */
static size_t text_line(char line[LINE_BYTES], const char *when, log_level_t level, const char *message,
                        uint64_t left_out)
{
    char note[64] = "";
    if (left_out)
        snprintf(note, sizeof note, " (%" PRIu64 " like this left out)", left_out);
    snprintf(line, LINE_BYTES, "%s %s %s: %s%s", when, LEVEL_NAMES[level], the_log.source, message, note);
    return strlen(line);
}

static size_t json_line(char line[LINE_BYTES], const char *when, log_level_t level, const char *message,
                        uint64_t left_out)
{
    json_t *object = json_pack("{ssssssss}", "time", when, "level", LEVEL_NAMES[level], "source", the_log.source,
                               "message", message);
    if (left_out)
        json_object_set_new(object, "left_out", json_integer((json_int_t)left_out));
    size_t length = json_dumpb(object, line, LINE_BYTES, JSON_COMPACT);
    json_decref(object);
    return length < LINE_BYTES ? length : 0;
}

/* One write for a line, so that processes which share standard error do not interleave theirs. */
static void write_line(log_level_t level, const char *message, uint64_t left_out)
{
    char escaped[ESCAPED_BYTES], when[TIME_BYTES], line[LINE_BYTES];
    escape(message, escaped);
    if (level == LOG_ERROR && the_log.copies_errors)
        dprintf(the_log.copy_fd, "%s\n", escaped);
    format_time(when);
    size_t length = (the_log.json ? json_line : text_line)(line, when, level, escaped, left_out);
    if (length == 0)
        return;
    line[length++] = '\n';
    for (size_t done = 0; done < length;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(STDERR_FILENO, line + done, length - done));
        if (written <= 0)
            return;
        done += (size_t)written;
    }
}

void log_copy_errors(int fd)
{
    pthread_mutex_lock(&the_log.lock);
    the_log.copies_errors = fd >= 0;
    the_log.copy_fd = fd;
    pthread_mutex_unlock(&the_log.lock);
}

void log_write(log_level_t level, const char *format, ...)
{
    int callers_errno = errno;
    uint64_t left_out = 0;
    pthread_mutex_lock(&the_log.lock);
    if (level >= the_log.least && log_limit_admits(&the_log.limit, format, clock_now_ns(), &left_out)) {
        char message[MESSAGE_BYTES] = "";
        va_list arguments;
        va_start(arguments, format);
        if (vsnprintf(message, sizeof message, format, arguments) >= MESSAGE_BYTES)
            memcpy(message + sizeof message - sizeof "...", "...", sizeof "...");
        va_end(arguments);
        write_line(level, message, left_out);
    }
    pthread_mutex_unlock(&the_log.lock);
    errno = callers_errno;
}
