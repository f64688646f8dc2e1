#include "common/base/number.h"

#include "common/base/units.h"

#include <stdio.h>
#include <strings.h>

/* More than any text has digits, so that clamping to it changes nothing. */
#define EXPONENT_MAX INT64_C(1000000000000)

/* A number as written. Its digits are those of `whole`, then those of `fraction`. */
typedef struct {
    const char *whole, *fraction;
    int64_t whole_count, fraction_count, exponent;
    bool negative, has_exponent;
} decimal_t;

/* A decimal without its sign, cut off after some place. */
typedef struct {
    uint64_t kept;
    bool overflowed, inexact, half_or_more;
} magnitude_t;

static int64_t skip_digits(const char **at)
{
    const char *start = *at;
    while (**at >= '0' && **at <= '9')
        ++*at;
    return *at - start;
}

static bool skip_sign(const char **at)
{
    bool negative = **at == '-';
    if (negative || **at == '+')
        ++*at;
    return negative;
}

static bool scan_exponent(const char *at, int64_t *exponent)
{
    bool negative = skip_sign(&at);
    const char *digit = at;
    if (skip_digits(&at) == 0 || *at)
        return false;
    int64_t size = 0;
    for (; digit < at; digit++)
        size = MIN(size * 10 + (*digit - '0'), EXPONENT_MAX);
    *exponent = negative ? -size : size;
    return true;
}

static bool scan(const char *at, decimal_t *decimal)
{
    *decimal = (decimal_t){.negative = skip_sign(&at)};
    decimal->whole = at;
    decimal->whole_count = skip_digits(&at);
    if (*at == '.')
        at++;
    decimal->fraction = at;
    decimal->fraction_count = skip_digits(&at);
    if (decimal->whole_count + decimal->fraction_count == 0)
        return false;
    decimal->has_exponent = *at == 'e' || *at == 'E';
    return decimal->has_exponent ? scan_exponent(at + 1, &decimal->exponent) : *at == '\0';
}

static void append_digit(magnitude_t *magnitude, unsigned digit)
{
    magnitude->overflowed |= __builtin_mul_overflow(magnitude->kept, 10U, &magnitude->kept);
    magnitude->overflowed |= __builtin_add_overflow(magnitude->kept, digit, &magnitude->kept);
}

static magnitude_t cut(const decimal_t *decimal, int decimals)
{
    magnitude_t magnitude = {0};
    int64_t written = decimal->whole_count + decimal->fraction_count;
    int64_t wanted = decimal->whole_count + decimal->exponent + decimals;
    for (int64_t i = 0; i < written; i++) {
        const char *at = i < decimal->whole_count ? &decimal->whole[i] : &decimal->fraction[i - decimal->whole_count];
        unsigned digit = (unsigned)(*at - '0');
        if (i < wanted)
            append_digit(&magnitude, digit);
        magnitude.inexact |= i >= wanted && digit != 0;
        magnitude.half_or_more |= i == wanted && digit >= 5;
    }
    for (int64_t i = written; i < wanted && magnitude.kept != 0 && !magnitude.overflowed; i++)
        append_digit(&magnitude, 0);
    return magnitude;
}

number_status_t number_parse(const char *text, const number_format_t *format, int64_t *value)
{
    decimal_t decimal;
    if (!scan(text, &decimal))
        return NUMBER_INVALID;
    magnitude_t magnitude = cut(&decimal, format->decimals);
    if ((format->rounding == ROUND_UP && magnitude.inexact) ||
        (format->rounding == ROUND_NEAREST && magnitude.half_or_more))
        magnitude.overflowed |= __builtin_add_overflow(magnitude.kept, 1U, &magnitude.kept);

    int64_t result = 0;
    if (magnitude.overflowed || __builtin_mul_overflow(magnitude.kept, decimal.negative ? -1 : 1, &result))
        return NUMBER_OUT_OF_RANGE;
    if (result < format->min || result > format->max || (decimal.negative && magnitude.inexact && format->min >= 0))
        return NUMBER_OUT_OF_RANGE;
    if (format->rounding == ROUND_NEVER && magnitude.inexact)
        return NUMBER_TOO_PRECISE;
    *value = result;
    return NUMBER_OK;
}

number_status_t number_parse_id(const char *text, uint64_t *id)
{
    decimal_t decimal;
    if (!scan(text, &decimal) || decimal.has_exponent)
        return NUMBER_INVALID;
    magnitude_t magnitude = cut(&decimal, 0);
    if (magnitude.overflowed || (decimal.negative && (magnitude.kept != 0 || magnitude.inexact)))
        return NUMBER_OUT_OF_RANGE;
    if (magnitude.inexact)
        return NUMBER_TOO_PRECISE;
    *id = magnitude.kept;
    return NUMBER_OK;
}

bool number_parse_flag(const char *text, bool *flag)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *flag = i % 2 == 1;
            return true;
        }
    }
    return false;
}

char *number_print_padded(char text[NUMBER_TEXT_BYTES], int64_t value, int decimals)
{
    char digits[NUMBER_TEXT_BYTES];
    int count = 0;
    for (uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value; rest != 0 || count <= decimals; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);

    char *at = text;
    if (value < 0)
        *at++ = '-';
    while (count > 0) {
        if (count == decimals)
            *at++ = '.';
        *at++ = digits[--count];
    }
    *at = '\0';
    return text;
}

char *number_print(char text[NUMBER_TEXT_BYTES], int64_t value, int decimals)
{
    for (; decimals > 0 && value % 10 == 0; decimals--)
        value /= 10;
    return number_print_padded(text, value, decimals);
}

char *number_describe(char text[NUMBER_RANGE_BYTES], const number_format_t *format)
{
    char min[NUMBER_TEXT_BYTES];
    char max[NUMBER_TEXT_BYTES];
    snprintf(text, NUMBER_RANGE_BYTES, "a %snumber from %s to %s", format->decimals == 0 ? "whole " : "",
             number_print(min, format->min, format->decimals), number_print(max, format->max, format->decimals));
    return text;
}
