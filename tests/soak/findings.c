#include "tests/soak/findings.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool soak_fault(soak_findings_t *findings, const char *format, ...)
{
    if (findings->fault[0])
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(findings->fault, sizeof findings->fault, format, arguments);
    va_end(arguments);
    return false;
}

void soak_print_counts(const soak_findings_t *findings)
{
#define PRINT(name, is_needed) printf(#name "=%" PRIu64 " ", findings->name);
    SOAK_COUNTS(PRINT)
#undef PRINT
    putchar('\n');
}

const char *soak_unmet(const soak_findings_t *findings)
{
#define CHECK(name, is_needed)                                                                                         \
    if ((is_needed) && !findings->name)                                                                                \
        return #name;
    SOAK_COUNTS(CHECK)
#undef CHECK
    return NULL;
}
