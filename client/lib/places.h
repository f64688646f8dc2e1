/* Where a client looks for the cluster: a run folder, an address, or a list of addresses that it tries in turn. Only
 * the leader of a world listens, so the one that answers is that. */
#ifndef CLIENT_LIB_PLACES_H
#define CLIENT_LIB_PLACES_H

#include "client/agro.h"

enum { PLACES_MAX = 16, PLACE_BYTES = 300 };

typedef struct {
    char address[PLACE_BYTES]; /* only in a list */
    bool uses_ipv6;
    bool other_family_failed; /* the last attempt here found nobody, and was the first of a pair */
    unsigned rebuffs;         /* attempts in a row that were turned away in the handshake */
} lib_place_t;

typedef struct {
    lib_place_t at[PLACES_MAX];
    unsigned count, current;
    unsigned failures; /* attempts since the last session */
} lib_places_t;

/* Takes NULL for a run folder. */
agro_status_t lib_places_read(lib_places_t *places, const char *text, agro_error_t *error);

#endif
