#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/log_limit.h"
#include "tests/support/unit.h"

#include <errno.h>
#include <jansson.h>
#include <regex.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    int real_stderr;
    char text[16384];
} capture_t;

static void capture_begin(capture_t *capture, bool json, log_level_t least)
{
    log_open("zone 3", json, least);
    capture->real_stderr = dup(STDERR_FILENO);
    int file = memfd_create("log", 0);
    assert_int_equal(dup2(file, STDERR_FILENO), STDERR_FILENO);
    close(file);
}

/* Returns the number of lines. */
static int capture_end(capture_t *capture)
{
    memset(capture->text, 0, sizeof capture->text);
    ssize_t length = pread(STDERR_FILENO, capture->text, sizeof capture->text - 1, 0);
    dup2(capture->real_stderr, STDERR_FILENO);
    close(capture->real_stderr);
    int lines = 0;
    for (ssize_t i = 0; i < length; i++)
        lines += capture->text[i] == '\n';
    return lines;
}

static void a_line_has_time_level_and_source(void **state)
{
    (void)state;
    capture_t capture;
    capture_begin(&capture, false, LOG_WARNING);
    log_info("below the least level");
    errno = ENOSPC;
    log_warning("tick %d is late", 7);
    int errno_after = errno;
    assert_int_equal(capture_end(&capture), 1);
    assert_int_equal(errno_after, ENOSPC);

    regex_t form;
    regcomp(&form, "^[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z warning zone 3: tick 7 is late\n$", REG_EXTENDED);
    assert_int_equal(regexec(&form, capture.text, 0, NULL, 0), 0);
    regfree(&form);
}

static void users_text_cannot_forge_a_line(void **state)
{
    (void)state;
    capture_t capture;
    capture_begin(&capture, false, LOG_INFO);
    log_info("name %s", "é狼🐺\n\x1b[2J\x7f \xc2\x85 \xe2\x80\xa8 \xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe7\x8b");
    assert_int_equal(capture_end(&capture), 1);
    assert_string_equal(strstr(capture.text, "name "),
                        "name é狼🐺\\x0a\\x1b[2J\\x7f \\xc2\\x85 \\xe2\\x80\\xa8 \\xc0\\xaf "
                        "\\xed\\xa0\\x80 \\xf4\\x90\\x80\\x80 \\xe7\\x8b\n");
}

static void json_lines_parse_whatever_they_hold(void **state)
{
    (void)state;
    capture_t capture;
    capture_begin(&capture, true, LOG_INFO);
    log_error("client %s left", "\"a\xff\n");
    assert_int_equal(capture_end(&capture), 1);

    json_t *line = json_loads(capture.text, 0, NULL);
    const char *when = "", *level = "", *source = "", *message = "";
    assert_int_equal(
        json_unpack(line, "{ssssssss!}", "time", &when, "level", &level, "source", &source, "message", &message), 0);
    assert_string_equal(level, "error");
    assert_string_equal(source, "zone 3");
    assert_string_equal(message, "client \"a\\xff\\x0a left");
    json_decref(line);
}

static void a_long_message_is_cut(void **state)
{
    (void)state;
    char worst[5000] = "";
    memset(worst, 1, sizeof worst - 1);
    for (int json = 0; json <= 1; json++) {
        capture_t capture;
        capture_begin(&capture, json, LOG_INFO);
        log_info("%s", worst);
        assert_int_equal(capture_end(&capture), 1);
        assert_non_null(strstr(capture.text, "\\x01..."));
    }
}

static void a_flood_does_not_silence_other_lines(void **state)
{
    (void)state;
    capture_t capture;
    capture_begin(&capture, false, LOG_INFO);
    for (int i = 0; i < 100; i++)
        log_info("flood %d", i);
    log_info("something else");
    assert_in_range(capture_end(&capture), LOG_LIMIT_LINES + 1, 2 * LOG_LIMIT_LINES + 1);
    assert_non_null(strstr(capture.text, "something else\n"));
}

static void the_next_window_counts_what_was_left_out(void **state)
{
    (void)state;
    log_limit_t limit = {0};
    uint64_t left_out = 0;
    const int64_t window_ns = LOG_LIMIT_SECONDS * SECOND_NS;
    for (int i = 0; i < LOG_LIMIT_LINES + 4; i++)
        assert_int_equal(log_limit_admits(&limit, &limit, i ? window_ns - 1 : 0, &left_out), i < LOG_LIMIT_LINES);
    assert_true(log_limit_admits(&limit, &limit, window_ns, &left_out));
    assert_int_equal(left_out, 4);
    assert_true(log_limit_admits(&limit, &limit, window_ns, &left_out));
    assert_int_equal(left_out, 0);
}

static void kinds_beyond_the_table_share_an_allowance(void **state)
{
    (void)state;
    log_limit_t limit = {0};
    char kinds[2 * LOG_LIMIT_KINDS] = "";
    uint64_t left_out = 0;
    int admitted = 0;
    for (size_t i = 0; i < sizeof kinds; i++)
        admitted += log_limit_admits(&limit, &kinds[i], 0, &left_out);
    assert_int_equal(admitted, LOG_LIMIT_KINDS + LOG_LIMIT_LINES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_has_time_level_and_source),
        cmocka_unit_test(users_text_cannot_forge_a_line),
        cmocka_unit_test(json_lines_parse_whatever_they_hold),
        cmocka_unit_test(a_long_message_is_cut),
        cmocka_unit_test(a_flood_does_not_silence_other_lines),
        cmocka_unit_test(the_next_window_counts_what_was_left_out),
        cmocka_unit_test(kinds_beyond_the_table_share_an_allowance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
