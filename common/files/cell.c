#include "common/files/cell.h"

#include "common/base/units.h"

#include <string.h>

#define DIGITS "0123456789"

enum { GROUP_DIGITS = 3 };

static const number_format_t any = {0, INT64_MIN, INT64_MAX, ROUND_NEAREST};

static const char *skip_sign(const char *cell)
{
    return cell + (*cell == '-' || *cell == '+');
}

static bool starts_thousands(const char *digits)
{
    size_t count = strspn(digits, DIGITS);
    return count >= 1 && count <= GROUP_DIGITS && digits[0] != '0';
}

bool cell_is_ambiguous(const char *cell)
{
    const char *mark = strpbrk(cell, ".,");
    const char *digits = skip_sign(cell);
    return mark && starts_thousands(digits) && digits + strspn(digits, DIGITS) == mark &&
           strspn(mark + 1, DIGITS) == GROUP_DIGITS && mark[1 + GROUP_DIGITS] == '\0';
}

/* The decimal mark of a cell that is not ambiguous: its last point or comma, unless that one is repeated. */
static const char *find_decimal_mark(const char *cell)
{
    const char *last = NULL;
    for (const char *at = cell; *at; at++)
        if (*at == '.' || *at == ',')
            last = at;
    return last && strchr(cell, *last) == last ? last : NULL;
}

/* Drops thousands marks where each is the same and has three digits after it, and makes the decimal mark a point.
 * Whatever else is there stays, for the parser to refuse. */
static bool rewrite(const char *cell, const char *decimal_mark, char plain[CELL_NUMBER_BYTES])
{
    if (strlen(cell) >= CELL_NUMBER_BYTES)
        return false;
    const char *digits = skip_sign(cell);
    const char *at = digits + strspn(digits, DIGITS);
    char *out = mempcpy(plain, cell, (size_t)(at - cell));
    bool grouped = starts_thousands(digits) && *at && strchr("., '", *at);
    for (const char *first = at; grouped && at != decimal_mark && *at == *first; at += 1 + GROUP_DIGITS) {
        if (strspn(at + 1, DIGITS) != GROUP_DIGITS)
            return false;
        out = mempcpy(out, at + 1, GROUP_DIGITS);
    }
    memcpy(out, at, strlen(at) + 1);
    if (at == decimal_mark)
        *out = '.';
    return true;
}

bool cell_is_number(const char *cell)
{
    char plain[CELL_NUMBER_BYTES];
    int64_t unused = 0;
    return rewrite(cell, find_decimal_mark(cell), plain) && number_parse(plain, &any, &unused) != NUMBER_INVALID;
}

bool cell_has_exponent(const char *cell)
{
    return strpbrk(cell, "eE") && cell_is_number(cell);
}

void cell_observe(decimal_marks_t *marks, const char *cell)
{
    const char *mark = cell_is_ambiguous(cell) ? NULL : find_decimal_mark(cell);
    if (!mark || !cell_is_number(cell))
        return;
    marks->padded |= strspn(mark + 1, DIGITS) == GROUP_DIGITS && strcmp(mark + GROUP_DIGITS, "0") == 0;
    marks->point |= *mark == '.';
    marks->comma |= *mark == ',';
    marks->long_comma |= *mark == ',' && strspn(mark + 1, DIGITS) >= GROUP_DIGITS;
}

/* 0 if the table does not show it, or shows both. */
static int decimal_mark_of(const decimal_marks_t *marks)
{
    if (marks->comma)
        return marks->point ? 0 : ',';
    return marks->point || marks->comma_separated ? '.' : 0;
}

/* A sheet that writes 12,5 drops zeros at the end, so its 1,200 was typed or pasted by someone with other habits.
 * Likewise a whole number has three decimals only from a program that pads every number. */
static bool is_surely_decimal(const char *mark, cell_kind_t kind, const decimal_marks_t *marks)
{
    if (*mark != decimal_mark_of(marks))
        return false;
    if (kind != CELL_DECIMAL)
        return kind == CELL_WHOLE && marks->padded;
    return *mark == '.' || marks->long_comma || mark[GROUP_DIGITS] != '0';
}

/* Whether an exponent stands for digits that are not written: a narrow column shows 1234567 as 1.23E+06. */
static bool has_lost_digits(const char *plain)
{
    const char *letter = strpbrk(plain, "eE");
    int64_t exponent = 0;
    if (!letter || number_parse(plain, &any, &exponent) == NUMBER_INVALID ||
        number_parse(letter + 1, &any, &exponent) != NUMBER_OK)
        return false;
    const char *point = strchr(plain, '.');
    return exponent > (point ? letter - point - 1 : 0);
}

const char *cell_to_plain(const char *cell, cell_kind_t kind, const decimal_marks_t *marks,
                          char plain[CELL_NUMBER_BYTES])
{
    if (cell_is_failed_formula(cell))
        return CELL_IS_FAILURE;
    const char *mark = find_decimal_mark(cell);
    if (mark && cell_is_ambiguous(cell) && !is_surely_decimal(mark, kind, marks)) {
        if (kind == CELL_DECIMAL || decimal_mark_of(marks) == 0 || decimal_mark_of(marks) == *mark)
            return "is ambiguous: the mark may be for thousands or decimals (save with no thousands marks and at most "
                   "two decimals)";
        mark = NULL;
    }
    if (!rewrite(cell, mark, plain))
        return cell_cause(NUMBER_INVALID);
    return has_lost_digits(plain) ? CELL_HAS_EXPONENT : NULL;
}

const char *cell_cause(number_status_t status)
{
    static const char *const causes[] = {
        [NUMBER_OK] = NULL,
        [NUMBER_INVALID] = "is not a number",
        [NUMBER_OUT_OF_RANGE] = "is out of range",
        [NUMBER_TOO_PRECISE] = "is not a whole number",
    };
    return causes[status];
}

/* Each language has its own words. They are in capitals and end in ! or ?, but for "not available". */
bool cell_is_failed_formula(const char *cell)
{
    static const char *const unavailable[] = {"#N/A", "#NV",  "#N/D",           "#N/B",          "#N/V",
                                              "#I/T", "#YOK", "#\u041d/\u0414", "#HI\u00c1NYZIK"};
    if (*cell != '#' || !cell[1] || strpbrk(cell, " abcdefghijklmnopqrstuvwxyz"))
        return false;
    if (!cell[strspn(cell, "#")] || strchr("!?", cell[strlen(cell) - 1]))
        return true;
    for (size_t i = 0; i < COUNT_OF(unavailable); i++)
        if (strcmp(cell, unavailable[i]) == 0)
            return true;
    return false;
}
