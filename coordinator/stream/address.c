#include "coordinator/stream/address.h"

#include "common/base/number.h"

#include <stdio.h>
#include <string.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define FORM "write it as nats://HOST[:PORT],HOST,HOST/WORLD"

enum { HOST_BYTES_MAX = 255 };

bool stream_address_is_meant(const char *place)
{
    return strstr(place, "://") || strncmp(place, "nats:", strlen("nats:")) == 0 ||
           strncmp(place, "tls:", strlen("tls:")) == 0;
}

static const char *take_credentials(const char *start, const char *end, stream_address_t *address)
{
    if (end - start >= STREAM_SECRET_BYTES)
        return "the credentials in a stream's address take at most 511 bytes";
    if (memmem(start, (size_t)(end - start), "://", strlen("://")))
        return "a stream's address has its credentials once, before the first server";
    snprintf(address->user, sizeof address->user, "%.*s", (int)(end - start), start);
    char *colon = strchr(address->user, ':');
    if (colon) {
        snprintf(address->password, sizeof address->password, "%.*s", (int)(end - start - (colon + 1 - address->user)),
                 start + (colon + 1 - address->user));
        *colon = '\0';
    }
    return NULL;
}

static bool is_server(const char *server)
{
    size_t host = strspn(server, LETTERS_AND_DIGITS "._-");
    if (server[0] == '[') {
        host = 1 + strspn(server + 1, "0123456789abcdefABCDEF:.");
        host = host > 1 && server[host] == ']' ? host + 1 : 0;
    }
    int64_t port = 0;
    return host > 0 && host <= HOST_BYTES_MAX &&
           (!server[host] ||
            (server[host] == ':' && strspn(server + host + 1, "0123456789") == strlen(server + host + 1) &&
             number_parse(server + host + 1, &(number_format_t){.min = 1, .max = UINT16_MAX}, &port) == NUMBER_OK));
}

/* Each may repeat the scheme, as in a NATS client's own lists. */
static const char *take_servers(const char *list, const char *end, const char *scheme, stream_address_t *address)
{
    for (const char *server = list; server <= end; server++) {
        if (strncmp(server, scheme, strlen(scheme)) == 0 && server + strlen(scheme) <= end)
            server += strlen(scheme);
        size_t length = strcspn(server, ",/");
        if (address->server_count == STREAM_SERVERS_MAX)
            return "a stream's address names at most 5 servers";
        char *url = address->urls[address->server_count++];
        int bytes = snprintf(url, STREAM_URL_BYTES, "%s%.*s", scheme, (int)length, server);
        server += length;
        if (bytes >= STREAM_URL_BYTES || !is_server(url + strlen(scheme)) || (*server == '/' && server != end))
            return "a server in the stream's address is not a host with an optional port; " FORM;
        for (int i = 0; i + 1 < address->server_count; i++)
            if (strcmp(url, address->urls[i]) == 0)
                return "the stream's address names one server twice";
    }
    return NULL;
}

const char *stream_address_parse(const char *place, stream_address_t *address)
{
    *address = (stream_address_t){.needs_tls = strncmp(place, "tls://", strlen("tls://")) == 0};
    const char *scheme = address->needs_tls ? "tls://" : "nats://";
    if (strncmp(place, scheme, strlen(scheme)) != 0)
        return "a stream's address starts with nats:// or tls://";
    const char *servers = place + strlen(scheme);
    const char *at_sign = strrchr(servers, '@');
    const char *why = at_sign ? take_credentials(servers, at_sign, address) : NULL;
    servers = at_sign ? at_sign + 1 : servers;
    const char *slash = strrchr(servers, '/');
    size_t length = slash ? strspn(slash + 1, LETTERS_AND_DIGITS "_-") : 0;
    if (length == 0 || length >= STREAM_WORLD_BYTES || slash[1 + length])
        return "a stream's address ends with the world's name, of 1 to 64 letters, digits, '_' and '-'; " FORM;
    why = why ? why : take_servers(servers, slash, scheme, address);
    if (why)
        return why;
    snprintf(address->world, sizeof address->world, "%s", slash + 1);
    snprintf(address->name, sizeof address->name, "%s%s", scheme, servers);
    return NULL;
}
