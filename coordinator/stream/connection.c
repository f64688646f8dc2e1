#include "coordinator/stream/connection.h"

#include "common/base/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A server that has vanished is given up within 2 s, well before a standby gives up on the leader. */
enum {
    CONNECT_MS = 1000,
    WRITE_MS = 2000,
    PING_MS = 500,
    PINGS_UNANSWERED_MAX = 3,
    RECONNECT_MS = 100,
    CLOSE_MS = 2000
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Its messages start with the place in its source, in parentheses. */
const char *stream_explain(natsStatus status)
{
    natsStatus last = NATS_OK;
    const char *text = nats_GetLastError(&last);
    const char *words = text && last == status ? strstr(text, "): ") : NULL;
    return words ? words + strlen("): ") : natsStatus_GetText(status);
}

static void log_server_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                             void *context)
{
    (void)subscription, (void)context;
    const char *text = NULL;
    natsConnection_GetLastError(connection, &text);
    log_warning("NATS: %s", text && *text ? text : natsStatus_GetText(status));
}

static bool set_timing(natsOptions *options)
{
    return natsOptions_SetTimeout(options, CONNECT_MS) == NATS_OK &&
           natsOptions_SetWriteDeadline(options, WRITE_MS) == NATS_OK &&
           natsOptions_SetPingInterval(options, PING_MS) == NATS_OK &&
           natsOptions_SetMaxPingsOut(options, PINGS_UNANSWERED_MAX) == NATS_OK &&
           natsOptions_SetMaxReconnect(options, -1) == NATS_OK &&
           natsOptions_SetReconnectWait(options, RECONNECT_MS) == NATS_OK &&
           natsOptions_SetReconnectJitter(options, RECONNECT_MS, RECONNECT_MS) == NATS_OK &&
           natsOptions_SetFailRequestsOnDisconnect(options, true) == NATS_OK &&
           natsOptions_SetSendAsap(options, true) == NATS_OK;
}

static natsStatus set_credentials(natsOptions *options, const stream_address_t *address)
{
    const char *user = address->user[0] ? address->user : variable("NATS_USER");
    const char *password = address->password[0] ? address->password : variable("NATS_PASSWORD");
    const char *token = user ? user : variable("NATS_TOKEN");
    if (variable("NATS_CREDS"))
        return natsOptions_SetUserCredentialsFromFiles(options, variable("NATS_CREDS"), NULL);
    if (user && password)
        return natsOptions_SetUserInfo(options, user, password);
    return token ? natsOptions_SetToken(options, token) : NATS_OK;
}

static natsStatus set_certificates(natsOptions *options, const stream_address_t *address)
{
    const char *authority = variable("NATS_CA");
    const char *certificate = variable("NATS_CERT");
    const char *key = variable("NATS_KEY");
    natsStatus status = natsOptions_SetSecure(options, address->needs_tls || authority || certificate);
    if (status == NATS_OK && authority)
        status = natsOptions_LoadCATrustedCertificates(options, authority);
    if (status == NATS_OK && certificate)
        status = natsOptions_LoadCertificatesChain(options, certificate, key ? key : certificate);
    return status;
}

/* Names the variable and not its value, which may be the secret itself by mistake. */
static bool files_are_readable(void)
{
    static const char *const NAMES[] = {"NATS_CREDS", "NATS_CA", "NATS_CERT", "NATS_KEY"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++) {
        const char *path = variable(NAMES[i]);
        if (path && (path[0] != '/' || access(path, R_OK) != 0)) {
            log_error("%s must be the absolute path of a file that can be read%s%s", NAMES[i],
                      path[0] == '/' ? ": " : "", path[0] == '/' ? strerror(errno) : "");
            return false;
        }
    }
    return true;
}

static natsStatus set_options(natsOptions *options, const stream_address_t *address)
{
    const char *urls[STREAM_SERVERS_MAX];
    for (int i = 0; i < address->server_count; i++)
        urls[i] = address->urls[i];
    if (!set_timing(options) || natsOptions_SetServers(options, urls, address->server_count) != NATS_OK ||
        natsOptions_SetIgnoreDiscoveredServers(options, true) != NATS_OK ||
        natsOptions_SetName(options, "agro " AGRO_VERSION) != NATS_OK ||
        natsOptions_SetErrorHandler(options, log_server_error, NULL) != NATS_OK)
        return NATS_NO_MEMORY;
    natsStatus status = set_credentials(options, address);
    return status == NATS_OK ? set_certificates(options, address) : status;
}

static bool may_pass(natsStatus status)
{
    return status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_IO_ERROR || status == NATS_SYS_ERROR ||
           status == NATS_CONNECTION_CLOSED;
}

natsConnection *stream_connect(const stream_address_t *address, waits_t *waits)
{
    if (!files_are_readable())
        return NULL;
    natsOptions *options = NULL;
    natsConnection *connection = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status == NATS_OK)
        status = set_options(options, address);
    wait_t wait = wait_begin(waits);
    bool goes_on = status == NATS_OK;
    while (goes_on) {
        status = natsConnection_Connect(&connection, options);
        goes_on = may_pass(status) &&
                  wait_again(&wait, "no server of %s can be reached: %s", address->name, stream_explain(status));
    }
    if (status != NATS_OK && !wait.is_given_up)
        log_error("cannot connect to %s: %s", address->name, stream_explain(status));
    wait.is_given_up = status != NATS_OK;
    wait_end(&wait);
    natsOptions_Destroy(options);
    return connection;
}

void stream_disconnect(natsConnection *connection)
{
    natsConnection_Destroy(connection);
    nats_CloseAndWait(CLOSE_MS);
}
