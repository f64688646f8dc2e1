#include "tests/fuzz/fuzz.h"

#include "common/base/vec.h"

#include <dirent.h>
#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* libFuzzer gives a target nowhere else to keep state. */
static char folder[] = "/tmp/agro-fuzz.XXXXXX";
static int first_folder_fd = -1;

static void remove_folder(void)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

const char *fuzz_enter_folder(void)
{
    if (first_folder_fd < 0) {
        first_folder_fd = open(".", O_PATH | O_CLOEXEC);
        assert(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    assert(chdir(folder) == 0);
    return folder;
}

void fuzz_leave_folder(void)
{
    assert(fchdir(first_folder_fd) == 0);
}

FILE *fuzz_messages(void)
{
    FILE *messages = fopencookie(NULL, "w", (cookie_io_functions_t){0});
    assert(messages);
    return messages;
}

void fuzz_check_settings(const settings_t *settings)
{
    size_t bytes = 0;
    uint8_t *packed = settings_pack(settings, &bytes);
    settings_t *unpacked = settings_unpack(packed, bytes);
    assert(unpacked && settings_bytes(unpacked) == settings_bytes(settings));
    assert(memcmp(unpacked, settings, settings_bytes(settings)) == 0);
    free(unpacked);
    free(packed);
}

static uint32_t word_at(const uint8_t *at)
{
    uint32_t word = 0;
    memcpy(&word, at, sizeof word);
    return le32toh(word);
}

uint8_t *fuzz_reseal(const uint8_t *data, size_t size, format_t format)
{
    enum { LABEL_TICK_AT = 12, HEADER_KIND_AT = 4 };
    uint8_t *file = memcpy(must_calloc(size, 1), data, size);
    if (size < LABEL_BYTES)
        return file;
    label_t label = {format, word_at(file + LABEL_TICK_AT), 1};
    for (file_place_t place = label_write(&label, file); size - place.offset >= CHUNK_OVERHEAD_BYTES;) {
        uint8_t *at = file + place.offset;
        size_t room = size - place.offset - CHUNK_OVERHEAD_BYTES;
        chunk_seal(&place, word_at(at + HEADER_KIND_AT), at, MIN(word_at(at), room));
    }
    return file;
}
