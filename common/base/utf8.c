#include "common/base/utf8.h"

size_t utf8_read(const char *text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    *character = at[0];
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xc0 || at[0] >= 0xf8)
        return 0;
    size_t bytes = (size_t)2 + (at[0] >= 0xe0) + (at[0] >= 0xf0);
    uint32_t value = at[0] & (0x7fU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (at[i] & 0x3fU);
    }
    if (value < least[bytes] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
        return 0;
    *character = value;
    return bytes;
}

size_t utf8_write(char *text, uint32_t character)
{
    static const uint32_t lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t bytes = (size_t)1 + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    for (size_t i = bytes - 1; i > 0; i--, character >>= 6)
        text[i] = (char)(0x80 | (character & 0x3f));
    text[0] = (char)(lead[bytes] | character);
    return bytes;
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
