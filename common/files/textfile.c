#include "common/files/textfile.h"

#include "common/base/units.h"
#include "common/base/utf8.h"
#include "common/base/vec.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { READ_BYTES = 1 << 16, SAMPLE_BYTES = 256 };

typedef VEC(char) bytes_t;

static file_line_t line_at(const char *name, const char *text, const char *at)
{
    file_line_t where = {name, 1};
    for (; text < at; text++)
        where.line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return where;
}

/* iconv's name for it, or NULL if it is not UTF-16. With no byte-order mark, it shows by a zero in every other byte. */
static const char *utf16_encoding(const textfile_t *file)
{
    if (strncmp(file->text, "\xff\xfe", 2) == 0 || strncmp(file->text, "\xfe\xff", 2) == 0)
        return "UTF-16";
    size_t sample = MIN(file->bytes, SAMPLE_BYTES);
    size_t zeros[2] = {0};
    for (size_t i = 0; i < sample; i++)
        zeros[i % 2] += file->text[i] == '\0';
    size_t most = MAX(zeros[0], zeros[1]);
    if (most <= sample / 8 || MIN(zeros[0], zeros[1]) > most / 8)
        return NULL;
    return most == zeros[1] ? "UTF-16LE" : "UTF-16BE";
}

/* Replaces the file's text with UTF-8. */
static bool convert(const char *name, const char *encoding, diagnostics_t *diagnostics, textfile_t *file)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        diagnostics_error(diagnostics, (file_line_t){name, 0}, "this system cannot read %s; save the file as UTF-8",
                          encoding);
        return false;
    }
    char *in = file->text;
    size_t in_left = file->bytes;
    size_t out_left = file->bytes * 3; /* the most that one byte can become */
    char *text = must_calloc(out_left + 1, 1);
    char *out = text;
    bool whole = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    if (!whole)
        diagnostics_error(diagnostics, line_at(name, text, out),
                          "this is neither UTF-8 nor whole %s; save the file as UTF-8", encoding);
    free(file->text);
    *file = (textfile_t){.text = text, .bytes = (size_t)(out - text)};
    return whole;
}

static bool make_utf8(const char *name, diagnostics_t *diagnostics, textfile_t *file)
{
    const char *utf16 = utf16_encoding(file);
    if (utf16 && !convert(name, utf16, diagnostics, file))
        return false;
    const char *at = file->text + strlen(file->text);
    if (at != file->text + file->bytes) {
        diagnostics_error(diagnostics, line_at(name, file->text, at),
                          "a zero byte: the file is damaged, or is a workbook or otherwise not text; save it as CSV or "
                          "plain text in UTF-8");
        return false;
    }
    size_t longest = 0;
    at = file->text;
    for (size_t bytes = 1; *at && bytes != 0; at += bytes) {
        uint32_t character = 0;
        bytes = utf8_read(at, &character);
        longest = MAX(longest, bytes);
    }
    if (!*at)
        return true;
    file_line_t where = line_at(name, file->text, at);
    if (longest > 1) {
        diagnostics_error(diagnostics, where, "damaged UTF-8, or a mix of encodings; save the file again as UTF-8");
        return false;
    }
    diagnostics_warning(diagnostics, where, "this is not UTF-8, so the file is read as Windows-1252");
    return convert(name, "WINDOWS-1252", diagnostics, file);
}

/* The ASCII that a character passes for on a screen: 0 if it is invisible, and -1 if it is only itself. */
static int plain_twin(uint32_t character)
{
    switch (character) {
    case 0xfeff: /* byte-order mark, also where two files were joined */
    case 0x200b: /* zero-width space */
    case 0x200e: /* direction marks */
    case 0x200f:
        return 0;
    case 0xa0: /* no-break, figure, thin, narrow and ideographic spaces */
    case 0x2007:
    case 0x2009:
    case 0x202f:
    case 0x3000:
        return ' ';
    case 0x2212:
        return '-';
    default:
        return -1;
    }
}

static void make_plain(textfile_t *file)
{
    char *out = file->text;
    for (const char *in = file->text; *in;) {
        if (*in == '\r') {
            in += in[1] == '\n' ? 2 : 1;
            *out++ = '\n';
        } else if ((unsigned char)*in < 0x80) {
            *out++ = *in++;
        } else {
            uint32_t character = 0;
            in += utf8_read(in, &character);
            int twin = plain_twin(character);
            if (twin != 0)
                out += utf8_write(out, twin < 0 ? character : (uint32_t)twin);
        }
    }
    *out = '\0';
    file->bytes = (size_t)(out - file->text);
}

/* `file` holds the raw bytes and a terminator. */
static bool decode(const char *name, diagnostics_t *diagnostics, textfile_t *file)
{
    if (!make_utf8(name, diagnostics, file)) {
        textfile_free(file);
        return false;
    }
    make_plain(file);
    return true;
}

bool textfile_decode(const char *name, const void *raw, size_t raw_bytes, diagnostics_t *diagnostics, textfile_t *file)
{
    *file = (textfile_t){.text = must_calloc(raw_bytes + 1, 1), .bytes = raw_bytes};
    if (raw_bytes != 0)
        memcpy(file->text, raw, raw_bytes);
    return decode(name, diagnostics, file);
}

/* Stops soon after `max_bytes`, and leaves room for a terminator. Returns 0 or an errno. */
static int read_bytes(const char *path, size_t max_bytes, bytes_t *raw)
{
    VEC_RESERVE(raw, (size_t)READ_BYTES + 1);
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return errno;
    size_t got = READ_BYTES;
    while (got == READ_BYTES && raw->count <= max_bytes) {
        VEC_RESERVE(raw, raw->count + READ_BYTES + 1);
        got = fread(raw->at + raw->count, 1, READ_BYTES, stream);
        raw->count += got;
    }
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    return error;
}

bool textfile_read_raw(const char *path, size_t max_bytes, diagnostics_t *diagnostics, textfile_t *file)
{
    *file = (textfile_t){0};
    bytes_t raw = {0};
    int error = read_bytes(path, max_bytes, &raw);
    if (error == 0 && raw.count <= max_bytes) {
        raw.at[raw.count] = '\0';
        *file = (textfile_t){.text = raw.at, .bytes = raw.count};
        return true;
    }
    if (error != 0)
        diagnostics_error(diagnostics, (file_line_t){path, 0}, "cannot read the file: %s", strerror(error));
    else
        diagnostics_error(diagnostics, (file_line_t){path, 0}, "the file is too large; the limit is %zu bytes",
                          max_bytes);
    VEC_FREE(&raw);
    return false;
}

bool textfile_read(const char *path, size_t max_bytes, diagnostics_t *diagnostics, textfile_t *file)
{
    return textfile_read_raw(path, max_bytes, diagnostics, file) && decode(path, diagnostics, file);
}

char *textfile_next_line(textfile_t *file)
{
    if (file->next >= file->bytes)
        return NULL;
    char *line = file->text + file->next;
    char *end = strchrnul(line, '\n');
    *end = '\0';
    file->next += (size_t)(end - line) + 1;
    file->line++;
    return line;
}

void textfile_free(textfile_t *file)
{
    free(file->text);
    *file = (textfile_t){0};
}

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

char *text_trim(char *text)
{
    while (is_space(*text))
        text++;
    char *end = text + strlen(text);
    while (end > text && is_space(end[-1]))
        end--;
    *end = '\0';
    return text;
}
