#include "tools/bake/obj_text.h"

#include "common/base/number.h"
#include "common/files/textfile.h"

#include <inttypes.h>
#include <string.h>

enum { DECIMALS = 6, ONE = 1000000 };

typedef struct {
    obj_text_t *obj;
    diagnostics_t *diagnostics;
    file_line_t where;
    char *rest; /* of the line */
    int64_t corners, faces;
    int64_t highest_corner; /* that a face names, and where */
    unsigned highest_line;
} obj_reading_t;

static const char blanks[] = " \t";

static void append(obj_text_t *obj, const char *word, char after)
{
    size_t bytes = strlen(word);
    VEC_RESERVE(&obj->text, obj->text.count + bytes + 1);
    *stpcpy(obj->text.at + obj->text.count, word) = after;
    obj->text.count += bytes + 1;
}

static bool read_corner(obj_reading_t *reading)
{
    static const number_format_t format = {DECIMALS, -INT64_MAX / 4, INT64_MAX / 4, ROUND_NEAREST};
    obj_text_t *obj = reading->obj;
    append(obj, "v", ' ');
    for (int axis = 0; axis < 3; axis++) {
        const char *word = strtok_r(NULL, blanks, &reading->rest);
        char text[NUMBER_TEXT_BYTES];
        int64_t value = 0;
        if (!word || number_parse(word, &format, &value) != NUMBER_OK) {
            diagnostics_error(reading->diagnostics, reading->where,
                              "a corner needs three numbers, and its %c is '%.80s'", "xyz"[axis], word ? word : "");
            return false;
        }
        if (!reading->corners)
            obj->origin[axis] = value / ONE - (value % ONE < 0);
        append(obj, number_print(text, value - obj->origin[axis] * ONE, DECIMALS), axis < 2 ? ' ' : '\n');
    }
    reading->corners++;
    return true;
}

/* A negative number counts back from the latest corner. What follows a slash is about textures and light. */
static bool read_face(obj_reading_t *reading)
{
    static const number_format_t format = {0, -INT32_MAX, INT32_MAX, ROUND_NEVER};
    unsigned count = 0;
    append(reading->obj, "f", ' ');
    for (char *word; (word = strtok_r(NULL, blanks, &reading->rest)); count++) {
        char text[NUMBER_TEXT_BYTES];
        int64_t corner = 0;
        *strchrnul(word, '/') = '\0';
        if (number_parse(word, &format, &corner) != NUMBER_OK || !corner || corner < -reading->corners) {
            diagnostics_error(reading->diagnostics, reading->where, "'%.80s' is not the number of a corner", word);
            return false;
        }
        if (corner > reading->highest_corner) {
            reading->highest_corner = corner;
            reading->highest_line = reading->where.line;
        }
        append(reading->obj, number_print(text, corner, 0), ' ');
    }
    reading->obj->text.at[reading->obj->text.count - 1] = '\n';
    reading->faces++;
    if (count < 3)
        diagnostics_error(reading->diagnostics, reading->where, "a face needs three corners, and this has %u", count);
    return count >= 3;
}

static bool read_lines(obj_reading_t *reading, textfile_t *file)
{
    unsigned joined = 0;
    for (char *line; (line = textfile_next_line(file));) {
        reading->where.line = file->line + joined;
        for (char *mark = line; (mark = strchr(mark, '\r')); joined++)
            *mark = ' ';
        *strchrnul(line, '#') = '\0';
        const char *kind = strtok_r(line, blanks, &reading->rest);
        if (kind &&
            ((strcmp(kind, "v") == 0 && !read_corner(reading)) || (strcmp(kind, "f") == 0 && !read_face(reading))))
            return false;
    }
    return true;
}

/* A backslash carries a line on. The text has no carriage returns, so one can mark each place, to count lines by. */
static void join_lines(char *text)
{
    for (char *at = text; (at = strstr(at, "\\\n"));) {
        *at++ = ' ';
        *at++ = '\r';
    }
}

bool obj_text_read(const char *path, size_t max_bytes, diagnostics_t *diagnostics, obj_text_t *obj)
{
    textfile_t file;
    if (!textfile_read(path, max_bytes, diagnostics, &file))
        return false;
    obj_reading_t reading = {.obj = obj, .diagnostics = diagnostics, .where.file = path};
    bool is_ended = file.bytes && file.text[file.bytes - 1] == '\n';
    join_lines(file.text);
    bool is_read = read_lines(&reading, &file);
    textfile_free(&file);
    if (!is_read)
        return false;
    if (reading.highest_corner > reading.corners) {
        diagnostics_error(diagnostics, (file_line_t){path, reading.highest_line},
                          "a face names corner %" PRId64 ", and the file has %" PRId64, reading.highest_corner,
                          reading.corners);
        return false;
    }
    if (!reading.faces)
        diagnostics_error(diagnostics, (file_line_t){path, 0}, "it has no faces");
    else if (!is_ended)
        diagnostics_warning(diagnostics, reading.where, "the last line has no end; the file may have been cut short");
    return reading.faces > 0;
}
