#include "common/base/utf8.h"

#include <string.h>
#include <utf8proc.h>

/* ASCII skips the library, since two calls for each letter of each name would slow the load of a spawn table. */
enum { ASCII_END = 0x80, CHARACTER_BYTES_MAX = 4 };

size_t utf8_read(const char *text, uint32_t *character)
{
    *character = (unsigned char)*text;
    if (*character < ASCII_END)
        return 1;
    int32_t read = 0;
    ptrdiff_t bytes = utf8proc_iterate((const uint8_t *)text, (ptrdiff_t)strnlen(text, CHARACTER_BYTES_MAX), &read);
    *character = (uint32_t)read;
    return bytes < 0 ? 0 : (size_t)bytes;
}

size_t utf8_write(char *text, uint32_t character)
{
    *text = (char)character;
    return character < ASCII_END ? 1 : (size_t)utf8proc_encode_char((int32_t)character, (uint8_t *)text);
}

void utf8_print_escaped(FILE *stream, const char *text)
{
    const char *plain = text;
    while (*text) {
        uint32_t character = 0;
        size_t bytes = utf8_read(text, &character);
        if (bytes != 0 && !utf8_is_control(character)) {
            text += bytes;
            continue;
        }
        fprintf(stream, "%.*s\\x%02x", (int)(text - plain), plain, (unsigned char)*text);
        plain = ++text;
    }
    fputs(plain, stream);
}
