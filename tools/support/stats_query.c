#include "tools/support/stats_query.h"

#include "common/base/rundir.h"
#include "common/base/vec.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { WAIT_SECONDS = 10, READ_BYTES = 16384, ANSWER_BYTES_MAX = 16 << 20 };

/* All three leave the cause of a failure in errno. */
static bool connect_to(int fd, const rundir_t *dir, const char *socket)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct timeval patience = {.tv_sec = WAIT_SECONDS};
    rundir_socket_path(dir, socket, address.sun_path);
    return setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
           setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
           TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, sizeof address)) == 0;
}

static bool send_line(int fd, const char *request)
{
    struct iovec parts[] = {{(char *)request, strlen(request)}, {"\n", 1}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    return TEMP_FAILURE_RETRY(sendmsg(fd, &message, MSG_NOSIGNAL)) >= 0;
}

static char *read_answer(int fd)
{
    VEC(char) answer = {0};
    ssize_t bytes = 0;
    do {
        answer.count += (size_t)bytes;
        VEC_RESERVE(&answer, answer.count + READ_BYTES);
        errno = answer.count ? EMSGSIZE : ECONNRESET;
        bytes =
            answer.count > ANSWER_BYTES_MAX ? -1 : TEMP_FAILURE_RETRY(read(fd, answer.at + answer.count, READ_BYTES));
    } while (bytes > 0);
    answer.at[answer.count] = '\0';
    if (bytes < 0 || answer.count == 0)
        VEC_FREE(&answer);
    return answer.at;
}

static bool is_absent(void)
{
    return errno == ENOENT || errno == ECONNREFUSED;
}

char *stats_query_text_of(const char *dir, stats_source_t source, const char *request, agro_error_t *error)
{
    rundir_t folder;
    bool opened = rundir_open(&folder, dir, false, error->message, sizeof error->message);
    int fd = opened ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;
    bool is_connected = fd >= 0 && source != STATS_OF_STANDBY && connect_to(fd, &folder, RUNDIR_STATS_SOCKET);
    if (fd >= 0 && !is_connected && (source == STATS_OF_STANDBY || is_absent()))
        is_connected = connect_to(fd, &folder, RUNDIR_STANDBY_SOCKET);
    char *answer = is_connected && send_line(fd, request) ? read_answer(fd) : NULL;
    error->code = answer ? AGRO_OK : AGRO_ERROR_NOT_CONNECTED;
    if (!answer && is_absent())
        snprintf(error->message, sizeof error->message, "no %s is running in %.400s",
                 source == STATS_OF_STANDBY ? "standby" : "cluster", folder.path);
    else if (!answer && opened)
        snprintf(error->message, sizeof error->message, "the cluster in %.400s does not answer: %s", folder.path,
                 strerror(errno == EAGAIN ? ETIMEDOUT : errno));
    if (fd >= 0)
        close(fd);
    rundir_close(&folder);
    return answer;
}

json_t *stats_query_of(const char *dir, stats_source_t source, agro_error_t *error)
{
    char *answer = stats_query_text_of(dir, source, "stats", error);
    json_t *stats = answer ? json_loads(answer, 0, NULL) : NULL;
    if (answer && !stats) {
        error->code = AGRO_ERROR_PROTOCOL;
        snprintf(error->message, sizeof error->message, "the stats socket's answer is not JSON: %.100s", answer);
    }
    free(answer);
    return stats;
}
