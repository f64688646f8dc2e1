#include "tests/support/worldfiles.h"

#include "tests/support/unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int worldfiles_enter(void **state)
{
    char *folder = NULL;
    const char *parent = getenv("TMPDIR");
    if (asprintf(&folder, "%s/agro-world.XXXXXX", parent ? parent : "/tmp") < 0)
        return -1;
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int worldfiles_leave(void **state)
{
    unlink("world.ini");
    unlink("spawns.csv");
    int status = rmdir(*state);
    free(*state);
    return status;
}

void worldfiles_write(const char *path, const void *bytes, size_t count)
{
    unlink(path); /* some file systems flush a file that is truncated and written again */
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

loading_t worldfiles_request(worldfile_request_t request)
{
    loading_t loading = {0};
    size_t bytes = 0;
    request.messages = open_memstream(&loading.messages, &bytes);
    loading.loaded = worldfile_load(&request, &loading.world);
    assert_int_equal(fclose(request.messages), 0);
    return loading;
}

loading_t worldfiles_load(const char *ini, const char *table)
{
    worldfiles_write("world.ini", ini, strlen(ini));
    if (table)
        worldfiles_write("spawns.csv", table, strlen(table));
    return worldfiles_request((worldfile_request_t){.path = "world.ini"});
}

void worldfiles_free(loading_t *loading)
{
    worldfile_free(&loading->world);
    free(loading->messages);
}

void worldfiles_expect_message(const loading_t *loading, const char *part)
{
    if (!strstr(loading->messages, part))
        fail_msg("no \"%s\" in: %s", part, loading->messages);
}

void assert_same_then_free(const settings_t *expected, settings_t *found)
{
    assert_non_null(found);
    assert_int_equal(settings_bytes(found), settings_bytes(expected));
    assert_memory_equal(found, expected, settings_bytes(expected));
    free(found);
}
