/* One character of UTF-8 at a time, through utf8proc. libagro does not link that, so it may not call these. */
#ifndef COMMON_BASE_UTF8_H
#define COMMON_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Reads the character at the start of a terminated string. Returns its length in bytes, or 0 if it is not valid. */
size_t utf8_read(const char *text, uint32_t *character);

/* Writes 1 to 4 bytes, with no terminator, and returns how many. */
size_t utf8_write(char *text, uint32_t character);

/* With the characters that break a line or turn the direction of writing. */
static inline bool utf8_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

/* Writes control characters and broken UTF-8 as \xNN, so that the text cannot forge a line or steer a terminal. */
void utf8_print_escaped(FILE *stream, const char *text);

#endif
