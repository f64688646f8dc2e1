#include "coordinator/stream/connection.h"

#include "common/base/clock.h"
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
    CLOSE_MS = 2000,
    REFUSALS_MAX = 3,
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

typedef struct {
    const char *user, *password, *token; /* the first two, or the last, or none */
} login_t;

static login_t login_of(const stream_address_t *address)
{
    const char *user = address->user[0] ? address->user : variable("NATS_USER");
    const char *password = address->password[0] ? address->password : variable("NATS_PASSWORD");
    if (user && password)
        return (login_t){user, password, NULL};
    return (login_t){.token = address->user[0] ? address->user : variable("NATS_TOKEN")};
}

/* The library puts it in JSON as it is, and the server would hang up without a word. */
static bool needs_escaping(const char *text)
{
    for (; text && *text; text++)
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            return true;
    return false;
}

static bool set_credentials(natsOptions *options, const stream_address_t *address)
{
    login_t login = login_of(address);
    if (variable("NATS_CREDS"))
        return natsOptions_SetUserCredentialsFromFiles(options, variable("NATS_CREDS"), NULL) == NATS_OK;
    if (needs_escaping(login.user) || needs_escaping(login.password) || needs_escaping(login.token)) {
        log_error("a NATS user, password or token cannot hold a quotation mark, a backslash or a control character");
        return false;
    }
    return natsOptions_SetUserInfo(options, login.user, login.password) == NATS_OK &&
           natsOptions_SetToken(options, login.token) == NATS_OK;
}

static bool uses_tls(const stream_address_t *address)
{
    return address->needs_tls || variable("NATS_CA") || variable("NATS_CERT");
}

static bool is_loaded(natsStatus status, const char *what)
{
    if (status != NATS_OK)
        log_error("cannot use %s: %s", what, stream_explain(status));
    return status == NATS_OK;
}

static bool set_certificates(natsOptions *options, const stream_address_t *address)
{
    const char *authority = variable("NATS_CA");
    const char *certificate = variable("NATS_CERT");
    const char *key = variable("NATS_KEY") ? variable("NATS_KEY") : certificate;
    return is_loaded(natsOptions_SetSecure(options, uses_tls(address)), "TLS") &&
           (!authority || is_loaded(natsOptions_LoadCATrustedCertificates(options, authority), "NATS_CA")) &&
           (!certificate ||
            is_loaded(natsOptions_LoadCertificatesChain(options, certificate, key), "NATS_CERT and NATS_KEY"));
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

static natsOptions *make_options(const stream_address_t *address)
{
    const char *urls[STREAM_SERVERS_MAX];
    for (int i = 0; i < address->server_count; i++)
        urls[i] = address->urls[i];
    natsOptions *options = NULL;
    if (natsOptions_Create(&options) != NATS_OK || !set_timing(options) ||
        natsOptions_SetServers(options, urls, address->server_count) != NATS_OK ||
        natsOptions_SetIgnoreDiscoveredServers(options, true) != NATS_OK ||
        natsOptions_SetName(options, "agro " AGRO_VERSION) != NATS_OK ||
        natsOptions_SetErrorHandler(options, log_server_error, NULL) != NATS_OK)
        log_error("cannot set up the NATS library: %s", nats_GetLastError(NULL));
    else if (set_credentials(options, address) && set_certificates(options, address))
        return options;
    natsOptions_Destroy(options);
    return NULL;
}

static bool is_absence(natsStatus status)
{
    return status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_SYS_ERROR;
}

static const char *advice_for(natsStatus status, const stream_address_t *address)
{
    if (status == NATS_SECURE_CONNECTION_WANTED)
        return "; the server has no TLS";
    if (status == NATS_CONNECTION_AUTH_FAILED)
        return "; check NATS_CREDS, or NATS_USER and NATS_PASSWORD, or NATS_TOKEN";
    if (status == NATS_SSL_ERROR || uses_tls(address))
        return "; check the server's certificate against NATS_CA, and that it accepts NATS_CERT";
    return variable("NATS_CREDS") ? "; check the file that NATS_CREDS names" : "";
}

/* A server that stops in the middle of a handshake looks like one that refuses, but only once. */
static natsConnection *connect_with(natsOptions *options, const stream_address_t *address, wait_t *wait)
{
    for (int refusals = 0;;) {
        natsConnection *connection = NULL;
        natsStatus status = natsConnection_Connect(&connection, options);
        if (status == NATS_OK)
            return connection;
        refusals = is_absence(status) ? 0 : refusals + 1;
        if (refusals == REFUSALS_MAX) {
            log_error("cannot connect to %s: %s%s", address->name, stream_explain(status), advice_for(status, address));
            return NULL;
        }
        if (refusals)
            waits_sleep(wait->waits, RECONNECT_MS * MS_NS);
        else if (!wait_again(wait, "no server of %s can be reached: %s", address->name, stream_explain(status)))
            return NULL;
    }
}

natsConnection *stream_connect(const stream_address_t *address, waits_t *waits)
{
    natsOptions *options = files_are_readable() ? make_options(address) : NULL;
    if (!options)
        return NULL;
    wait_t wait = wait_begin(waits);
    natsConnection *connection = connect_with(options, address, &wait);
    wait.is_given_up = !connection;
    wait_end(&wait);
    natsOptions_Destroy(options);
    return connection;
}

void stream_disconnect(natsConnection *connection)
{
    natsConnection_Destroy(connection);
    nats_CloseAndWait(CLOSE_MS);
}
