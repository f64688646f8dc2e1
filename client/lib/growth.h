/* The structs that callers fill in start with their size, so that later releases can add fields. */
#ifndef CLIENT_LIB_GROWTH_H
#define CLIENT_LIB_GROWTH_H

#include "client/agro.h"

#include <assert.h>

/* A larger size is taken for one that was never set. */
enum { GROWN_BYTES_MAX = 1024 };

/* A field that fitted into padding at the end would not change the size, and earlier programs leave garbage there. */
#define ENDS_WITH(type, field) (offsetof(type, field) + sizeof((type *)0)->field == sizeof(type))
static_assert(ENDS_WITH(agro_config_t, lease_us) && ENDS_WITH(agro_area_t, reserved) &&
                  ENDS_WITH(agro_survey_t, reserved),
              "pad these by hand");

/* Whether it is zero from `known_bytes` up to its size, and so asks for nothing that this release would ignore. */
static inline bool lib_rest_is_zero(const void *given, size_t known_bytes, size_t bytes)
{
    for (size_t i = known_bytes; i < bytes; i++)
        if (((const unsigned char *)given)[i])
            return false;
    return true;
}

#endif
