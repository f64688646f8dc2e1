/* The numbers, times and names in the sentences of "why". */
#ifndef TOOLS_WHY_PHRASES_H
#define TOOLS_WHY_PHRASES_H

#include "common/base/number.h"
#include "tools/why/inquiry.h"

#include <stdio.h>

/* Returned by value, so that several can stand in one call of fprintf. */
typedef struct {
    char text[NUMBER_TEXT_BYTES];
} figure_t;

figure_t hundredths(uint64_t value);
figure_t seconds_until(const inquiry_t *inquiry, uint64_t tick);

/* Its template, if the inquiry looked it up, and its id. */
void print_name(FILE *out, const inquiry_t *inquiry, uint64_t id);

/* `format` has one %s, for the seconds left. */
#define PRINT_TIMER(out, inquiry, until, format)                                                                       \
    ((until) ? (void)fprintf(out, format, seconds_until(inquiry, until).text) : (void)0)

#endif
