#include "common/base/complain.h"

#include "common/base/utf8.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 2048 };

int complain(int status, const char *format, ...)
{
    char message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fputs("agro: ", stderr);
    utf8_print_escaped(stderr, message);
    fputc('\n', stderr);
    return status;
}
