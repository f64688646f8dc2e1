/* The mirror: which dumps it needs, and what it makes of events and answers. These do nothing without config.mirror. */
#ifndef CLIENT_LIB_MIRROR_H
#define CLIENT_LIB_MIRROR_H

#include "client/lib/client.h"

/* Returns the kinds of event that it needs. */
uint64_t lib_mirror_open(lib_mirror_t *mirror, const agro_config_t *config);
void lib_mirror_free(lib_mirror_t *mirror);

/* These two return false if memory ran out. The second leaves its changes in the mirror. */
bool lib_mirror_hear(agro_client_t *client, uint64_t tick, const agro_event_t *events, size_t count);
bool lib_mirror_load(agro_client_t *client, const agro_answer_t *answer, bool of_round);

/* The settings may have changed, which makes no events. */
void lib_mirror_dump_again(lib_mirror_t *mirror);

void lib_mirror_change_area(agro_client_t *client);

/* Events were missed, or the world is another. */
void lib_mirror_lose_track(lib_mirror_t *mirror, bool is_new_world);

/* Asks for the dumps that it needs, as far as there is room. */
void lib_mirror_ask(agro_client_t *client);

#endif
