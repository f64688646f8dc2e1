#include "client/lib/link.h"

#include "client/lib/error.h"
#include "common/base/clock.h"
#include "common/base/units.h"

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
    KEEPALIVE_SECONDS = 5,
    SILENT_PEER_MS = 20000,
    WATCHED_EVENTS = ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED |
                     ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                     ZMQ_EVENT_HANDSHAKE_FAILED_AUTH,
};

static bool copy_key(char copy[KEY_TEXT_BYTES], const char *key)
{
    uint8_t decoded[KEY_BYTES];
    if (!key || strlen(key) != KEY_TEXT_BYTES - 1 || !zmq_z85_decode(decoded, key))
        return false;
    memcpy(copy, key, KEY_TEXT_BYTES);
    return true;
}

/* One half of a pair, given as text or as a file. */
static agro_status_t take_key(char key[KEY_TEXT_BYTES], const char *text, const char *path, bool secret,
                              agro_error_t *error)
{
    const char *whose = secret ? "the client's secret key" : "the cluster's public key";
    if (!text == !path)
        return error_set(error, AGRO_ERROR_ARGUMENT, "give %s once, as a file or as text", whose);
    key_pair_t pair;
    agro_status_t status = AGRO_OK;
    if (path && !keys_read(path, secret, &pair, error->message, sizeof error->message))
        status = error->code = AGRO_ERROR_ARGUMENT;
    else if (!copy_key(key, text ? text : secret ? pair.secret_key : pair.public_key))
        status = error_set(error, AGRO_ERROR_ARGUMENT, "%s must be 40 characters of Z85", whose);
    explicit_bzero(&pair, sizeof pair);
    return status;
}

static agro_status_t take_keys(lib_link_t *link, const agro_config_t *config, agro_error_t *error)
{
    if (!config->server_key && !config->secret_key && !config->server_key_file && !config->key_file)
        return AGRO_OK;
    if (!config->address)
        return error_set(error, AGRO_ERROR_ARGUMENT, "keys are for an address; a run folder needs none");
    if (take_key(link->server_key, config->server_key, config->server_key_file, false, error) != AGRO_OK ||
        take_key(link->keys.secret_key, config->secret_key, config->key_file, true, error) != AGRO_OK)
        return error->code;
    if (zmq_curve_public(link->keys.public_key, link->keys.secret_key) != 0)
        return error_set(error, AGRO_ERROR_SYSTEM, "this libzmq was built without CURVE");
    return AGRO_OK;
}

static agro_status_t take_place(lib_link_t *link, const agro_config_t *config, agro_error_t *error)
{
    if (config->address && config->dir)
        return error_set(error, AGRO_ERROR_ARGUMENT, "give a run folder or an address, not both");
    link->over_network = config->address != NULL;
    /* The folder need not exist yet. Its path is fixed now, in case the program changes directory. */
    if (!link->over_network)
        rundir_open(&link->dir, config->dir, false, error->message, sizeof error->message);
    rundir_close(&link->dir);
    snprintf(link->place, sizeof link->place, "%s", link->over_network ? config->address : link->dir.path);
    return AGRO_OK;
}

static bool poll_for(const lib_link_t *link, int fd)
{
    struct epoll_event readable = {.events = EPOLLIN};
    return fd >= 0 && epoll_ctl(link->poll_fd, EPOLL_CTL_ADD, fd, &readable) == 0;
}

agro_status_t lib_link_open(lib_link_t *link, const agro_config_t *config, agro_error_t *error)
{
    *link = (lib_link_t){.poll_fd = -1, .timer_fd = -1, .wake_fd = -1, .dir.fd = -1, .pause_ms = PAUSE_MIN_MS};
    if (take_place(link, config, error) != AGRO_OK || take_keys(link, config, error) != AGRO_OK)
        return error->code;
    link->poll_fd = epoll_create1(EPOLL_CLOEXEC);
    link->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    link->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (link->poll_fd >= 0 && poll_for(link, link->timer_fd) && poll_for(link, link->wake_fd))
        link->context = zmq_ctx_new();
    if (!link->context)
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

static void close_socket(const lib_link_t *link, void **socket, int linger_ms)
{
    if (!*socket)
        return;
    epoll_ctl(link->poll_fd, EPOLL_CTL_DEL, descriptor_of(*socket), NULL);
    set_option(*socket, ZMQ_LINGER, linger_ms);
    zmq_close(*socket);
    *socket = NULL;
}

static void close_sockets(lib_link_t *link, int linger_ms)
{
    /* First, since ZeroMQ's thread would wait for ever to report to a monitor that is gone. */
    if (link->socket)
        zmq_socket_monitor(link->socket, NULL, 0);
    close_socket(link, &link->monitor, 0);
    close_socket(link, &link->socket, linger_ms);
    rundir_close(&link->dir);
}

void lib_link_close(lib_link_t *link, int linger_ms)
{
    close_sockets(link, linger_ms);
    while (link->context && zmq_ctx_term(link->context) != 0 && errno == EINTR)
        continue;
    const int fds[] = {link->poll_fd, link->timer_fd, link->wake_fd};
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        if (fds[i] >= 0)
            close(fds[i]);
    explicit_bzero(&link->keys, sizeof link->keys);
}

static bool configure(const lib_link_t *link)
{
    const int options[][2] = {
        {ZMQ_SNDHWM, 0}, /* the outbox has the limits */
        {ZMQ_RCVHWM, UNREAD_MESSAGES_MAX},
        {ZMQ_RECONNECT_IVL, NEVER_MS},
        {ZMQ_CONNECT_TIMEOUT, HANDSHAKE_MS},
        {ZMQ_HANDSHAKE_IVL, link->over_network ? HANDSHAKE_MS : 0},
        {ZMQ_IPV6, strchr(link->place, '[') != NULL},
        {ZMQ_TCP_KEEPALIVE, 1},
        {ZMQ_TCP_KEEPALIVE_IDLE, KEEPALIVE_SECONDS},
        {ZMQ_TCP_KEEPALIVE_INTVL, KEEPALIVE_SECONDS},
        {ZMQ_TCP_MAXRT, SILENT_PEER_MS},
    };
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (!set_option(link->socket, options[i][0], options[i][1]))
            return false;
    return !link->server_key[0] ||
           (zmq_setsockopt(link->socket, ZMQ_CURVE_SERVERKEY, link->server_key, KEY_TEXT_BYTES) == 0 &&
            zmq_setsockopt(link->socket, ZMQ_CURVE_PUBLICKEY, link->keys.public_key, KEY_TEXT_BYTES) == 0 &&
            zmq_setsockopt(link->socket, ZMQ_CURVE_SECRETKEY, link->keys.secret_key, KEY_TEXT_BYTES) == 0);
}

static bool open_sockets(lib_link_t *link)
{
    char address[32];
    snprintf(address, sizeof address, "inproc://monitor-%u", link->attempts++);
    link->socket = zmq_socket(link->context, ZMQ_DEALER);
    link->monitor = zmq_socket(link->context, ZMQ_PAIR);
    return link->socket && link->monitor && configure(link) &&
           zmq_socket_monitor(link->socket, address, WATCHED_EVENTS) == 0 && zmq_connect(link->monitor, address) == 0 &&
           poll_for(link, descriptor_of(link->socket)) && poll_for(link, descriptor_of(link->monitor));
}

static void find_nobody(lib_link_t *link)
{
    link->rebuffs = 0;
    error_set(&link->broken, AGRO_ERROR_NOT_CONNECTED, "no cluster is %s %.400s",
              link->over_network ? "listening at" : "running in", link->place);
}

static bool find_local_address(lib_link_t *link, char *address, size_t address_bytes)
{
    if (!rundir_open(&link->dir, link->place, false, link->broken.message, sizeof link->broken.message)) {
        link->broken.code = AGRO_ERROR_NOT_CONNECTED;
        if (errno == ENOENT)
            find_nobody(link);
        return false;
    }
    char path[SOCKET_PATH_BYTES];
    rundir_socket_path(&link->dir, RUNDIR_CLIENT_SOCKET, path);
    snprintf(address, address_bytes, "ipc://%s", path);
    return true;
}

void lib_link_dial(lib_link_t *link)
{
    char local[sizeof "ipc://" + SOCKET_PATH_BYTES];
    link->answered = link->in_doubt = false;
    link->dialled_ns = clock_now_ns();
    if (!link->over_network && !find_local_address(link, local, sizeof local))
        return;
    if (!open_sockets(link))
        error_set(&link->broken, AGRO_ERROR_SYSTEM, "cannot open a socket: %s", zmq_strerror(errno));
    else if (zmq_connect(link->socket, link->over_network ? link->place : local) != 0)
        error_set(&link->broken, AGRO_ERROR_ARGUMENT, "cannot use the address '%.200s'; write it as tcp://HOST:PORT",
                  link->place);
}

void lib_link_hang_up(lib_link_t *link, bool again)
{
    close_sockets(link, 0);
    link->broken.code = AGRO_OK;
    struct itimerspec pause = {.it_value.tv_nsec = again ? link->pause_ms * MS_NS : 0};
    timerfd_settime(link->timer_fd, 0, &pause, NULL);
    link->pause_ms = MIN(link->pause_ms * 2, PAUSE_MAX_MS);
}

bool lib_link_is_due(lib_link_t *link)
{
    uint64_t expiries;
    return !link->socket && read(link->timer_fd, &expiries, sizeof expiries) > 0;
}

void lib_link_reset_pause(lib_link_t *link)
{
    link->pause_ms = PAUSE_MIN_MS;
}

static void deny(lib_link_t *link)
{
    error_set(&link->broken, AGRO_ERROR_DENIED, "%.300s refuses the handshake; %s", link->place,
              link->server_key[0] ? "check the cluster's public key, and that this client's is on its allow-list"
                                  : "it may need a key");
}

/* A cluster that refuses keys may hang up before its reason arrives, and gives none for a wrong public key. One that is
 * stopping looks the same, but only once. A handshake that timed out says nothing about keys. */
static void note_rebuff(lib_link_t *link)
{
    bool may_be_keys = !link->proven && clock_now_ns() - link->dialled_ns < HANDSHAKE_MS * MS_NS;
    link->rebuffs = may_be_keys ? link->rebuffs + 1 : 0;
    if (link->rebuffs >= REBUFFS_MAX) {
        deny(link);
        return;
    }
    link->in_doubt = may_be_keys;
    error_set(&link->broken, AGRO_ERROR_NOT_CONNECTED, "%.400s did not finish the handshake", link->place);
}

static void note_event(lib_link_t *link, unsigned event)
{
    if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED)
        link->answered = link->proven = true;
    else if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH || event == ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL)
        deny(link);
    else if (event == ZMQ_EVENT_CONNECT_RETRIED)
        find_nobody(link);
    else if (link->over_network && !link->answered)
        note_rebuff(link);
    else
        error_set(&link->broken, AGRO_ERROR_NOT_CONNECTED, "lost the connection to the cluster at %.400s", link->place);
}

static bool receive_from(void *socket, zmq_msg_t *frame)
{
    while (zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

void lib_link_watch(lib_link_t *link)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    while (link->monitor && !link->broken.code && receive_from(link->monitor, &frame)) {
        /* The first frame starts with the event; the last is an address. */
        uint16_t event;
        if (!zmq_msg_more(&frame) || zmq_msg_size(&frame) < sizeof event)
            continue;
        memcpy(&event, zmq_msg_data(&frame), sizeof event);
        note_event(link, event);
    }
    zmq_msg_close(&frame);
}

void lib_link_send(lib_link_t *link, zmq_msg_t *frame, bool more)
{
    if (!link->socket || link->broken.code)
        return;
    zmq_msg_t copy;
    zmq_msg_init(&copy);
    zmq_msg_copy(&copy, frame);
    int result;
    do
        result = zmq_msg_send(&copy, link->socket, ZMQ_DONTWAIT | (more ? ZMQ_SNDMORE : 0));
    while (result < 0 && errno == EINTR);
    zmq_msg_close(&copy);
    if (result < 0) {
        lib_link_watch(link);
        if (!link->broken.code)
            note_event(link, ZMQ_EVENT_DISCONNECTED);
    }

    /* A send can swallow the signal for replies that have come meanwhile. */
    int events = 0;
    size_t bytes = sizeof events;
    if (!more && !link->awake && zmq_getsockopt(link->socket, ZMQ_EVENTS, &events, &bytes) != 0)
        events = ZMQ_POLLIN;
    if ((events & ZMQ_POLLIN) || link->broken.code)
        lib_link_set_awake(link, true);
}

bool lib_link_receive(lib_link_t *link, zmq_msg_t *frame)
{
    return link->socket && receive_from(link->socket, frame);
}

void lib_link_set_awake(lib_link_t *link, bool awake)
{
    eventfd_t count;
    if (awake && !link->awake)
        eventfd_write(link->wake_fd, 1);
    if (!awake && link->awake)
        eventfd_read(link->wake_fd, &count);
    link->awake = awake;
}
