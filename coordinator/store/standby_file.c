#include "coordinator/store/standby_file.h"

#include "common/base/log.h"
#include "coordinator/store/envelope.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A read that meets a write fails the checksum, and is tried again. */
enum { FILE_BYTES_MAX = 1024, READ_TRIES = 5 };

static const struct flock WHOLE = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

int standby_file_open(const folder_t *folder)
{
    struct flock lock = WHOLE;
    int fd = openat(folder->fd, STANDBY_FILE, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0 && fcntl(fd, F_OFD_SETLK, &lock) == 0)
        return fd;
    if (fd >= 0 && errno == EAGAIN)
        log_error("the data folder %s already has a standby; stop that one first", folder->path);
    else
        log_error("cannot lock %s/" STANDBY_FILE ": %s", folder->path, strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

void standby_file_write(int fd, const standby_t *self)
{
    Agro__Store__Pulse pulse = AGRO__STORE__PULSE__INIT;
    pulse.role = AGRO__STORE__PULSE__ROLE__STANDBY;
    pulse.id = self->id;
    pulse.name = (char *)self->name;
    pulse.version = (char *)self->version;
    pulse.next_tick = self->next_tick;
    envelope_t envelope = {0};
    envelope_message(&envelope, CHUNK_PULSE, &pulse.base);
    int error = file_write(fd, envelope_seal(&envelope, &(file_place_t){0}), 0);
    if (error)
        log_warning("cannot write the data folder's file " STANDBY_FILE ": %s", strerror(error));
    envelope_free(&envelope);
}

static bool read_once(int fd, standby_t *standby)
{
    uint8_t bytes[FILE_BYTES_MAX];
    ssize_t got = pread(fd, bytes, sizeof bytes, 0);
    chunk_t chunk;
    if (got <= 0 || !chunk_next((frame_t){bytes, (size_t)got}, &(file_place_t){0}, &chunk))
        return false;
    Agro__Store__Pulse *pulse = agro__store__pulse__unpack(NULL, chunk.payload.bytes, chunk.payload.at);
    if (!pulse)
        return false;
    *standby = (standby_t){.id = pulse->id, .next_tick = pulse->next_tick};
    standby_set_names(standby, pulse->name, pulse->version);
    agro__store__pulse__free_unpacked(pulse, NULL);
    return true;
}

bool standby_file_read(const folder_t *folder, standby_t *standby)
{
    struct flock lock = WHOLE;
    int fd = openat(folder->fd, STANDBY_FILE, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_locked = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    bool is_read = false;
    for (int i = 0; is_locked && !is_read && i < READ_TRIES; i++)
        is_read = read_once(fd, standby);
    close(fd);
    return is_read;
}
