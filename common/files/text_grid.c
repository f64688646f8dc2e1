#include "common/files/text_grid.h"

#include "common/base/number.h"
#include "common/base/utf8.h"
#include "common/ground/cells.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t"
#define CELL_RULE "a cell is floor (. G S), water (~ W) or wall (# @ O T)"

typedef struct {
    textfile_t *file;
    const char *path;
    diagnostics_t *diagnostics;
    int64_t header_width, header_height; /* 0 with no header */
    size_t columns, rows, indent;        /* the first row sets the indent */
    unsigned first_row_line;
    VEC(uint8_t) kinds;
} reader_t;

static file_line_t here(const reader_t *reader)
{
    return (file_line_t){reader->path, reader->file->line};
}

/* The next line that has anything in it, with its indent and without spaces at its end, or NULL. */
static char *next_line(reader_t *reader)
{
    char *line = textfile_next_line(reader->file);
    while (line && !*text_trim(line))
        line = textfile_next_line(reader->file);
    return line;
}

/* What follows the word, or NULL if the line does not start with it. */
static const char *after_word(const char *line, const char *word)
{
    line += strspn(line, SPACES);
    size_t bytes = strcspn(line, SPACES);
    if (bytes != strlen(word) || strncasecmp(line, word, bytes) != 0)
        return NULL;
    return line + bytes + strspn(line + bytes, SPACES);
}

static bool read_size(const char *line, const char *word, int64_t *size)
{
    static const number_format_t cells = {0, 1, TEXT_GRID_CELLS_MAX, ROUND_NEVER};
    const char *number = after_word(line, word);
    return number && *size == 0 && number_parse(number, &cells, size) == NUMBER_OK;
}

/* The three lines after `type`. */
static bool read_header(reader_t *reader)
{
    const char *line = next_line(reader);
    while (line &&
           (read_size(line, "height", &reader->header_height) || read_size(line, "width", &reader->header_width)))
        line = next_line(reader);
    if (line && after_word(line, "map") && reader->header_height && reader->header_width)
        return true;
    diagnostics_error(reader->diagnostics, here(reader),
                      "the header goes wrong at '%.80s'; its four lines are type octile, height ROWS, width COLUMNS "
                      "and map, with sizes from 1 to %d",
                      line ? line : "", TEXT_GRID_CELLS_MAX);
    return false;
}

static bool find_kind(char character, uint8_t *kind)
{
    static const char *const characters[] = {[CELL_WALL] = "#@OT", [CELL_FLOOR] = ".GS", [CELL_WATER] = "~W"};
    for (*kind = 0; *kind < COUNT_OF(characters); ++*kind)
        if (strchr(characters[*kind], character))
            return true;
    return false;
}

static bool check_width(const reader_t *reader, size_t width)
{
    if (reader->header_width && width != (size_t)reader->header_width)
        diagnostics_error(reader->diagnostics, here(reader),
                          "the row has %zu cells, but the header's width is %" PRId64, width, reader->header_width);
    else if (width != reader->columns)
        diagnostics_error(reader->diagnostics, here(reader),
                          "the row has %zu cells, but the one on line %u has %zu; fill short rows with # for wall",
                          width, reader->first_row_line, reader->columns);
    else
        return true;
    return false;
}

static bool read_row(reader_t *reader, const char *line)
{
    size_t indent = strspn(line, SPACES);
    size_t width = strlen(line + indent);
    if (reader->rows++ == 0) {
        reader->indent = indent;
        reader->columns = width;
        reader->first_row_line = reader->file->line;
    }
    if (indent != reader->indent) {
        diagnostics_error(reader->diagnostics, here(reader),
                          "the row is not indented as the one on line %u is; a space is no cell, so write # for wall",
                          reader->first_row_line);
        return false;
    }
    if (width > TEXT_GRID_CELLS_MAX - reader->kinds.count) {
        diagnostics_error(reader->diagnostics, here(reader), "a text grid has at most %d cells, such as 4096 by 4096",
                          TEXT_GRID_CELLS_MAX);
        return false;
    }
    for (const char *at = line + indent; *at; at++) {
        if (!find_kind(*at, VEC_ADD(&reader->kinds))) {
            uint32_t character = 0;
            diagnostics_error(reader->diagnostics, here(reader), "unknown character '%.*s' in column %td; " CELL_RULE,
                              (int)utf8_read(at, &character), at, at - line + 1);
            return false;
        }
    }
    return check_width(reader, width);
}

static bool check_whole(const reader_t *reader, int32_t side)
{
    file_line_t where = {reader->path, 0};
    if (reader->header_height && reader->rows != (size_t)reader->header_height)
        diagnostics_error(reader->diagnostics, where, "the grid has %zu rows, but the header's height is %" PRId64,
                          reader->rows, reader->header_height);
    else if (reader->rows == 0 || !memchr(reader->kinds.at, CELL_FLOOR, reader->kinds.count))
        diagnostics_error(reader->diagnostics, where, "the grid has no floor; " CELL_RULE);
    else if (MAX(reader->columns, reader->rows) * (size_t)side > GROUND_EXTENT_MAX)
        diagnostics_error(reader->diagnostics, where,
                          "%zu by %zu cells make the map more than %d units across; lower its `cell`", reader->columns,
                          reader->rows, GROUND_EXTENT_MAX / 100);
    else
        return true;
    return false;
}

static bool read_cells(reader_t *reader, int32_t side)
{
    const char *line = next_line(reader);
    if (line && after_word(line, "type")) {
        if (!read_header(reader))
            return false;
        line = next_line(reader);
    }
    for (; line; line = next_line(reader))
        if (!read_row(reader, line))
            return false;
    return check_whole(reader, side);
}

bool text_grid_read(textfile_t *file, const char *path, int32_t side, diagnostics_t *diagnostics, shapes_t *shapes)
{
    reader_t reader = {.file = file, .path = path, .diagnostics = diagnostics};
    bool is_grid = read_cells(&reader, side);
    if (is_grid)
        cells_to_shapes(&(cells_t){(uint32_t)reader.columns, (uint32_t)reader.rows, reader.kinds.at, .side = side},
                        shapes);
    VEC_FREE(&reader.kinds);
    char why[GROUND_WHY_BYTES];
    if (!is_grid || shapes_check(shapes, why))
        return is_grid;
    diagnostics_error(diagnostics, (file_line_t){path, 0}, "the grid is too intricate: %s", why);
    shapes_free(shapes);
    return false;
}
