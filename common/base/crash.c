#include "common/base/crash.h"

#ifdef AGRO_DEBUG

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns which pass this is, from 1; or 0 if the file cannot be written. */
static long count_pass(const char *path, size_t length)
{
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s", (int)length, path);
    int fd = open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd < 0)
        return 0;
    long pass = write(fd, ".", 1) == 1 ? lseek(fd, 0, SEEK_CUR) : 0;
    close(fd);
    return pass;
}

/* `order` is what follows the name. */
static void obey(const char *order)
{
    bool own_fault = *order == '!';
    char *rest = NULL;
    if (order[own_fault] != ':')
        return;
    long skip = strtol(order + own_fault + 1, &rest, 10);
    long times = *rest == ':' ? strtol(rest + 1, &rest, 10) : 0;
    long pass = *rest == ':' ? count_pass(rest + 1, strcspn(rest + 1, ",")) : 0;
    if (pass > skip && pass <= skip + times)
        raise(own_fault ? SIGABRT : SIGKILL);
}

void crash_point(const char *name)
{
    size_t length = strlen(name);
    for (const char *item = getenv("AGRO_CRASH"); item; item = strchr(item, ',')) {
        item += *item == ',';
        if (strncmp(item, name, length) == 0)
            obey(item + length);
    }
}

#endif
