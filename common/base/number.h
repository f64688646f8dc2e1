/* Numbers and flags as people type them. Decimals go to and from fixed point exactly, never through a float, and
 * whatever the locale. Each parser takes the whole string, with no space around it, and sets its result only on
 * success. */
#ifndef COMMON_BASE_NUMBER_H
#define COMMON_BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    NUMBER_OK,
    NUMBER_INVALID, /* not a number */
    NUMBER_OUT_OF_RANGE,
    NUMBER_TOO_PRECISE, /* in range, but with a fraction that the format cannot hold */
} number_status_t;

/* What becomes of digits beyond the last decimal place. Zeros there never matter. */
typedef enum {
    ROUND_NEVER,   /* NUMBER_TOO_PRECISE: for whole numbers */
    ROUND_NEAREST, /* halves away from 0: for distances and multipliers */
    ROUND_UP,      /* away from 0: for durations */
} number_rounding_t;

typedef struct {
    int decimals;     /* 0 to 18: the result is the number times 10 to this power */
    int64_t min, max; /* of the result */
    number_rounding_t rounding;
} number_format_t;

enum { NUMBER_TEXT_BYTES = 24, NUMBER_RANGE_BYTES = 96 };

/* Takes "12", "-0.5", "+.5", "1200.0" and "1e6". A number below 0 never rounds into a range that starts at 0. */
number_status_t number_parse(const char *text, const number_format_t *format, int64_t *value);

/* 0 to 2^64-1. Takes "12" and "12.0" but no exponent, since an id that is written with one has lost digits. */
number_status_t number_parse_id(const char *text, uint64_t *id);

/* true/false, yes/no, on/off or 1/0, in any letter case. */
bool number_parse_flag(const char *text, bool *flag);

/* Both return `text`. 150 with 2 decimals prints as "1.5", and as "1.50" when padded. */
char *number_print(char text[NUMBER_TEXT_BYTES], int64_t value, int decimals);
char *number_print_padded(char text[NUMBER_TEXT_BYTES], int64_t value, int decimals);

/* Such as "a whole number from 2 to 4096", for messages. Returns `text`. */
char *number_describe(char text[NUMBER_RANGE_BYTES], const number_format_t *format);

#endif
