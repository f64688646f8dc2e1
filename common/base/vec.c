#include "common/base/vec.h"

#include "common/base/units.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static int quiet_exit_status;

void out_of_memory_exits_with(int status)
{
    quiet_exit_status = status;
}

const char *private_memory_limit_name(void)
{
    struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
    struct rlimit data = addresses;
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    if (data.rlim_cur < addresses.rlim_cur)
        return addresses.rlim_cur == RLIM_INFINITY ? "ulimit -d" : "ulimit -d or ulimit -v";
    return addresses.rlim_cur == RLIM_INFINITY ? "the machine's memory" : "ulimit -v";
}

_Noreturn void out_of_memory(size_t bytes)
{
    if (quiet_exit_status)
        _exit(quiet_exit_status);
    fprintf(stderr, "agro: out of memory (%s): %zu more bytes are needed\n", private_memory_limit_name(), bytes);
    abort();
}

static void *must_have(void *memory, size_t count, size_t item_bytes)
{
    if (!memory)
        out_of_memory(item_bytes && count > SIZE_MAX / item_bytes ? SIZE_MAX : count * item_bytes);
    return memory;
}

void *must_calloc(size_t count, size_t item_bytes)
{
    return must_have(calloc(MAX(count, 1), item_bytes), count, item_bytes);
}

void *must_realloc(void *items, size_t count, size_t item_bytes)
{
    return must_have(reallocarray(items, MAX(count, 1), item_bytes), count, item_bytes);
}

void *vec_grow(void *items, size_t *room, size_t wanted, size_t item_bytes)
{
    *room = MAX(wanted, *room + *room / 2 + 16);
    return must_realloc(items, *room, item_bytes);
}
