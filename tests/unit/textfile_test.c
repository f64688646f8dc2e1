#include "common/files/textfile.h"

#include "common/base/units.h"
#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>

#define BYTES(literal) (literal), sizeof(literal) - 1

static void every_encoding_and_line_end_gives_the_same_lines(void **state)
{
    (void)state;
    static const struct {
        const char *raw;
        size_t bytes;
    } cases[] = {
        {BYTES("x\u00e9\n\n-1")},
        {BYTES("\xef\xbb\xbfx\u00e9\r\n\r\n-1\r\n")},
        {BYTES("x\u00e9\r\r\u22121\r")},
        {BYTES("\0x\0\xe9\0\n\0\n\0-\0\x31")},
        {BYTES("x\xe9\n\n-1\n")},
        {BYTES("\xff\xfex\0\xe9\0\n\0\n\0-\0\x31\0")},
        {BYTES("\xfe\xff\0x\0\xe9\0\n\0\n\0-\0\x31")},
        {BYTES("x\0\xe9\0\n\0\n\0-\0\x31\0")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        diagnostics_t diagnostics = {0};
        textfile_t file;
        assert_true(textfile_decode("f", cases[i].raw, cases[i].bytes, &diagnostics, &file));
        assert_string_equal(textfile_next_line(&file), "x\u00e9");
        assert_string_equal(textfile_next_line(&file), "");
        assert_string_equal(textfile_next_line(&file), "-1");
        assert_null(textfile_next_line(&file));
        assert_int_equal(file.line, 3);
        textfile_free(&file);
    }
}

static void what_is_not_text_is_refused_with_its_line(void **state)
{
    (void)state;
    static const struct {
        const char *raw;
        size_t bytes;
        const char *message;
    } cases[] = {
        {BYTES("a long first line\r\nand a \0 here"), "f:2: a zero byte"},
        {BYTES("\u00e9\n\n\xe9"), "f:3: damaged UTF-8"},
        {BYTES("\xff\xfex\0\n\0y"), "f:2: this is neither UTF-8 nor whole UTF-16;"},
        {BYTES("PK\3\4\x14\0\6\0\b\0\0\0!\0"), "f:1: a zero byte: the file is damaged, or is a workbook"},
        {BYTES("\xff\xfe\0\0x\0\0\0"), "f:1: a zero byte"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char messages[256] = "";
        diagnostics_t diagnostics = {.stream = fmemopen(messages, sizeof messages, "w")};
        textfile_t file;
        assert_false(textfile_decode("f", cases[i].raw, cases[i].bytes, &diagnostics, &file));
        fclose(diagnostics.stream);
        assert_memory_equal(messages, cases[i].message, strlen(cases[i].message));
    }
}

static void a_file_that_is_endless_missing_or_a_folder_is_refused(void **state)
{
    (void)state;
    char messages[512] = "";
    diagnostics_t diagnostics = {.stream = fmemopen(messages, sizeof messages, "w")};
    textfile_t file;
    assert_false(textfile_read("/dev/zero", 1000, &diagnostics, &file));
    assert_false(textfile_read("no\nfile\x1b\xff", 1000, &diagnostics, &file));
    assert_false(textfile_read(".", 1000, &diagnostics, &file));
    fclose(diagnostics.stream);
    assert_string_equal(messages, "/dev/zero: the file is too large; the limit is 1000 bytes\n"
                                  "no\\x0afile\\x1b\\xff: cannot read the file: No such file or directory\n"
                                  ".: cannot read the file: Is a directory\n");
}

static void problems_beyond_the_limit_are_counted(void **state)
{
    (void)state;
    char *messages = NULL;
    size_t bytes = 0;
    diagnostics_t diagnostics = {.stream = open_memstream(&messages, &bytes)};
    for (unsigned line = 1; line <= DIAGNOSTICS_ERRORS_SHOWN + 5; line++)
        diagnostics_error(&diagnostics, (file_line_t){"f", line}, "bad");
    assert_false(diagnostics_finish(&diagnostics));
    fclose(diagnostics.stream);
    assert_non_null(strstr(messages, "f:1000: bad\n5 more errors are not shown\n"));
    free(messages);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_and_line_end_gives_the_same_lines),
        cmocka_unit_test(what_is_not_text_is_refused_with_its_line),
        cmocka_unit_test(a_file_that_is_endless_missing_or_a_folder_is_refused),
        cmocka_unit_test(problems_beyond_the_limit_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
