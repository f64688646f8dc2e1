#include "common/base/key_file.h"

#include "common/base/vec.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zmq.h>

enum { LINE_BYTES = 1024, ALLOWED_KEYS_MAX = 65536 };

typedef struct {
    bool secret, read_only;
    char text[KEY_TEXT_BYTES];
    uint8_t key[KEY_BYTES];
} key_line_t;

/* Both return NULL, or what is wrong with the line. */
typedef const char *take_key_t(void *context, const key_line_t *line);

static const char *parse_line(char *text, take_key_t *take, void *context)
{
    static const char blanks[] = " \t\r\n";
    char *rest = NULL;
    const char *word = strtok_r(text, blanks, &rest);
    if (!word || word[0] == '#')
        return NULL;
    key_line_t line = {.secret = strcmp(word, "secret") == 0};
    if (!line.secret && strcmp(word, "public") != 0)
        return "a line starts with public, secret or #";

    word = strtok_r(NULL, blanks, &rest);
    if (!word || strlen(word) != KEY_TEXT_BYTES - 1 || !zmq_z85_decode(line.key, word))
        return "a key is 40 characters of Z85, as `agro keygen` writes it";
    memcpy(line.text, word, KEY_TEXT_BYTES);

    word = strtok_r(NULL, blanks, &rest);
    line.read_only = word && strcmp(word, "read-only") == 0;
    if (line.read_only)
        word = strtok_r(NULL, blanks, &rest);
    if (word && word[0] != '#')
        return "only read-only or a # comment may follow a key";
    return take(context, &line);
}

static bool read_lines(const char *path, take_key_t *take, void *context, char *why, size_t why_bytes)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        (void)snprintf(why, why_bytes, "%s: %s", path, strerror(errno));
        return false;
    }
    char text[LINE_BYTES];
    const char *problem = NULL;
    unsigned number = 0;
    while (!problem && fgets(text, sizeof text, file)) {
        bool whole = strchr(text, '\n') || feof(file);
        bool marked = ++number == 1 && strncmp(text, "\xef\xbb\xbf", 3) == 0;
        problem = whole ? parse_line(text + (marked ? 3 : 0), take, context) : "a line is text of at most 1,022 bytes";
    }
    if (!problem && ferror(file))
        problem = strerror(errno);
    if (problem)
        (void)snprintf(why, why_bytes, "%s:%u: %s", path, number, problem);
    (void)fclose(file);
    return !problem;
}

static const char *take_half(void *context, const key_line_t *line)
{
    key_pair_t *keys = context;
    char *half = line->secret ? keys->secret_key : keys->public_key;
    if (half[0])
        return "a key file holds one public key and at most one secret key";
    memcpy(half, line->text, KEY_TEXT_BYTES);
    return NULL;
}

static const char *check_secret(const char *path, const key_pair_t *keys)
{
    char derived[KEY_TEXT_BYTES];
    struct stat status;
    if (!keys->secret_key[0])
        return "it has no secret key; give the file without .pub";
    if (zmq_curve_public(derived, keys->secret_key) != 0 || strcmp(derived, keys->public_key) != 0)
        return "its public and secret keys are not a pair";
    if (stat(path, &status) == 0 && (status.st_mode & S_IRWXO))
        return "it holds a secret key and is open to other users; run chmod 600 on it";
    return NULL;
}

bool key_file_read(const char *path, bool need_secret, key_pair_t *keys, char *why, size_t why_bytes)
{
    *keys = (key_pair_t){0};
    if (!read_lines(path, take_half, keys, why, why_bytes))
        return false;
    const char *problem = keys->public_key[0] ? NULL : "it has no public key; make a key file with `agro keygen`";
    if (!problem && need_secret)
        problem = check_secret(path, keys);
    if (problem)
        (void)snprintf(why, why_bytes, "%s: %s", path, problem);
    return !problem;
}

static const char *take_allowed(void *context, const key_line_t *line)
{
    allow_list_t *list = context;
    if (line->secret)
        return "a secret key does not belong in an allow-list; add the .pub file";
    if (list->count == ALLOWED_KEYS_MAX)
        return "an allow-list holds at most 65,536 keys";
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(list->at[i].key, line->key, KEY_BYTES) == 0)
            return "this key is already listed";
    allowed_key_t *allowed = VEC_ADD(list);
    memcpy(allowed->key, line->key, KEY_BYTES);
    allowed->read_only = line->read_only;
    return NULL;
}

bool key_file_read_allowed(const char *path, allow_list_t *list, char *why, size_t why_bytes)
{
    *list = (allow_list_t){0};
    if (read_lines(path, take_allowed, list, why, why_bytes))
        return true;
    VEC_FREE(list);
    return false;
}
