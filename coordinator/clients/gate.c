#include "coordinator/clients/gate.h"

#include "common/base/log.h"
#include "common/base/rundir.h"
#include "common/base/vec.h"
#include "common/model/vocabulary.h"

#include <arpa/inet.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ZAP_ADDRESS "inproc://zeromq.zap.01"
#define MONITOR_ADDRESS "inproc://handshakes"
#define READ_ONLY_USER "read-only"

enum {
    /* Messages that ZeroMQ holds for one client. Each keeps a tick's events alive, so this bounds what a stalled client
     * costs. */
    SEND_QUEUE_MESSAGES = 128,
    /* Well above a batch's limit, so that a batch that is too large is refused by name. Beyond it ZeroMQ hangs up. */
    FRAME_BYTES_MAX = 4 * BATCH_BYTES_MAX,
    LINGER_MS = 250,
};

/* The frames of a ZAP request for CURVE (ZeroMQ RFC 27). */
enum { ZAP_VERSION, ZAP_ID, ZAP_DOMAIN, ZAP_PEER, ZAP_ROUTE, ZAP_MECHANISM, ZAP_KEY, ZAP_FRAMES };

struct gate {
    gate_config_t config;
    void *context, *socket;
    char address[ADDRESS_BYTES];
    /* With CURVE, a thread owns these two, so that no handshake waits for a tick or delays one. */
    void *zap, *monitor;
    pthread_t guard;
    bool guarded;
};

typedef struct {
    size_t bytes;
    char at[ADDRESS_BYTES]; /* cut to fit, and terminated */
} short_frame_t;

bool gate_address_is_loopback(const char *address)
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

/* ---- The guard ---- */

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

static void check_key(gate_t *gate)
{
    short_frame_t request[ZAP_FRAMES] = {0};
    if (!receive_frames(gate->zap, request, ZAP_FRAMES))
        return;
    const allowed_key_t *allowed = find_key(&gate->config.allowed, &request[ZAP_KEY]);
    if (!allowed) {
        char text[KEY_TEXT_BYTES];
        log_warning("refused a connection from %s: its key %s is not on the allow-list", request[ZAP_PEER].at,
                    zmq_z85_encode(text, (const uint8_t *)request[ZAP_KEY].at, KEY_BYTES));
    }
    const char *status = allowed ? "200" : "400";
    const char *user = allowed && !allowed->read_only ? "full" : READ_ONLY_USER;
    zmq_send(gate->zap, "1.0", strlen("1.0"), ZMQ_SNDMORE);
    zmq_send(gate->zap, request[ZAP_ID].at, request[ZAP_ID].bytes, ZMQ_SNDMORE);
    zmq_send(gate->zap, status, strlen(status), ZMQ_SNDMORE);
    zmq_send(gate->zap, "", 0, ZMQ_SNDMORE);
    zmq_send(gate->zap, user, strlen(user), ZMQ_SNDMORE);
    zmq_send(gate->zap, "", 0, 0);
}

/* A monitor's message is a 16-bit event with a 32-bit value, and then the address that was bound. */
static void log_failed_handshake(gate_t *gate)
{
    short_frame_t frames[2] = {0};
    uint16_t event;
    uint32_t value;
    if (!receive_frames(gate->monitor, frames, 2) || strncmp(frames[1].at, "tcp://", strlen("tcp://")) != 0)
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
static void *guard(void *context)
{
    gate_t *gate = context;
    zmq_pollitem_t items[] = {{.socket = gate->zap, .events = ZMQ_POLLIN},
                              {.socket = gate->monitor, .events = ZMQ_POLLIN}};
    while (zmq_poll(items, 2, -1) >= 0 || errno == EINTR) {
        if (items[0].revents & ZMQ_POLLIN)
            check_key(gate);
        if (items[1].revents & ZMQ_POLLIN)
            log_failed_handshake(gate);
    }
    return NULL;
}

/* ---- Set-up ---- */

static bool set_number(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

/* A listener keeps the options that the socket had when it was bound, so client.sock stays plain. */
static bool require_keys(gate_t *gate)
{
    int failures = ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL;
    gate->zap = zmq_socket(gate->context, ZMQ_REP);
    gate->monitor = zmq_socket(gate->context, ZMQ_PAIR);
    if (!gate->zap || !gate->monitor || !set_number(gate->zap, ZMQ_LINGER, 0) ||
        zmq_bind(gate->zap, ZAP_ADDRESS) != 0 || zmq_socket_monitor(gate->socket, MONITOR_ADDRESS, failures) != 0 ||
        zmq_connect(gate->monitor, MONITOR_ADDRESS) != 0 || !set_number(gate->socket, ZMQ_CURVE_SERVER, 1) ||
        zmq_setsockopt(gate->socket, ZMQ_CURVE_SECRETKEY, gate->config.keys->secret_key, KEY_TEXT_BYTES) != 0 ||
        zmq_setsockopt(gate->socket, ZMQ_ZAP_DOMAIN, "agro", strlen("agro")) != 0)
        return false;
    errno = pthread_create(&gate->guard, NULL, guard, gate);
    gate->guarded = errno == 0;
    return gate->guarded;
}

static bool bind_tcp(gate_t *gate)
{
    /* ZeroMQ binds to numbers and interfaces, not to host names. */
    char address[ADDRESS_BYTES];
    const char *listen = gate->config.listen;
    if (strncmp(listen, "tcp://localhost:", strlen("tcp://localhost:")) == 0)
        snprintf(address, sizeof address, "tcp://127.0.0.1%s", strrchr(listen, ':'));
    else
        snprintf(address, sizeof address, "%s", listen);
    size_t bytes = sizeof gate->address;
    return (!gate->config.keys || require_keys(gate)) &&
           set_number(gate->socket, ZMQ_IPV6, strchr(address, '[') != NULL) &&
           set_number(gate->socket, ZMQ_TCP_KEEPALIVE, 1) && zmq_bind(gate->socket, address) == 0 &&
           zmq_getsockopt(gate->socket, ZMQ_LAST_ENDPOINT, gate->address, &bytes) == 0;
}

static bool bind_local(gate_t *gate)
{
    const int64_t frame_bytes_max = FRAME_BYTES_MAX;
    gate->context = zmq_ctx_new();
    gate->socket = gate->context ? zmq_socket(gate->context, ZMQ_ROUTER) : NULL;
    return gate->socket && set_number(gate->socket, ZMQ_ROUTER_MANDATORY, 1) &&
           set_number(gate->socket, ZMQ_ROUTER_HANDOVER, 1) && set_number(gate->socket, ZMQ_LINGER, LINGER_MS) &&
           set_number(gate->socket, ZMQ_SNDHWM, SEND_QUEUE_MESSAGES) &&
           set_number(gate->socket, ZMQ_BACKLOG, CLIENTS_MAX) &&
           zmq_setsockopt(gate->socket, ZMQ_MAXMSGSIZE, &frame_bytes_max, sizeof frame_bytes_max) == 0 &&
           zmq_bind(gate->socket, "ipc://" RUNDIR_CLIENT_SOCKET) == 0;
}

gate_t *gate_open(const gate_config_t *config)
{
    gate_t *gate = must_calloc(1, sizeof *gate);
    gate->config = *config;
    if (!bind_local(gate))
        log_error("cannot listen on " RUNDIR_CLIENT_SOCKET " in the run folder: %s", zmq_strerror(errno));
    else if (config->listen && !bind_tcp(gate))
        log_error("cannot listen on %s: %s", config->listen, zmq_strerror(errno));
    else
        return gate;
    gate_close(gate);
    return NULL;
}

void gate_close(gate_t *gate)
{
    if (gate->socket) {
        zmq_socket_monitor(gate->socket, NULL, 0);
        zmq_close(gate->socket);
    }
    if (gate->guarded) {
        zmq_ctx_shutdown(gate->context);
        pthread_join(gate->guard, NULL);
    }
    if (gate->zap)
        zmq_close(gate->zap);
    if (gate->monitor)
        zmq_close(gate->monitor);
    while (gate->context && zmq_ctx_term(gate->context) != 0 && errno == EINTR)
        continue;
    unlink(RUNDIR_CLIENT_SOCKET);
    free(gate);
}

void *gate_socket(const gate_t *gate)
{
    return gate->socket;
}

const char *gate_address(const gate_t *gate)
{
    return gate->address;
}

/* A client can send a property of this name too, but the one from the guard takes precedence. */
bool gate_is_read_only(const gate_t *gate, const zmq_msg_t *frame)
{
    const char *user = gate->guarded ? zmq_msg_gets(frame, "User-Id") : NULL;
    return user && strcmp(user, READ_ONLY_USER) == 0;
}
