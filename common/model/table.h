/* Tools for tables that are written as macros. Such a table, TABLE(X), calls X once for each of its rows. */
#ifndef COMMON_MODEL_TABLE_H
#define COMMON_MODEL_TABLE_H

#define TABLE_ROWS(TABLE) ((int)sizeof((char[]){TABLE(TABLE_ZERO)}))
#define TABLE_ZERO(...) 0,

/* The words of a table of choices, as strings for an array. */
#define TABLE_WORD(CONSTANT, word) #word,

/* A cell may hold a list of up to 12 items in brackets. EACH(USE, (A(1), B(2))) gives `USE_A(1) USE_B(2)`, and then
 * `USE_` for each empty place, which the user defines as nothing. */
#define EACH(USE, list) EACH_PADDED(USE, EACH_ITEMS list, , , , , , , , , , , , , )
#define EACH_ITEMS(...) __VA_ARGS__
#define EACH_PADDED(...) EACH_OF_12(__VA_ARGS__)
#define EACH_OF_12(U, a, b, c, d, e, f, g, h, i, j, k, l, extra, ...)                                                  \
    U##_##a U##_##b U##_##c U##_##d U##_##e U##_##f U##_##g U##_##h U##_##i U##_##j U##_##k U##_##l                    \
        OVER_12_ITEMS_AT_##extra
#define OVER_12_ITEMS_AT_

#define LIST_LENGTH(list) ((int)sizeof((char[]){EACH(LIST_ZERO, list) 0}) - 1)
#define LIST_ZERO_COLUMN(...) 0,
#define LIST_ZERO_OPTION(...) 0,
#define LIST_ZERO_FIELD(...) 0,
#define LIST_ZERO_

#endif
