/* A snapshot gets its name by a rename, once it is whole. */
#include "tools/bench/snapshot_watch.h"

#include "common/base/complain.h"

#include <errno.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

int snapshot_watch_open(const char *folder)
{
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (watch >= 0 && inotify_add_watch(watch, folder, IN_MOVED_TO) >= 0)
        return watch;
    complain(0, "cannot watch %s: %s", folder, strerror(errno));
    if (watch >= 0)
        close(watch);
    return -1;
}

unsigned snapshot_watch_close(int watch)
{
    unsigned count = 0;
    _Alignas(struct inotify_event) char buffer[4096];
    ssize_t bytes;
    while ((bytes = read(watch, buffer, sizeof buffer)) > 0) {
        for (const char *at = buffer; at < buffer + bytes;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            count += event->len && strstr(event->name, "snapshot");
            at += sizeof *event + event->len;
        }
    }
    close(watch);
    return count;
}
