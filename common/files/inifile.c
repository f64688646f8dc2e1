/* inih splits keys from values. The reader that feeds it makes up for what it lacks: it numbers lines, takes headings
 * (inih cuts long ones and hides empty sections), removes indents (which would continue a value) and notices every bad
 * line (inih tells only of the first). */
#include "common/files/inifile.h"

#include <ini.h>
#include <string.h>

typedef struct {
    textfile_t *file;
    file_line_t where;
    diagnostics_t *diagnostics;
    const inifile_visitor_t *visitor;
    char *line;       /* the whole of the line that inih has, until it finds a key there */
    const char *copy; /* inih's buffer, which may hold only the start of it */
} reader_t;

/* The end of the quoted text that starts here, or NULL. Word processors curl quotes. */
static char *closing_quote(char *text, size_t *quote_bytes)
{
    static const char *const pairs[][2] = {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        *quote_bytes = strlen(pairs[i][0]);
        if (strncmp(text, pairs[i][0], *quote_bytes) == 0)
            return strstr(text + *quote_bytes, pairs[i][1]);
    }
    return NULL;
}

static bool starts_comment(const char *at)
{
    return *at == ';' || *at == '#' || (at[0] == '/' && at[1] == '/');
}

/* A comment starts a line or follows a space or a heading, outside a quoted value. */
static void cut_comment(char *line)
{
    char *value = line + strcspn(line, "=:");
    if (*value)
        value += 1 + strspn(value + 1, " \t");
    for (char *at = line; *at; at++) {
        size_t quote_bytes = 0;
        char *close = at == value ? closing_quote(at, &quote_bytes) : NULL;
        if (close) {
            at = close;
        } else if (starts_comment(at) && (at == line || strchr(" \t]", at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

/* Keeps the key and its separator within inih's buffer, however they are lined up. */
static void close_gap_after_key(char *line)
{
    char *separator = line + strcspn(line, "=:");
    char *end = separator;
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    memmove(end, separator, strlen(separator) + 1);
}

static char *unquote(char *value)
{
    size_t quote_bytes = 0;
    char *close = closing_quote(value, &quote_bytes);
    if (!close || close[quote_bytes] != '\0')
        return value;
    *close = '\0';
    return text_trim(value + quote_bytes);
}

static void take_heading(const reader_t *reader, char *line)
{
    char *last = line + strlen(line) - 1;
    const char *name = NULL;
    if (*last == ']') {
        *last = '\0';
        name = text_trim(line + 1);
    } else {
        diagnostics_error(reader->diagnostics, reader->where,
                          "the heading '%.80s' does not end in ]; write [SECTION] alone on a line", line);
    }
    reader->visitor->on_section(reader->visitor->context, reader->where, name);
}

static char *next_line(char *buffer, int buffer_bytes, void *stream)
{
    reader_t *reader = stream;
    if (reader->line)
        diagnostics_error(reader->diagnostics, reader->where,
                          "cannot read '%.80s'; write KEY = VALUE, [SECTION] or ; COMMENT", reader->line);
    reader->line = NULL;
    for (char *line = textfile_next_line(reader->file); line; line = textfile_next_line(reader->file)) {
        reader->where.line = reader->file->line;
        line = text_trim(line);
        cut_comment(line);
        line = text_trim(line);
        if (*line == '[') {
            take_heading(reader, line);
        } else if (*line && !reader->visitor->on_more(reader->visitor->context, reader->where, line)) {
            close_gap_after_key(line);
            snprintf(buffer, (size_t)buffer_bytes - 1, "%s", line);
            reader->line = line;
            reader->copy = buffer;
            return buffer;
        }
    }
    return NULL;
}

static int take_key(void *user, const char *section, const char *key, const char *value)
{
    (void)section;
    reader_t *reader = user;
    char *whole_value = reader->line + (value - reader->copy);
    reader->line = NULL;
    reader->visitor->on_key(reader->visitor->context, reader->where, key, unquote(text_trim(whole_value)));
    return 1;
}

void inifile_visit(textfile_t *file, const char *path, diagnostics_t *diagnostics, const inifile_visitor_t *visitor)
{
    reader_t reader = {.file = file, .where = {path, 0}, .diagnostics = diagnostics, .visitor = visitor};
    if (ini_parse_stream(next_line, &reader, take_key, &reader) < 0)
        diagnostics_error(diagnostics, reader.where, "out of memory while reading the file");
}
