/* How a program tells the person who started it what is wrong. */
#ifndef COMMON_BASE_COMPLAIN_H
#define COMMON_BASE_COMPLAIN_H

#include <stdlib.h>

/* Beside EXIT_SUCCESS and EXIT_FAILURE: an option or a file cannot be used. */
enum { EXIT_USAGE = 2 };

/* Writes "agro: MESSAGE" as a line on standard error, with control characters escaped, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
