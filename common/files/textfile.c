#include "common/files/textfile.h"

#include "common/base/units.h"
#include "common/base/utf8.h"
#include "common/base/vec.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { READ_BYTES = 1 << 16, SNIFF_BYTES = 256, END_OF_FILE_MARK = 0x1a };

typedef VEC(char) bytes_t;

static bool starts_with(const char *raw, size_t raw_bytes, const char *prefix, size_t prefix_bytes)
{
    return raw_bytes >= prefix_bytes && memcmp(raw, prefix, prefix_bytes) == 0;
}

static file_line_t place_of(const char *name, const char *text, const char *at)
{
    file_line_t place = {name, 1};
    for (; text < at; text++)
        place.line += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return place;
}

/* The first byte of a terminated string that is not valid UTF-8, or its terminator. */
static const char *skip_utf8(const char *text)
{
    uint32_t character = 0;
    for (size_t bytes = 1; *text && bytes != 0; text += bytes)
        bytes = (unsigned char)*text < 0x80 ? 1 : utf8_read(text, &character);
    return text;
}

static bool is_ascii(const char *at, const char *end)
{
    while (at < end && (unsigned char)*at < 0x80)
        at++;
    return at == end;
}

/* NULL if the text has single bytes for ASCII. Without a mark, UTF-16 shows by a zero in every other byte. */
static const char *wide_encoding(const char *raw, size_t raw_bytes)
{
    if (starts_with(raw, raw_bytes, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (starts_with(raw, raw_bytes, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    if (starts_with(raw, raw_bytes, "\xff\xfe", 2))
        return "UTF-16LE";
    if (starts_with(raw, raw_bytes, "\xfe\xff", 2))
        return "UTF-16BE";
    size_t sample = MIN(raw_bytes, SNIFF_BYTES);
    size_t zeros[2] = {0};
    for (size_t i = 0; i < sample; i++)
        zeros[i % 2] += raw[i] == '\0';
    if (zeros[1] > sample / 8 && zeros[0] <= zeros[1] / 8)
        return "UTF-16LE";
    if (zeros[0] > sample / 8 && zeros[1] <= zeros[0] / 8)
        return "UTF-16BE";
    return NULL;
}

/* Replaces the file's text with UTF-8. */
static bool convert(const char *name, const char *encoding, diagnostics_t *report, textfile_t *file)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        diagnostics_error(report, (file_line_t){name, 0}, "this system cannot read %s; save the file as UTF-8",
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
        diagnostics_error(report, place_of(name, text, out),
                          "this is neither UTF-8 nor whole %s; save the file as UTF-8", encoding);
    free(file->text);
    *file = (textfile_t){.text = text, .bytes = (size_t)(out - text)};
    return whole;
}

static bool make_utf8(const char *name, diagnostics_t *report, textfile_t *file)
{
    if (starts_with(file->text, file->bytes, "PK\3\4", 4) ||
        starts_with(file->text, file->bytes, "\xd0\xcf\x11\xe0", 4)) {
        diagnostics_error(report, (file_line_t){name, 0},
                          "this is a workbook or an archive; save it as CSV or plain text");
        return false;
    }
    const char *wide = wide_encoding(file->text, file->bytes);
    if (wide && !convert(name, wide, report, file))
        return false;
    const char *zero = memchr(file->text, '\0', file->bytes);
    if (zero) {
        diagnostics_error(report, place_of(name, file->text, zero),
                          "a zero byte: the file is damaged or is not text; save it as UTF-8");
        return false;
    }
    const char *broken = skip_utf8(file->text);
    if (!*broken)
        return true;
    file_line_t place = place_of(name, file->text, broken);
    if (!is_ascii(file->text, broken)) {
        diagnostics_error(report, place, "damaged UTF-8, or a mix of encodings; save the file again as UTF-8");
        return false;
    }
    diagnostics_warning(report, place, "this is not UTF-8, so the file is read as Windows-1252");
    return convert(name, "WINDOWS-1252", report, file);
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
            in += in[1] == '\r' && in[2] == '\n' ? 2 : 1; /* CR CR LF is CRLF that was converted twice */
            in += *in == '\n';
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
    if (out > file->text && out[-1] == END_OF_FILE_MARK)
        out--;
    *out = '\0';
    file->bytes = (size_t)(out - file->text);
}

/* `file` holds the raw bytes and a terminator. */
static bool decode(const char *name, diagnostics_t *report, textfile_t *file)
{
    if (!make_utf8(name, report, file)) {
        textfile_free(file);
        return false;
    }
    make_plain(file);
    return true;
}

bool textfile_decode(const char *name, const void *raw, size_t raw_bytes, diagnostics_t *report, textfile_t *file)
{
    *file = (textfile_t){.text = must_calloc(raw_bytes + 1, 1), .bytes = raw_bytes};
    if (raw_bytes != 0)
        memcpy(file->text, raw, raw_bytes);
    return decode(name, report, file);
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

bool textfile_read(const char *path, size_t max_bytes, diagnostics_t *report, textfile_t *file)
{
    *file = (textfile_t){0};
    bytes_t raw = {0};
    int error = read_bytes(path, max_bytes, &raw);
    if (error == 0 && raw.count <= max_bytes) {
        raw.at[raw.count] = '\0';
        *file = (textfile_t){.text = raw.at, .bytes = raw.count};
        return decode(path, report, file);
    }
    if (error != 0)
        diagnostics_error(report, (file_line_t){path, 0}, "cannot read the file: %s", strerror(error));
    else
        diagnostics_error(report, (file_line_t){path, 0}, "the file is too large; the limit is %zu bytes", max_bytes);
    VEC_FREE(&raw);
    return false;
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
