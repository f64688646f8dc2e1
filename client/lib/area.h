/* The part of the world whose events a client wants, between agro_area_t and the protocol. */
#ifndef CLIENT_LIB_AREA_H
#define CLIENT_LIB_AREA_H

#include "client/agro.h"
#include "proto/agro.pb-c.h"

/* A zeroed one is the whole world. It points into itself, so it must not move. */
typedef struct {
    agro_area_t shown;
    uint64_t instances[AGRO_AREA_INSTANCES_MAX]; /* rising */
} lib_area_t;

/* Checks a caller's area, which may be NULL. The message points into it. */
agro_status_t lib_area_pack(const agro_area_t *area, Agro__Area *message, agro_error_t *error);

/* The message must be one from lib_area_pack. */
void lib_area_set(lib_area_t *area, const Agro__Area *message);

/* NULL for the whole world. */
const agro_area_t *lib_area_shown(const lib_area_t *area);

bool lib_area_holds(const lib_area_t *area, uint64_t instance, int32_t x, int32_t y);

#endif
