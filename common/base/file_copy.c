#include "common/base/file_copy.h"

#include <errno.h>
#include <sys/sendfile.h>

bool file_copy(int from, int to, size_t bytes)
{
    for (off_t done = 0; (size_t)done < bytes;) {
        ssize_t sent = sendfile(to, from, &done, bytes - (size_t)done);
        if (sent == 0)
            errno = ENODATA;
        if (sent <= 0 && errno != EINTR)
            return false;
    }
    return true;
}
