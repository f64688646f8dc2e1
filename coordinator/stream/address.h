/* The address of a world in NATS: nats://[USER:PASSWORD@]HOST[:PORT],.../WORLD, or the same with tls://. */
#ifndef COORDINATOR_STREAM_ADDRESS_H
#define COORDINATOR_STREAM_ADDRESS_H

#include <stdbool.h>

enum { STREAM_SERVERS_MAX = 5, STREAM_URL_BYTES = 280, STREAM_WORLD_BYTES = 65, STREAM_SECRET_BYTES = 512 };

typedef struct {
    char urls[STREAM_SERVERS_MAX][STREAM_URL_BYTES]; /* without credentials */
    int server_count;
    bool needs_tls;
    char world[STREAM_WORLD_BYTES];
    char user[STREAM_SECRET_BYTES]; /* or a token, if there is no password */
    char password[STREAM_SECRET_BYTES];
    char name[STREAM_SERVERS_MAX * STREAM_URL_BYTES + STREAM_WORLD_BYTES]; /* all of it but the credentials */
} stream_address_t;

/* Whether it is meant as an address, good or not, rather than a path. Such a text may hold a secret: never print it. */
bool stream_address_is_meant(const char *place);

/* NULL, or what is wrong with it, in words that repeat none of it. */
const char *stream_address_parse(const char *place, stream_address_t *address);

#endif
