#include "client/lib/transport.h"

#include "client/lib/error.h"
#include "common/base/clock.h"
#include "common/base/tcp_watch.h"
#include "common/base/units.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    PAUSE_MIN_MS = 5,
    PAUSE_MAX_MS = 250,
    NEVER_MS = 1 << 29,
    UNREAD_MESSAGES_MAX = 64, /* beyond these, replies wait in the cluster, under its limits */
    HANDSHAKE_MS = 10000,
    REBUFFS_MAX = 3,
    WATCHED_EVENTS = ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED |
                     ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                     ZMQ_EVENT_HANDSHAKE_FAILED_AUTH,
};

/* With a list. A cluster tells each client something every second. */
#define WELCOME_NS (2 * SECOND_NS)
#define SILENCE_MIN_NS (3 * SECOND_NS)
#define SILENCE_MAX_NS (96 * SECOND_NS)

static bool has_list(const lib_transport_t *transport)
{
    return transport->places.count > 1;
}

static lib_place_t *current_place(lib_transport_t *transport)
{
    return &transport->places.at[transport->places.current];
}

static const char *current_address(lib_transport_t *transport)
{
    return has_list(transport) ? current_place(transport)->address : transport->place;
}

static void set_timer(const lib_transport_t *transport, int64_t from_now_ns)
{
    struct itimerspec when = {.it_value = {from_now_ns / SECOND_NS, from_now_ns % SECOND_NS}};
    timerfd_settime(transport->timer_fd, 0, &when, NULL);
}

/* Whether the host of "tcp://HOST:PORT" is a name, and no number. */
static bool names_a_host(const char *address)
{
    char host[INET_ADDRSTRLEN + 1];
    struct in_addr number;
    return sscanf(address, "tcp://%16[^:]", host) == 1 && !strchr(address, '[') &&
           inet_pton(AF_INET, host, &number) != 1;
}

static agro_status_t take_place(lib_transport_t *transport, const agro_config_t *config, agro_error_t *error)
{
    if (config->address && config->dir)
        return error_set(error, AGRO_ERROR_ARGUMENT, "give a run folder or an address, not both");
    transport->over_network = config->address != NULL;
    /* The folder need not exist yet. Its path is fixed now, in case the program changes directory. */
    if (!transport->over_network)
        rundir_open(&transport->dir, config->dir, false, error->message, sizeof error->message);
    rundir_close(&transport->dir);
    snprintf(transport->place, sizeof transport->place, "%s",
             transport->over_network ? config->address : transport->dir.path);
    return lib_places_read(&transport->places, config->address, error);
}

static bool poll_for(const lib_transport_t *transport, int fd)
{
    struct epoll_event readable = {.events = EPOLLIN};
    return fd >= 0 && epoll_ctl(transport->poll_fd, EPOLL_CTL_ADD, fd, &readable) == 0;
}

agro_status_t lib_transport_open(lib_transport_t *transport, const agro_config_t *config, agro_error_t *error)
{
    *transport = (lib_transport_t){.poll_fd = -1,
                                   .timer_fd = -1,
                                   .wake_fd = -1,
                                   .dir.fd = -1,
                                   .pause_ms = PAUSE_MIN_MS,
                                   .patience_ns = SILENCE_MIN_NS};
    if (take_place(transport, config, error) != AGRO_OK ||
        lib_credentials_read(&transport->credentials, config, error) != AGRO_OK)
        return error->code;
    transport->poll_fd = epoll_create1(EPOLL_CLOEXEC);
    transport->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    transport->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (transport->poll_fd >= 0 && poll_for(transport, transport->timer_fd) && poll_for(transport, transport->wake_fd))
        transport->context = zmq_ctx_new();
    if (!transport->context)
        return error_set(error, AGRO_ERROR_SYSTEM, "cannot set up a connection: %s", strerror(errno));
    return AGRO_OK;
}

static bool set_option(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static int descriptor_of(void *socket)
{
    int fd = -1;
    size_t bytes = sizeof fd;
    zmq_getsockopt(socket, ZMQ_FD, &fd, &bytes);
    return fd;
}

static void close_socket(const lib_transport_t *transport, void **socket, int linger_ms)
{
    if (!*socket)
        return;
    epoll_ctl(transport->poll_fd, EPOLL_CTL_DEL, descriptor_of(*socket), NULL);
    set_option(*socket, ZMQ_LINGER, linger_ms);
    zmq_close(*socket);
    *socket = NULL;
}

static void close_sockets(lib_transport_t *transport, int linger_ms)
{
    /* First, since ZeroMQ's thread would wait for ever to report to a monitor that is gone. */
    if (transport->socket)
        zmq_socket_monitor(transport->socket, NULL, 0);
    close_socket(transport, &transport->monitor, 0);
    close_socket(transport, &transport->socket, linger_ms);
    rundir_close(&transport->dir);
}

void lib_transport_close(lib_transport_t *transport, int linger_ms)
{
    close_sockets(transport, linger_ms);
    while (transport->context && zmq_ctx_term(transport->context) != 0 && errno == EINTR)
        continue;
    const int fds[] = {transport->poll_fd, transport->timer_fd, transport->wake_fd};
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
    explicit_bzero(&transport->credentials.own, sizeof transport->credentials.own);
}

static bool configure(lib_transport_t *transport)
{
    const int options[][2] = {
        {ZMQ_SNDHWM, 0}, /* what may be unanswered is limited already */
        {ZMQ_RCVHWM, UNREAD_MESSAGES_MAX},
        {ZMQ_RECONNECT_IVL, NEVER_MS},
        {ZMQ_CONNECT_TIMEOUT, HANDSHAKE_MS},
        {ZMQ_HANDSHAKE_IVL, transport->over_network ? HANDSHAKE_MS : 0},
        {ZMQ_IPV6, current_place(transport)->uses_ipv6},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!set_option(transport->socket, options[i][0], options[i][1]))
            return false;
    if (!tcp_watch_peers(transport->socket, false))
        return false;
    return !transport->credentials.server_key[0] ||
           (zmq_setsockopt(transport->socket, ZMQ_CURVE_SERVERKEY, transport->credentials.server_key, KEY_TEXT_BYTES) ==
                0 &&
            zmq_setsockopt(transport->socket, ZMQ_CURVE_PUBLICKEY, transport->credentials.own.public_key,
                           KEY_TEXT_BYTES) == 0 &&
            zmq_setsockopt(transport->socket, ZMQ_CURVE_SECRETKEY, transport->credentials.own.secret_key,
                           KEY_TEXT_BYTES) == 0);
}

static bool open_sockets(lib_transport_t *transport)
{
    char address[32];
    snprintf(address, sizeof address, "inproc://monitor-%u", transport->attempts++);
    transport->socket = zmq_socket(transport->context, ZMQ_DEALER);
    transport->monitor = zmq_socket(transport->context, ZMQ_PAIR);
    return transport->socket && transport->monitor && configure(transport) &&
           zmq_socket_monitor(transport->socket, address, WATCHED_EVENTS) == 0 &&
           zmq_connect(transport->monitor, address) == 0 && poll_for(transport, descriptor_of(transport->socket)) &&
           poll_for(transport, descriptor_of(transport->monitor));
}

static void find_nobody(lib_transport_t *transport)
{
    current_place(transport)->rebuffs = 0;
    error_set(&transport->broken, AGRO_ERROR_NOT_CONNECTED, "no cluster is %s %.400s",
              transport->over_network ? "listening at" : "running in", transport->place);
}

static bool find_local_address(lib_transport_t *transport, char *address, size_t address_bytes)
{
    if (!rundir_open(&transport->dir, transport->place, false, transport->broken.message,
                     sizeof transport->broken.message)) {
        transport->broken.code = AGRO_ERROR_NOT_CONNECTED;
        if (errno == ENOENT)
            find_nobody(transport);
        return false;
    }
    char path[SOCKET_PATH_BYTES];
    rundir_socket_path(&transport->dir, RUNDIR_CLIENT_SOCKET, path);
    snprintf(address, address_bytes, "ipc://%s", path);
    return true;
}

void lib_transport_dial(lib_transport_t *transport)
{
    char local[sizeof "ipc://" + SOCKET_PATH_BYTES];
    transport->answered = transport->in_doubt = transport->is_welcomed = false;
    transport->dialled_ns = transport->heard_ns = clock_now_ns();
    if (has_list(transport))
        set_timer(transport, WELCOME_NS);
    if (!transport->over_network && !find_local_address(transport, local, sizeof local))
        return;
    if (!open_sockets(transport))
        error_set(&transport->broken, AGRO_ERROR_SYSTEM, "cannot open a socket: %s", zmq_strerror(errno));
    else if (zmq_connect(transport->socket, transport->over_network ? current_address(transport) : local) != 0)
        error_set(&transport->broken, AGRO_ERROR_ARGUMENT,
                  "cannot use the address '%.200s'; write it as tcp://HOST:PORT", current_address(transport));
}

void lib_transport_hang_up(lib_transport_t *transport, bool again)
{
    close_sockets(transport, 0);
    transport->broken.code = AGRO_OK;
    lib_places_t *places = &transport->places;
    bool ends_round = ++places->failures % places->count == 0;
    places->current = (places->current + 1) % places->count;
    set_timer(transport, again ? (ends_round ? transport->pause_ms : PAUSE_MIN_MS) * MS_NS : 0);
    if (ends_round)
        transport->pause_ms = MIN(transport->pause_ms * 2, PAUSE_MAX_MS);
}

bool lib_transport_is_due(lib_transport_t *transport)
{
    uint64_t expiries;
    return !transport->socket && read(transport->timer_fd, &expiries, sizeof expiries) > 0;
}

void lib_transport_note_welcome(lib_transport_t *transport)
{
    transport->pause_ms = PAUSE_MIN_MS;
    transport->places.failures = 0;
    transport->is_welcomed = true;
}

/* A list's failures are told as one, and only once each address has had its try with both families. */
static void blur_failure(lib_transport_t *transport)
{
    if (!has_list(transport) || transport->is_welcomed || transport->broken.code != AGRO_ERROR_NOT_CONNECTED)
        return;
    transport->in_doubt = transport->places.failures + 1 < 2 * transport->places.count;
    error_set(&transport->broken, AGRO_ERROR_NOT_CONNECTED, "no cluster answers at %.400s", transport->place);
}

/* The patience doubles until a reply gets through, for a large one on a slow line looks like silence too. */
void lib_transport_check_silence(lib_transport_t *transport, bool may_be_silent)
{
    uint64_t expiries;
    if (!has_list(transport) || !transport->socket || transport->broken.code ||
        read(transport->timer_fd, &expiries, sizeof expiries) <= 0)
        return;
    int64_t limit_ns = transport->is_welcomed ? transport->patience_ns : WELCOME_NS;
    int64_t left_ns = may_be_silent ? limit_ns : transport->heard_ns + limit_ns - clock_now_ns();
    if (left_ns > 0) {
        transport->heard_ns = may_be_silent ? clock_now_ns() : transport->heard_ns;
        set_timer(transport, left_ns);
        return;
    }
    if (transport->is_welcomed)
        transport->patience_ns = MIN(2 * transport->patience_ns, SILENCE_MAX_NS);
    error_set(&transport->broken, AGRO_ERROR_NOT_CONNECTED, "the cluster at %.400s has fallen silent",
              current_address(transport));
    blur_failure(transport);
}

static void deny(lib_transport_t *transport)
{
    error_set(&transport->broken, AGRO_ERROR_DENIED,
              "%.300s refuses the handshake; %s (or it has no room for a connection)", current_address(transport),
              transport->credentials.server_key[0]
                  ? "check the cluster's public key, and that this client's is on its allow-list"
                  : "it may need a key");
}

/* A cluster that refuses keys may hang up before its reason arrives, and gives none for a wrong public key. One that is
 * stopping looks the same, but only once. A handshake that timed out says nothing about keys. */
static void note_rebuff(lib_transport_t *transport)
{
    bool may_be_keys = !transport->proven && clock_now_ns() - transport->dialled_ns < HANDSHAKE_MS * MS_NS;
    lib_place_t *place = current_place(transport);
    place->rebuffs = may_be_keys ? place->rebuffs + 1 : 0;
    if (place->rebuffs >= REBUFFS_MAX) {
        deny(transport);
        return;
    }
    transport->in_doubt = may_be_keys;
    error_set(&transport->broken, AGRO_ERROR_NOT_CONNECTED, "%.400s did not finish the handshake", transport->place);
}

/* ZeroMQ tries one address of one family, so for a name the families take turns. Nobody is there once both have failed.
 */
static void note_no_listener(lib_transport_t *transport)
{
    find_nobody(transport);
    if (!names_a_host(current_address(transport)))
        return;
    lib_place_t *place = current_place(transport);
    place->uses_ipv6 = !place->uses_ipv6;
    place->other_family_failed = !place->other_family_failed;
    transport->in_doubt = place->other_family_failed;
}

static void note_event(lib_transport_t *transport, unsigned event)
{
    current_place(transport)->other_family_failed &= event == ZMQ_EVENT_CONNECT_RETRIED;
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED)
        transport->answered = transport->proven = true;
    else if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH || event == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL)
        deny(transport);
    else if (event == ZMQ_EVENT_CONNECT_RETRIED)
        note_no_listener(transport);
    else if (transport->over_network && !transport->answered)
        note_rebuff(transport);
    else
        error_set(&transport->broken, AGRO_ERROR_NOT_CONNECTED, "lost the connection to the cluster at %.400s",
                  current_address(transport));
    blur_failure(transport);
}

static bool receive_from(void *socket, zmq_msg_t *frame)
{
    while (zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

void lib_transport_watch(lib_transport_t *transport)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    while (transport->monitor && !transport->broken.code && receive_from(transport->monitor, &frame)) {
        /* The first frame starts with the event; the last is an address. */
        uint16_t event;
        if (!zmq_msg_more(&frame) || zmq_msg_size(&frame) < sizeof event)
            continue;
        memcpy(&event, zmq_msg_data(&frame), sizeof event);
        note_event(transport, event);
    }
    zmq_msg_close(&frame);
}

void lib_transport_send(lib_transport_t *transport, zmq_msg_t *frame, bool more)
{
    if (!transport->socket || transport->broken.code)
        return;
    zmq_msg_t copy;
    zmq_msg_init(&copy);
    zmq_msg_copy(&copy, frame);
    int result;
    do
        result = zmq_msg_send(&copy, transport->socket, ZMQ_DONTWAIT | (more ? ZMQ_SNDMORE : 0));
    while (result < 0 && errno == EINTR);
    zmq_msg_close(&copy);
    if (result < 0) {
        lib_transport_watch(transport);
        if (!transport->broken.code)
            note_event(transport, ZMQ_EVENT_DISCONNECTED);
    }

    /* A send can swallow the signal for replies that have come meanwhile. */
    int events = 0;
    size_t bytes = sizeof events;
    if (!more && !transport->awake && zmq_getsockopt(transport->socket, ZMQ_EVENTS, &events, &bytes) != 0)
        events = ZMQ_POLLIN;
    if ((events & ZMQ_POLLIN) || transport->broken.code)
        lib_transport_set_awake(transport, true);
}

bool lib_transport_receive(lib_transport_t *transport, zmq_msg_t *frame)
{
    if (!transport->socket || !receive_from(transport->socket, frame))
        return false;
    if (has_list(transport))
        transport->heard_ns = clock_now_ns();
    if (transport->is_welcomed)
        transport->patience_ns = SILENCE_MIN_NS;
    return true;
}

void lib_transport_set_awake(lib_transport_t *transport, bool awake)
{
    eventfd_t count;
    if (awake && !transport->awake)
        eventfd_write(transport->wake_fd, 1);
    if (!awake && transport->awake)
        eventfd_read(transport->wake_fd, &count);
    transport->awake = awake;
}
