#include "coordinator/stats/server.h"

#include "common/base/log.h"
#include "coordinator/stats/answer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* Few at a time, so that a tick which falls due waits for few. */
enum { READY_PER_TURN = 2, LINE_BYTES = 128 };

typedef struct {
    int fd;          /* -1 for a free place */
    uint64_t serial; /* rises with each connection; 0 for a free place */
    char line[LINE_BYTES];
    size_t line_bytes;
    char *answer; /* NULL until the line is whole */
    size_t answer_bytes, sent_bytes;
} connection_t;

struct stats_server {
    const char *socket;
    int listener, poller;
    int spare_fd; /* given up to accept a connection when descriptors run out, which would otherwise stay ready */
    void (*fill)(void *context, cluster_stats_t *stats);
    void *context;
    uint64_t accepted;
    unsigned places; /* of `connections`, in use or free */
    connection_t connections[STATS_CONNECTIONS_MAX];
};

static bool watch(const stats_server_t *server, int operation, int fd, uint32_t events, connection_t *connection)
{
    return epoll_ctl(server->poller, operation, fd, &(struct epoll_event){events, {.ptr = connection}}) == 0;
}

static void hang_up(const stats_server_t *server, connection_t *connection)
{
    if (connection->fd >= 0) {
        /* Closing alone would not do while a worker that is being started still shares the descriptor. */
        watch(server, EPOLL_CTL_DEL, connection->fd, 0, NULL);
        close(connection->fd);
    }
    free(connection->answer);
    *connection = (connection_t){.fd = -1};
}

bool stats_server_listen(stats_server_t *server)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", server->socket);
    if (server->listener >= 0) {
        watch(server, EPOLL_CTL_DEL, server->listener, 0, NULL);
        close(server->listener);
    }
    unlink(server->socket);
    server->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool listens =
        server->listener >= 0 && bind(server->listener, (const struct sockaddr *)&address, sizeof address) == 0 &&
        listen(server->listener, SOMAXCONN) == 0 && watch(server, EPOLL_CTL_ADD, server->listener, EPOLLIN, NULL);
    if (!listens)
        log_error("cannot listen on %s in the run folder: %s", server->socket, strerror(errno));
    return listens;
}

stats_server_t *stats_server_open(const char *socket, void (*fill)(void *context, cluster_stats_t *stats),
                                  void *context, unsigned connections)
{
    stats_server_t *server = must_calloc(1, sizeof *server);
    server->socket = socket;
    server->fill = fill;
    server->context = context;
    server->places = connections;
    for (size_t i = 0; i < STATS_CONNECTIONS_MAX; i++)
        server->connections[i].fd = -1;
    server->listener = -1;
    server->spare_fd = open(".", O_PATH | O_CLOEXEC);
    server->poller = epoll_create1(EPOLL_CLOEXEC);
    if (stats_server_listen(server))
        return server;
    stats_server_close(server);
    return NULL;
}

void stats_server_close(stats_server_t *server)
{
    for (size_t i = 0; i < STATS_CONNECTIONS_MAX; i++)
        hang_up(server, &server->connections[i]);
    close(server->listener);
    close(server->poller);
    close(server->spare_fd);
    unlink(server->socket);
    free(server);
}

int stats_server_fd(const stats_server_t *server)
{
    return server->poller;
}

static void turn_away(stats_server_t *server)
{
    log_warning("turned away a reader of the stats socket: %s", strerror(errno));
    close(server->spare_fd);
    int fd = accept(server->listener, NULL, NULL);
    if (fd >= 0)
        close(fd);
    server->spare_fd = open(".", O_PATH | O_CLOEXEC);
}

/* Not by accept4, which counts a connection among the clients'. */
static void accept_one(stats_server_t *server)
{
    int fd = accept(server->listener, NULL, NULL);
    if (fd < 0 && (errno == EMFILE || errno == ENFILE))
        turn_away(server);
    if (fd < 0)
        return;
    connection_t *oldest = server->connections;
    for (size_t i = 1; i < server->places; i++)
        if (server->connections[i].serial < oldest->serial)
            oldest = &server->connections[i];
    hang_up(server, oldest);
    oldest->fd = fd;
    oldest->serial = ++server->accepted;
    if (fcntl(fd, F_SETFD, FD_CLOEXEC) != 0 || fcntl(fd, F_SETFL, O_NONBLOCK) != 0 ||
        !watch(server, EPOLL_CTL_ADD, fd, EPOLLIN, oldest))
        hang_up(server, oldest);
}

/* The line ends at a newline, at the end of the input, or where it no longer fits. */
static void read_line(stats_server_t *server, connection_t *connection)
{
    char *end = connection->line + connection->line_bytes;
    ssize_t got = recv(connection->fd, end, LINE_BYTES - connection->line_bytes, 0);
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (got < 0 || (got == 0 && connection->line_bytes == 0)) {
        hang_up(server, connection);
        return;
    }
    const char *newline = memchr(end, '\n', (size_t)got);
    connection->line_bytes = (size_t)((newline ? newline : end + got) - connection->line);
    if (!newline && got > 0 && connection->line_bytes < LINE_BYTES)
        return;

    cluster_stats_t stats;
    server->fill(server->context, &stats);
    connection->answer = stats_answer(&stats, connection->line, connection->line_bytes, &connection->answer_bytes);
    watch(server, EPOLL_CTL_MOD, connection->fd, EPOLLOUT, connection);
}

static void write_answer(const stats_server_t *server, connection_t *connection)
{
    ssize_t sent = send(connection->fd, connection->answer + connection->sent_bytes,
                        connection->answer_bytes - connection->sent_bytes, MSG_NOSIGNAL);
    if (sent < 0 && (errno == EAGAIN || errno == EINTR))
        return;
    if (sent > 0)
        connection->sent_bytes += (size_t)sent;
    if (sent < 0 || connection->sent_bytes == connection->answer_bytes)
        hang_up(server, connection);
}

void stats_server_serve(stats_server_t *server)
{
    struct epoll_event ready[READY_PER_TURN];
    int count = epoll_wait(server->poller, ready, READY_PER_TURN, 0);
    for (int i = 0; i < count; i++) {
        connection_t *connection = ready[i].data.ptr;
        if (!connection) {
            accept_one(server);
            continue;
        }
        if (!connection->answer)
            read_line(server, connection);
        if (connection->answer)
            write_answer(server, connection);
    }
}
