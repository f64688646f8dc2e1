#include "common/files/route_points.h"

#include "common/files/cell.h"
#include "common/files/textfile.h"

#include <string.h>

enum { QUOTED_BYTES = 81 };

static const number_format_t position = {2, -POSITION_MAX, POSITION_MAX, ROUND_NEAREST};
static const number_format_t seconds = {6, 0, DURATION_MAX_US, ROUND_UP};

typedef struct {
    diagnostics_t *diagnostics;
    file_line_t where;
    char quoted[QUOTED_BYTES]; /* the point as it was written */
} reader_t;

static bool refuse(const reader_t *reader, const char *cause)
{
    diagnostics_error(reader->diagnostics, reader->where, "the point '%s' %s; " POINTS_RULE, reader->quoted, cause);
    return false;
}

static bool read_number(const reader_t *reader, const char *name, const char *word, const number_format_t *format,
                        int64_t *value)
{
    char allowed[NUMBER_RANGE_BYTES];
    const char *cause = cell_cause(number_parse(word, format, value));
    if (cause)
        diagnostics_error(reader->diagnostics, reader->where, "in the point '%s', %s '%.80s' %s; it must be %s",
                          reader->quoted, name, word, cause, number_describe(allowed, format));
    return !cause;
}

static bool read_point(const reader_t *reader, char *text, given_point_t *point)
{
    static const char *const axes[] = {"x", "y", "z"};
    char *wait = strcasestr(text, "wait");
    if (wait) {
        *wait = '\0';
        wait = text_trim(wait + strlen("wait"));
        if (*wait != '=')
            return refuse(reader, "has no = after wait");
        if (!read_number(reader, "wait", text_trim(wait + 1), &seconds, &point->wait_us))
            return false;
    }
    int64_t at[COUNT_OF(axes)] = {0};
    size_t count = 0;
    char *rest = NULL;
    for (const char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest), count++) {
        if (count == COUNT_OF(axes))
            return refuse(reader, "goes on after its z");
        if (!read_number(reader, axes[count], word, &position, &at[count]))
            return false;
    }
    point->at = (point_t){(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]};
    return count >= 2 || refuse(reader, count ? "has no y (decimals take a point, not a comma)" : "has no x and y");
}

bool route_points_read(char *text, file_line_t where, diagnostics_t *diagnostics, given_points_t *points)
{
    reader_t reader = {.diagnostics = diagnostics, .where = where};
    while (text) {
        char *item = text_trim(strsep(&text, ","));
        given_point_t point = {.where = where};
        if (!*item)
            continue;
        snprintf(reader.quoted, sizeof reader.quoted, "%.*s", QUOTED_BYTES - 1, item);
        if (!read_point(&reader, item, &point))
            return false;
        *VEC_ADD(points) = point;
    }
    return true;
}
