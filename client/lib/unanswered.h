/* Requests that have been packed, kept in order until they are answered, so that a new connection can send them again.
 */
#ifndef CLIENT_LIB_UNANSWERED_H
#define CLIENT_LIB_UNANSWERED_H

#include "client/lib/transport.h"
#include "proto/agro.pb-c.h"

typedef enum { ASKED_BY_GAME, ASKED_FOR_MIRROR, ASKED_FOR_ROUND /* the mirror's dump of everything */ } lib_asker_t;

typedef struct lib_letter {
    struct lib_letter *next;
    uint64_t key; /* a batch's number or a question's tag; they rise */
    size_t commands;
    uint64_t step_until, step_ticks;
    bool survey; /* its answer holds pictures, not entities */
    bool watch;  /* its answer puts its area in force */
    lib_asker_t asker;
    zmq_msg_t request, body;
} lib_letter_t;

/* A zeroed one is empty. */
typedef struct {
    lib_letter_t *first, *last;
    size_t count, commands, bytes;
} lib_unanswered_t;

/* `commands` may be NULL. Returns NULL if memory ran out. */
lib_letter_t *lib_unanswered_add(lib_unanswered_t *unanswered, uint64_t key, const Agro__Request *request,
                                 const Agro__Commands *commands);

/* NULL and false if there is none with that key. */
const lib_letter_t *lib_unanswered_find(const lib_unanswered_t *unanswered, uint64_t key);
bool lib_unanswered_remove(lib_unanswered_t *unanswered, uint64_t key);

void lib_unanswered_free(lib_unanswered_t *unanswered);

void lib_letter_send(lib_letter_t *letter, lib_transport_t *transport);

/* Sends a request that is not kept. False if memory ran out. */
bool lib_request_send(const Agro__Request *request, lib_transport_t *transport);

#endif
