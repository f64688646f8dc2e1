#include "coordinator/engine/worker_program.h"

#include "common/base/file_copy.h"
#include "common/base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MFD_EXEC
#define MFD_EXEC 0x10U
#endif

static int make_copy(const worker_program_t *program)
{
    int fd = memfd_create("agro-zoneworker", MFD_CLOEXEC | MFD_EXEC);
    if (fd < 0 && errno == EINVAL) /* before Linux 6.3 there is no such flag, and no need for it */
        fd = memfd_create("agro-zoneworker", MFD_CLOEXEC);
    if (fd >= 0 && file_copy(program->file_fd, fd, (size_t)program->then.st_size))
        return fd;
    log_info("cannot keep a copy of %s, so replace it rather than write over it while the cluster runs: %s",
             program->path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

bool worker_program_open(worker_program_t *program)
{
    *program = (worker_program_t){0};
    char self[PATH_MAX - 32] = "";
    char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
    if (slash)
        snprintf(program->path, sizeof program->path, "%.*s/agro-zoneworker", (int)(slash - self), self);
    program->file_fd = access(program->path, X_OK) == 0 ? open(program->path, O_RDONLY | O_CLOEXEC) : -1;
    if (program->file_fd < 0 || fstat(program->file_fd, &program->then) != 0) {
        log_error("cannot use %s, which must be beside the coordinator: %s", program->path, strerror(errno));
        return false;
    }
    program->copy_fd = make_copy(program);
    return true;
}

void worker_program_close(worker_program_t *program)
{
    if (program->file_fd > 0)
        close(program->file_fd);
    if (program->copy_fd > 0)
        close(program->copy_fd);
}

int worker_program_fd(const worker_program_t *program)
{
    struct stat now;
    bool is_unchanged = fstat(program->file_fd, &now) == 0 && now.st_size == program->then.st_size &&
                        now.st_ctim.tv_sec == program->then.st_ctim.tv_sec &&
                        now.st_ctim.tv_nsec == program->then.st_ctim.tv_nsec;
    return is_unchanged || program->copy_fd < 0 ? program->file_fd : program->copy_fd;
}
