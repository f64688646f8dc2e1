#include "tools/bake/tiled_file.h"

#include "common/base/number.h"
#include "common/base/units.h"
#include "common/files/textfile.h"
#include "tools/bake/tiled_xml.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static json_t *parse(const char *path, const textfile_t *text, diagnostics_t *diagnostics)
{
    char first = text->text[strspn(text->text, " \t\n")];
    if (!first) {
        diagnostics_error(diagnostics, (file_line_t){path, 0}, "the file is empty");
        return NULL;
    }
    if (first == '<')
        return tiled_xml_parse(path, text->text, text->bytes, diagnostics);
    json_error_t error;
    json_t *root = json_loadb(text->text, text->bytes, 0, &error);
    if (root)
        return root;
    bool is_at_end = json_error_code(&error) == json_error_premature_end_of_input ||
                     ((size_t)error.position == text->bytes && text->text[text->bytes - 1] != '}');
    diagnostics_error(diagnostics, (file_line_t){path, (unsigned)MAX(error.line, 0)}, "%s: %s",
                      is_at_end ? "the file is cut short" : "neither XML nor valid JSON", error.text);
    return NULL;
}

bool tiled_file_open(tiled_file_t *file, const char *path, const char *kind, diagnostics_t *diagnostics)
{
    *file = (tiled_file_t){.diagnostics = diagnostics};
    snprintf(file->path, sizeof file->path, "%s", path);
    textfile_t text;
    if (!textfile_read(path, TILED_FILE_BYTES_MAX, diagnostics, &text))
        return false;
    file->root = parse(path, &text, diagnostics);
    textfile_free(&text);
    const char *found = tiled_text(file, file->root, "type");
    if (*found && strcmp(found, kind) != 0)
        return tiled_fail(file, "this is a '%.40s', not a Tiled %s", found, kind);
    /* The oldest JSON files do not say what they are. */
    if (!*found && !json_object_get(file->root, "tilewidth"))
        return tiled_fail(file, "this is not a Tiled %s", kind);
    return tiled_is_good(file);
}

bool tiled_file_open_from(tiled_file_t *file, const char *name, const char *kind, const tiled_file_t *from)
{
    *file = (tiled_file_t){.diagnostics = from->diagnostics};
    if (!tiled_is_good(from))
        return false;
    const char *slash = name[0] == '/' ? NULL : strrchr(from->path, '/');
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - from->path) : 0, from->path, name) >= PATH_MAX)
        return tiled_fail(from, "the path of the %s '%.80s...' is too long", kind, name);
    if (tiled_file_open(file, path, kind, from->diagnostics))
        return true;
    diagnostics_error(from->diagnostics, (file_line_t){from->path, 0}, "%sit needs the %s '%.200s'", from->place, kind,
                      name);
    return false;
}

void tiled_file_close(tiled_file_t *file)
{
    json_decref(file->root);
    file->root = NULL;
}

bool tiled_is_good(const tiled_file_t *file)
{
    return file->diagnostics->errors == 0;
}

bool tiled_fail(const tiled_file_t *file, const char *format, ...)
{
    if (!tiled_is_good(file))
        return false;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    diagnostics_error(file->diagnostics, (file_line_t){file->path, 0}, "%s%s", file->place, cause);
    return false;
}

const char *tiled_text(const tiled_file_t *file, const json_t *node, const char *key)
{
    const json_t *value = json_object_get(node, key);
    if (json_is_string(value))
        return json_string_value(value);
    if (value)
        tiled_fail(file, "'%s' must be text", key);
    return "";
}

json_t *tiled_list(const tiled_file_t *file, const json_t *node, const char *key)
{
    json_t *value = json_object_get(node, key);
    if (json_is_array(value))
        return value;
    if (value)
        tiled_fail(file, "'%s' must be a list", key);
    return NULL;
}

/* NAN if it is not a number. */
static double number_of(const json_t *value)
{
    if (json_is_number(value))
        return json_number_value(value);
    const char *text = json_string_value(value);
    if (!text)
        return NAN;
    char *end = NULL;
    double number = strtod(text, &end);
    return end == text || *end ? NAN : number;
}

static void refuse(const tiled_file_t *file, const char *key, const json_t *value, const char *sort, int64_t min,
                   int64_t max)
{
    char *shown = json_dumps(value, JSON_ENCODE_ANY);
    tiled_fail(file, "'%s' is %.40s; it must be %s from %" PRId64 " to %" PRId64, key, shown ? shown : "missing", sort,
               min, max);
    free(shown);
}

double tiled_number(const tiled_file_t *file, const json_t *node, const char *key)
{
    const json_t *value = json_object_get(node, key);
    double number = value ? number_of(value) : 0;
    if (fabs(number) <= TILED_NUMBER_MAX)
        return number;
    refuse(file, key, value, "a number", -TILED_NUMBER_MAX, TILED_NUMBER_MAX);
    return 0;
}

int64_t tiled_whole(const tiled_file_t *file, const json_t *node, const char *key, int64_t min, int64_t max)
{
    const json_t *value = json_object_get(node, key);
    double number = value ? number_of(value) : 0;
    if (number >= (double)min && number <= (double)max && number == floor(number))
        return (int64_t)number;
    refuse(file, key, value, "a whole number", min, max);
    return MAX(min, 0);
}

bool tiled_is_set(const json_t *value)
{
    const char *text = json_string_value(value);
    bool flag = false;
    if (text && (!*text || number_parse_flag(text, &flag)))
        return flag;
    return value && !json_is_false(value) && !json_is_null(value) && number_of(value) != 0;
}
