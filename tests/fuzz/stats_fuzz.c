/* Bytes sent to a real stats socket in a scratch folder, in two pieces. Whatever they are, an answer must come. */
#include "common/base/rundir.h"
#include "coordinator/stats/server.h"
#include "tests/fuzz/fuzz.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { TURNS_MAX = 100 };

static void fill(void *context, cluster_stats_t *stats)
{
    static const tick_stats_t ticks;
    (void)context;
    *stats = (cluster_stats_t){.listen = "", .tick_us = 50000, .ticks = &ticks, .engine.zone_count = 1};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static stats_server_t *server;
    static struct sockaddr_un address = {AF_UNIX, ""};
    if (!server) {
        snprintf(address.sun_path, sizeof address.sun_path, "%s/" RUNDIR_STATS_SOCKET, fuzz_enter_folder());
        server = stats_server_open(RUNDIR_STATS_SOCKET, fill, NULL, STATS_CONNECTIONS_MAX);
        assert(server);
        fuzz_leave_folder();
    }
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    assert(connect(fd, (const struct sockaddr *)&address, sizeof address) == 0);
    send(fd, data, size / 2, MSG_NOSIGNAL);
    stats_server_serve(server);
    stats_server_serve(server);
    send(fd, data + size / 2, size - size / 2, MSG_NOSIGNAL);
    shutdown(fd, SHUT_WR);

    char answer[1 << 16];
    ssize_t got = -1;
    for (unsigned turn = 0; got < 0 && turn < TURNS_MAX; turn++) {
        stats_server_serve(server);
        got = recv(fd, answer, sizeof answer, 0);
    }
    assert(size == 0 ? got == 0 : got > 0 && answer[got - 1] == '\n');
    close(fd);
    return 0;
}
