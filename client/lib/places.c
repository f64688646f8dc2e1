#include "client/lib/places.h"

#include "client/lib/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:%;[]"

/* A mistake in a list should show now, and not on the day that this address is needed, when ZeroMQ would refuse it. */
static bool is_address(const char *address)
{
    if (strncmp(address, "ipc://", strlen("ipc://")) == 0) {
        size_t bytes = strlen(address) - strlen("ipc://");
        return bytes > 0 && bytes < sizeof(struct sockaddr_un){0}.sun_path;
    }
    if (strncmp(address, "tcp://", strlen("tcp://")) != 0)
        return false;
    const char *host = address + strlen("tcp://");
    const char *colon = strrchr(host, ':');
    if (!colon || strchr(".-_:%;]", host[0]) || host[strspn(host, HOST_CHARACTERS)] || colon[1] < '1' || colon[1] > '9')
        return false;
    char *end = NULL;
    return strtoul(colon + 1, &end, 10) <= UINT16_MAX && !*end;
}

/* A stream's address may hold a password, which a message must not repeat. */
static agro_status_t refuse_login(agro_error_t *error)
{
    return error_set(error, AGRO_ERROR_ARGUMENT,
                     "cannot use the address; write each as tcp://HOST:PORT, with no user or password");
}

agro_status_t lib_places_read(lib_places_t *places, const char *text, agro_error_t *error)
{
    *places = (lib_places_t){.count = 1, .at[0].uses_ipv6 = text && strchr(text, '[')};
    bool is_local = text && strncmp(text, "ipc://", strlen("ipc://")) == 0;
    bool has_login = text && strchr(text, '@');
    if (!text || !strchr(text, ',') || (is_local && !strstr(text + 4, "://")))
        return has_login && !is_local ? refuse_login(error) : AGRO_OK;
    places->count = 0;
    do {
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        size_t kept = length;
        while (kept && text[kept - 1] == ' ')
            kept--;
        if (places->count == PLACES_MAX)
            return error_set(error, AGRO_ERROR_ARGUMENT, "a list has at most 16 addresses");
        lib_place_t *place = &places->at[places->count++];
        if (snprintf(place->address, PLACE_BYTES, "%.*s", (int)kept, text) >= PLACE_BYTES ||
            !is_address(place->address))
            return has_login
                       ? refuse_login(error)
                       : error_set(error, AGRO_ERROR_ARGUMENT,
                                   "cannot use the address '%.200s'; write a list as tcp://HOST:PORT,tcp://HOST:PORT",
                                   place->address);
        place->uses_ipv6 = strchr(place->address, '[') != NULL;
        text += length;
    } while (*text++);
    return AGRO_OK;
}
