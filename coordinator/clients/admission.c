#include "coordinator/clients/admission.h"

#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* ZeroMQ passes accept4 no context. */
static atomic_int lowest_local, lowest_tcp;

void admission_set_lowest_descriptors(unsigned local, unsigned tcp)
{
    lowest_local = (int)local;
    lowest_tcp = (int)tcp;
}

static bool is_local(int fd)
{
    int domain = AF_UNSPEC;
    getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain});
    return domain == AF_UNIX;
}

/* Every failure is given as one that each of ZeroMQ's listeners passes over. */
int accept4(int fd, __SOCKADDR_ARG addr, socklen_t *restrict addr_len, int flags)
{
    int accepted = (int)syscall(SYS_accept4, fd, addr, addr_len, flags);
    int moved = -1;
    if (accepted >= 0) {
        moved = fcntl(accepted, F_DUPFD_CLOEXEC, is_local(fd) ? lowest_local : lowest_tcp);
        if (moved < 0)
            log_warning("turned away a connection: `ulimit -n` leaves no room for more");
        close(accepted);
    }
    if (moved < 0)
        errno = ECONNABORTED;
    return moved;
}
