/* Fills in libagro's errors. The library never prints and never ends the process. */
#ifndef CLIENT_LIB_ERROR_H
#define CLIENT_LIB_ERROR_H

#include "client/agro.h"

#include <stdarg.h>
#include <stdio.h>

/* Returns `code`. */
__attribute__((format(printf, 3, 4))) static inline agro_status_t error_set(agro_error_t *error, agro_status_t code,
                                                                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
    return code;
}

static inline agro_status_t error_no_memory(agro_error_t *error)
{
    error_set(error, AGRO_ERROR_SYSTEM, "out of memory");
    return AGRO_ERROR_SYSTEM;
}

#endif
