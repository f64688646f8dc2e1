#include "tools/bake/output.h"

#include "common/base/complain.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(FILE *file, const void *data, size_t bytes)
{
    if (!file)
        return false;
    bool is_written = fwrite(data, 1, bytes, file) == bytes;
    return fclose(file) == 0 && is_written;
}

static bool replace(const char *path, const void *data, size_t bytes)
{
    char target[PATH_MAX];
    char draft[PATH_MAX + 32];
    if (realpath(path, target))
        path = target;
    snprintf(draft, sizeof draft, "%s.%d.tmp", path, (int)getpid());
    if (write_and_close(fopen(draft, "wxe"), data, bytes) && rename(draft, path) == 0)
        return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

bool output_write(const char *path, const void *data, size_t bytes)
{
    struct stat old;
    bool is_special = stat(path, &old) == 0 && !S_ISREG(old.st_mode);
    if (is_special ? write_and_close(fopen(path, "we"), data, bytes) : replace(path, data, bytes))
        return true;
    complain(EXIT_FAILURE, "cannot write %s: %s", path, strerror(errno));
    return false;
}

bool output_would_replace(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return strcmp(path, other) == 0;
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
