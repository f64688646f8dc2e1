#include "coordinator/clients/endpoint.h"

#include "common/base/log.h"
#include "common/base/rundir.h"
#include "common/base/tcp_watch.h"
#include "common/base/vec.h"
#include "common/model/vocabulary.h"
#include "coordinator/clients/io_barrier.h"

#include <arpa/inet.h>
#include <errno.h>
#include <net/if.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LOCAL_ADDRESS "ipc://" RUNDIR_CLIENT_SOCKET
#define ZAP_ADDRESS "inproc://zeromq.zap.01"
#define MONITOR_ADDRESS "inproc://handshakes"
#define READ_ONLY_USER "read-only"
/* ZAP metadata: an empty routing id. It overrides the peer's own, so ZeroMQ makes up one that no other connection has.
 */
#define NO_ROUTING_ID "\010Identity\0\0\0\0"

enum {
    /* Messages that ZeroMQ holds for one client. Each keeps a tick's events alive, so this bounds what a stalled client
     * costs. */
    SEND_QUEUE_MESSAGES = 128,
    /* Well above a batch's limit, so that a batch that is too large is refused by name. Beyond it ZeroMQ hangs up. */
    FRAME_BYTES_MAX = 4 * BATCH_BYTES_MAX,
    HELD_TRIES = 2000,
    HELD_PAUSE_US = 1000,
    /* A listener whose socket was removed is kept for a while, because its connections end with it. */
    LOCAL_LISTENERS_MAX = 4,
};

/* The frames of a ZAP request for CURVE (ZeroMQ RFC 27). */
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_PEER, ZAP_ROUTE, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };

struct endpoint {
    endpoint_config_t config;
    void *context, *socket;
    char address[ADDRESS_BYTES];
    unsigned local_listeners;
    /* With CURVE, a thread owns these three, so that no handshake waits for a tick or delays one. */
    void *zap, *monitor;
    io_barrier_t barrier;
    pthread_t authenticator;
    bool authenticates;
};

typedef struct {
    size_t bytes;
    char at[ADDRESS_BYTES]; /* cut to fit, and terminated */
} short_frame_t;

bool endpoint_address_is_loopback(const char *address)
{
    char host[ADDRESS_BYTES];
    const char *port = strrchr(address, ':');
    const char *start = address + strlen("tcp://");
    if (strncmp(address, "tcp://", strlen("tcp://")) != 0 || port < start)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)(port - start), start);
    struct in_addr number;
    return strcmp(host, "lo") == 0 || strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           (inet_pton(AF_INET, host, &number) == 1 && ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

/* ---- The authenticator ---- */

/* Reads one message, and keeps its first `room` frames. */
static bool receive_frames(void *socket, short_frame_t *frames, size_t room)
{
    int more = 1;
    for (size_t i = 0; more; i++) {
        short_frame_t frame = {0};
        size_t more_bytes = sizeof more;
        int bytes = zmq_recv(socket, frame.at, sizeof frame.at - 1, ZMQ_DONTWAIT);
        if (bytes < 0 || zmq_getsockopt(socket, ZMQ_RCVMORE, &more, &more_bytes) != 0)
            return false;
        frame.bytes = (size_t)bytes < sizeof frame.at ? (size_t)bytes : sizeof frame.at - 1;
        if (i < room)
            frames[i] = frame;
    }
    return true;
}

static const allowed_key_t *find_key(const allow_list_t *list, const short_frame_t *key)
{
    for (size_t i = 0; i < list->count && key->bytes == KEY_BYTES; i++)
        if (memcmp(list->at[i].key, key->at, KEY_BYTES) == 0)
            return &list->at[i];
    return NULL;
}

static void check_key(endpoint_t *endpoint)
{
    short_frame_t request[ZAP_FRAMES] = {0};
    if (!receive_frames(endpoint->zap, request, ZAP_FRAMES))
        return;
    /* A client.sock that was bound again asks too, as the domain cannot be unset. The TCP listener speaks only CURVE.
     */
    static const allowed_key_t folder_owner = {.read_only = false};
    bool is_local = strcmp(request[ZAP_MECHANISM].at, "NULL") == 0;
    const allowed_key_t *allowed = is_local ? &folder_owner : find_key(&endpoint->config.allowed, &request[ZAP_KEY]);
    if (!allowed) {
        char text[KEY_TEXT_BYTES];
        log_warning("refused a connection from %s: its key %s is not on the allow-list", request[ZAP_PEER].at,
                    zmq_z85_encode(text, (const uint8_t *)request[ZAP_KEY].at, KEY_BYTES));
    }
    /* ZeroMQ looks for a reply once before it reads the peer's routing id, which would then override ours. */
    const char *status = "400";
    if (allowed)
        status = io_barrier_pass(&endpoint->barrier) ? "200" : "300";
    const char *user = allowed && !allowed->read_only ? "full" : READ_ONLY_USER;
    zmq_send(endpoint->zap, "1.0", strlen("1.0"), ZMQ_SNDMORE);
    zmq_send(endpoint->zap, request[ZAP_ID].at, request[ZAP_ID].bytes, ZMQ_SNDMORE);
    zmq_send(endpoint->zap, status, strlen(status), ZMQ_SNDMORE);
    zmq_send(endpoint->zap, "", 0, ZMQ_SNDMORE);
    zmq_send(endpoint->zap, user, strlen(user), ZMQ_SNDMORE);
    zmq_send(endpoint->zap, NO_ROUTING_ID, sizeof NO_ROUTING_ID - 1, 0);
}

/* A monitor's message is a 16-bit event with a 32-bit value, and then the address that was bound. */
static void log_failed_handshake(endpoint_t *endpoint)
{
    short_frame_t frames[2] = {0};
    uint16_t event;
    uint32_t value;
    if (!receive_frames(endpoint->monitor, frames, 2) || strncmp(frames[1].at, "tcp://", strlen("tcp://")) != 0)
        return;
    memcpy(&event, frames[0].at, sizeof event);
    memcpy(&value, frames[0].at + sizeof event, sizeof value);
    bool protocol = event == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL;
    if (protocol && value == ZMQ_PROTOCOL_ERROR_ZMTP_MECHANISM_MISMATCH)
        log_warning("refused a connection to %s: it has no key", frames[1].at);
    else if (protocol && value == ZMQ_PROTOCOL_ERROR_ZMTP_CRYPTOGRAPHIC)
        log_warning("refused a connection to %s: it has the wrong public key for this cluster", frames[1].at);
    else
        log_warning("refused a connection to %s: it has no key, or broke off the handshake", frames[1].at);
}

/* Runs until the context is shut down. */
static void *authenticator(void *context)
{
    endpoint_t *endpoint = context;
    zmq_pollitem_t items[] = {{.socket = endpoint->zap, .events = ZMQ_POLLIN},
                              {.socket = endpoint->monitor, .events = ZMQ_POLLIN}};
    while (zmq_poll(items, 2, -1) >= 0 || errno == EINTR) {
        if (items[0].revents & ZMQ_POLLIN)
            check_key(endpoint);
        if (items[1].revents & ZMQ_POLLIN)
            log_failed_handshake(endpoint);
    }
    return NULL;
}

/* ---- Set-up ---- */

static bool set_number(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

/* A listener keeps the options that the socket had when it was bound, so client.sock stays plain. */
static bool require_keys(endpoint_t *endpoint)
{
    int failures = ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL;
    endpoint->zap = zmq_socket(endpoint->context, ZMQ_REP);
    endpoint->monitor = zmq_socket(endpoint->context, ZMQ_PAIR);
    if (!endpoint->zap || !endpoint->monitor || !set_number(endpoint->zap, ZMQ_LINGER, 0) ||
        zmq_bind(endpoint->zap, ZAP_ADDRESS) != 0 || !io_barrier_open(&endpoint->barrier, endpoint->context) ||
        zmq_socket_monitor(endpoint->socket, MONITOR_ADDRESS, failures) != 0 ||
        zmq_connect(endpoint->monitor, MONITOR_ADDRESS) != 0 || !set_number(endpoint->socket, ZMQ_CURVE_SERVER, 1) ||
        zmq_setsockopt(endpoint->socket, ZMQ_CURVE_SECRETKEY, endpoint->config.keys->secret_key, KEY_TEXT_BYTES) != 0 ||
        zmq_setsockopt(endpoint->socket, ZMQ_ZAP_DOMAIN, "agro", strlen("agro")) != 0)
        return false;
    errno = pthread_create(&endpoint->authenticator, NULL, authenticator, endpoint);
    endpoint->authenticates = errno == 0;
    return endpoint->authenticates;
}

static bool bind_to(endpoint_t *endpoint, const char *address, bool ipv6)
{
    return set_number(endpoint->socket, ZMQ_IPV6, ipv6) && zmq_bind(endpoint->socket, address) == 0;
}

/* Binds to the first address of that family that the host's name has. Leaves ENODEV if there is none. */
static bool bind_to_name(endpoint_t *endpoint, int family)
{
    const char *host = endpoint->config.listen + strlen("tcp://");
    const char *port = strrchr(endpoint->config.listen, ':');
    char name[ADDRESS_BYTES];
    char number[INET6_ADDRSTRLEN + IF_NAMESIZE];
    char address[ADDRESS_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(port - host), host);
    struct addrinfo *found = NULL;
    bool is_known = getaddrinfo(name, NULL, &(struct addrinfo){.ai_family = family}, &found) == 0 &&
                    getnameinfo(found->ai_addr, found->ai_addrlen, number, sizeof number, NULL, 0, NI_NUMERICHOST) == 0;
    if (found)
        freeaddrinfo(found);
    errno = ENODEV;
    return is_known && snprintf(address, sizeof address, "tcp://[%s]%s", number, port) > 0 &&
           bind_to(endpoint, address, family == AF_INET6);
}

/* ZeroMQ binds to numbers and interfaces, of one family, and answers ENODEV to all else. "localhost" needs no keys, so
 * no resolver has a say in it. */
static bool bind_to_host(endpoint_t *endpoint)
{
    char address[ADDRESS_BYTES];
    const char *listen = endpoint->config.listen;
    if (strncmp(listen, "tcp://localhost:", strlen("tcp://localhost:")) == 0)
        snprintf(address, sizeof address, "tcp://127.0.0.1%s", strrchr(listen, ':'));
    else
        snprintf(address, sizeof address, "%s", listen);
    if (bind_to(endpoint, address, strchr(address, '[') != NULL) ||
        (errno == ENODEV && bind_to(endpoint, address, true)))
        return true;
    return errno == ENODEV && endpoint->config.keys &&
           (bind_to_name(endpoint, AF_INET) || (errno == ENODEV && bind_to_name(endpoint, AF_INET6)));
}

static bool bind_once_free(endpoint_t *endpoint)
{
    for (int tries = 1; !bind_to_host(endpoint); tries++) {
        if (errno != EADDRINUSE || !endpoint->config.may_be_held || tries == HELD_TRIES)
            return false;
        usleep(HELD_PAUSE_US);
    }
    return true;
}

static bool bind_tcp(endpoint_t *endpoint)
{
    size_t bytes = sizeof endpoint->address;
    return (!endpoint->config.keys || require_keys(endpoint)) &&
           tcp_watch_peers(endpoint->socket, endpoint->config.waits_for_readers) && bind_once_free(endpoint) &&
           zmq_getsockopt(endpoint->socket, ZMQ_LAST_ENDPOINT, endpoint->address, &bytes) == 0;
}

static bool bind_local(endpoint_t *endpoint)
{
    const int64_t frame_bytes_max = FRAME_BYTES_MAX;
    endpoint->context = zmq_ctx_new();
    endpoint->socket = endpoint->context ? zmq_socket(endpoint->context, ZMQ_ROUTER) : NULL;
    return endpoint->socket && set_number(endpoint->socket, ZMQ_ROUTER_MANDATORY, 1) &&
           set_number(endpoint->socket, ZMQ_ROUTER_HANDOVER, 1) &&
           set_number(endpoint->socket, ZMQ_SNDHWM, SEND_QUEUE_MESSAGES) &&
           set_number(endpoint->socket, ZMQ_BACKLOG, CLIENTS_MAX) &&
           zmq_setsockopt(endpoint->socket, ZMQ_MAXMSGSIZE, &frame_bytes_max, sizeof frame_bytes_max) == 0 &&
           zmq_bind(endpoint->socket, LOCAL_ADDRESS) == 0;
}

endpoint_t *endpoint_open(const endpoint_config_t *config)
{
    endpoint_t *endpoint = must_calloc(1, sizeof *endpoint);
    endpoint->config = *config;
    endpoint->local_listeners = 1;
    if (!bind_local(endpoint))
        log_error("cannot listen on " RUNDIR_CLIENT_SOCKET " in the run folder: %s", zmq_strerror(errno));
    else if (config->listen && !bind_tcp(endpoint))
        log_error("cannot listen on %s: %s", config->listen, zmq_strerror(errno));
    else
        return endpoint;
    endpoint_close(endpoint, 0);
    return NULL;
}

static void *end_context(void *context)
{
    while (zmq_ctx_term(context) != 0 && errno == EINTR)
        continue;
    return NULL;
}

bool endpoint_try_address(const endpoint_config_t *config, bool is_shared)
{
    if (!config->listen)
        return true;
    endpoint_t trial = {.config = *config, .context = zmq_ctx_new()};
    trial.socket = trial.context ? zmq_socket(trial.context, ZMQ_ROUTER) : NULL;
    int error = trial.socket && bind_to_host(&trial) ? 0 : errno;
    if (error == EADDRINUSE && !is_shared)
        log_warning("%s is in use; unless the leader has it, this standby will fail when it takes over",
                    config->listen);
    else if (error && error != EADDRINUSE)
        log_error("cannot listen on %s: %s", config->listen, zmq_strerror(error));
    if (trial.socket)
        zmq_close(trial.socket);
    if (trial.context)
        end_context(trial.context);
    return !error || error == EADDRINUSE;
}

void endpoint_listen_again(endpoint_t *endpoint)
{
    if (endpoint->local_listeners == LOCAL_LISTENERS_MAX && zmq_unbind(endpoint->socket, LOCAL_ADDRESS) == 0)
        endpoint->local_listeners = 0;
    if (set_number(endpoint->socket, ZMQ_CURVE_SERVER, 0) && zmq_bind(endpoint->socket, LOCAL_ADDRESS) == 0)
        endpoint->local_listeners++;
    else
        log_error("cannot listen on " RUNDIR_CLIENT_SOCKET " in the run folder: %s", zmq_strerror(errno));
}

/* After a client was killed, libzmq 4.3 can wait for ever, with no connection left. */
static void end_context_in_time(void *context, int linger_ms)
{
    enum { SPARE_SECONDS = 5 };
    pthread_t thread;
    struct timespec limit = {.tv_sec = time(NULL) + linger_ms / 1000 + SPARE_SECONDS};
    if (pthread_create(&thread, NULL, end_context, context) != 0)
        end_context(context);
    else if (pthread_timedjoin_np(thread, NULL, &limit) != 0)
        pthread_detach(thread);
}

void endpoint_close(endpoint_t *endpoint, int linger_ms)
{
    if (endpoint->socket) {
        set_number(endpoint->socket, ZMQ_LINGER, linger_ms);
        zmq_socket_monitor(endpoint->socket, NULL, 0);
        zmq_close(endpoint->socket);
    }
    if (endpoint->authenticates) {
        zmq_ctx_shutdown(endpoint->context);
        pthread_join(endpoint->authenticator, NULL);
    }
    io_barrier_close(&endpoint->barrier);
    if (endpoint->zap)
        zmq_close(endpoint->zap);
    if (endpoint->monitor)
        zmq_close(endpoint->monitor);
    if (endpoint->context)
        end_context_in_time(endpoint->context, linger_ms);
    unlink(RUNDIR_CLIENT_SOCKET);
    free(endpoint);
}

void *endpoint_socket(const endpoint_t *endpoint)
{
    return endpoint->socket;
}

const char *endpoint_address(const endpoint_t *endpoint)
{
    return endpoint->address;
}

/* A client can send a property of this name too, but the one from the authenticator takes precedence. */
bool endpoint_is_read_only(const endpoint_t *endpoint, const zmq_msg_t *frame)
{
    const char *user = endpoint->authenticates ? zmq_msg_gets(frame, "User-Id") : NULL;
    return user && strcmp(user, READ_ONLY_USER) == 0;
}
