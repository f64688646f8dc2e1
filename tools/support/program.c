#include "tools/support/program.h"

#include "common/base/complain.h"
#include "common/base/vec.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool program_path(const char *programs, const char *name, char path[PATH_MAX])
{
    char own[PATH_MAX] = "";
    if (!programs && readlink("/proc/self/exe", own, sizeof own - 1) > 0)
        *strrchr(own, '/') = '\0';
    int length = snprintf(path, PATH_MAX, "%s/%s", programs ? programs : own, name);
    if (length < PATH_MAX && access(path, X_OK) == 0)
        return true;
    complain(EXIT_FAILURE, "cannot run %s, which belongs beside agro: %s", path, strerror(errno));
    return false;
}

int program_become(const char *name, char **argv)
{
    char program[PATH_MAX];
    if (!program_path(NULL, name, program))
        return EXIT_FAILURE;
    argv[0] = program;
    execv(program, argv);
    return complain(EXIT_FAILURE, "cannot run %s: %s", program, strerror(errno));
}

int program_become_as(const char *name, const char *job, int argc, char **argv)
{
    char **longer = must_calloc((size_t)argc + 2, sizeof *longer);
    memcpy((void *)(longer + 1), (void *)argv, (size_t)argc * sizeof *argv);
    longer[1] = (char *)job;
    int status = program_become(name, longer);
    free((void *)longer);
    return status;
}
