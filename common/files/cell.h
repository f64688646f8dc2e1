/* Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with thousands marked. */
#ifndef COMMON_FILES_CELL_H
#define COMMON_FILES_CELL_H

#include "common/base/number.h"

#define CELL_HAS_EXPONENT "has an exponent, so digits may be lost (format the column as text, and enter it again)"
#define CELL_IS_FAILURE "is a spreadsheet's error in place of a value (mend the formula or widen the column)"

enum { CELL_NUMBER_BYTES = 128 };

/* What a table's clear numbers, such as 12,5 or 1.234,5, show of its decimal mark. A zeroed one has seen none. */
typedef struct {
    bool point, comma;
    bool long_comma;      /* a decimal comma with three or more digits after it */
    bool padded;          /* three decimals that end in 0, as in 0.500 or 1200.000 */
    bool comma_separated; /* such a table uses the point unless it shows otherwise */
} decimal_marks_t;

/* Whether its one mark could stand for decimals or for thousands: 1,200 or 12.345, but not 0,125 or 1234.567. */
bool cell_is_ambiguous(const char *cell);

/* Whether it is a number in any of those styles, even an ambiguous one. */
bool cell_is_number(const char *cell);

/* Whether it is a number such as 1.8E+19. */
bool cell_has_exponent(const char *cell);

void cell_observe(decimal_marks_t *marks, const char *cell);

typedef enum {
    CELL_DECIMAL,
    CELL_WHOLE,
    CELL_WHOLE_AMONG_BARE, /* in a column where some number has no mark, as 950 beside 2.000 */
} cell_kind_t;

/* Rewrites the cell as number_parse takes it. Returns NULL, or the cause of refusing it, such as "is not a number".
 * `kind` and `marks` are read only if the cell is ambiguous. */
const char *cell_to_plain(const char *cell, cell_kind_t kind, const decimal_marks_t *marks,
                          char plain[CELL_NUMBER_BYTES]);

/* A parser's failure in the same words. */
const char *cell_cause(number_status_t status);

/* Whether it is what a spreadsheet shows in place of a value, such as #REF!, #NV or ########. */
bool cell_is_failed_formula(const char *cell);

#endif
