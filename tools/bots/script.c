#include "tools/bots/script.h"

#include "common/base/clock.h"
#include "common/base/complain.h"
#include "common/base/random.h"
#include "common/base/rundir.h"
#include "tools/bots/api.h"
#include "tools/bots/api_globals.h"
#include "tools/bots/error_report.h"
#include "tools/support/shipped.h"
#include "tools/support/text/words.h"

#include <fcntl.h>
#include <libgen.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_COUNT = 100, DEFAULT_SECONDS = 60 };

/* A run takes its ids from one block. All lie below 2^53, so they survive as JSON numbers and as Lua's floats. */
enum { BLOCK_IDS = 10000000, FIRST_BLOCK = 100000, FIRST_RANDOM_BLOCK = 200000, RANDOM_BLOCKS = 900000000 };

/* `require` looks beside the script, then among the shipped ones, then where Lua always does. */
static void set_search_path(lua_State *lua, char *script)
{
    char shipped[PATH_MAX];
    const char *own = dirname(script);
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "path");
    lua_pushfstring(lua, "%s/?.lua;%s/?.lua;%s", own, shipped_path("bots", shipped) ? shipped : own,
                    lua_tostring(lua, -1));
    lua_setfield(lua, -3, "path");
    lua_pop(lua, 2);
}

int script_load(swarm_t *swarm)
{
    lua_State *lua = swarm->tasks.lua;
    char path[PATH_MAX];
    if (!shipped_script(swarm->config->script, path))
        return EXIT_USAGE;
    if (luaL_loadfilex(lua, path, "t") != LUA_OK) {
        error_report(lua, 0);
        return EXIT_USAGE;
    }
    set_search_path(lua, path);
    return EXIT_SUCCESS;
}

/* One run at a time keeps a record lock on the run folder, which is apart from the cluster's flock. A folder takes only
 * shared ones, so a run takes its own and then looks for another's. */
static bool is_only_run(swarm_t *swarm)
{
    const connection_t *connection = &swarm->config->connection;
    rundir_t folder;
    char why[256];
    if (connection->address || !rundir_open(&folder, connection->dir, false, why, sizeof why))
        return false;
    swarm->run_folder_fd = openat(folder.fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    rundir_close(&folder);
    if (swarm->run_folder_fd < 0)
        return false;
    struct flock own = {.l_type = F_RDLCK}, other = {.l_type = F_WRLCK};
    if (fcntl(swarm->run_folder_fd, F_OFD_SETLK, &own) == 0 && fcntl(swarm->run_folder_fd, F_OFD_GETLK, &other) == 0 &&
        other.l_type == F_UNLCK)
        return true;
    close(swarm->run_folder_fd);
    swarm->run_folder_fd = -1;
    return false;
}

/* A lone run takes the lowest free block, so that a seed repeats its ids. Any other takes one by chance. */
static void choose_ids(swarm_t *swarm)
{
    uint64_t block = FIRST_BLOCK;
    if (!is_only_run(swarm)) {
        random_t random = {random_mix((uint64_t)clock_read_ns(CLOCK_REALTIME)) + (uint64_t)getpid()};
        block = FIRST_RANDOM_BLOCK + random_below(&random, RANDOM_BLOCKS);
    }
    while (crowd_has_id_between(&swarm->crowd, block * BLOCK_IDS, (block + 1) * BLOCK_IDS - 1))
        block++;
    swarm->next_id = block * BLOCK_IDS + 1;
    swarm->last_id = (block + 1) * BLOCK_IDS - 1;
}

/* A field of the table that the script returned, or `fallback`; NaN if it is no number. */
static double own_number(lua_State *lua, const char *key, double fallback)
{
    lua_pushstring(lua, key);
    int type = lua_rawget(lua, -2);
    double value = type == LUA_TNUMBER ? lua_tonumber(lua, -1) : type == LUA_TNIL ? fallback : NAN;
    lua_pop(lua, 1);
    return value;
}

static int check_plan_keys(lua_State *lua, const char *script)
{
    static const char *const keys[] = {"play", "count", "seconds", NULL};
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING)
            return complain(EXIT_USAGE, "%s: the table that it returns has a value with no name; write play = ...",
                            script);
        const char *key = lua_tostring(lua, -2);
        int index = word_index(key, keys);
        problem_t problem;
        if (index >= 0 && strcmp(key, keys[index]) == 0)
            continue;
        problem_unknown(&problem, "key", key, keys);
        return complain(EXIT_USAGE, "%s: in the table that it returns: %s", script, problem.text);
    }
    return EXIT_SUCCESS;
}

/* Reads what the script returned, and leaves the bots' function in its place. */
static int read_plan(swarm_t *swarm)
{
    const swarm_config_t *config = swarm->config;
    lua_State *lua = swarm->tasks.lua;
    double count = DEFAULT_COUNT, seconds = DEFAULT_SECONDS;
    if (lua_istable(lua, -1)) {
        if (check_plan_keys(lua, config->script) != EXIT_SUCCESS)
            return EXIT_USAGE;
        count = own_number(lua, "count", count);
        seconds = own_number(lua, "seconds", seconds);
        lua_pushliteral(lua, "play");
        lua_rawget(lua, -2);
        lua_remove(lua, -2);
    }
    if (!lua_isfunction(lua, -1))
        return complain(EXIT_USAGE,
                        "%s: a script must end with `return function(bot) ... end`, or with "
                        "`return {play = function(bot) ... end}`",
                        config->script);
    if (!(count >= 1 && count <= BOTS_MAX && count == floor(count)) || !(seconds > 0))
        return complain(EXIT_USAGE, "%s: its count must be a whole number from 1 to %d, and its seconds above 0",
                        config->script, BOTS_MAX);
    swarm->results.bots = config->count ? (uint32_t)config->count : (uint32_t)count;
    swarm->duration_us =
        config->duration_us ? config->duration_us : llround(fmin(seconds * (double)SECOND_US, (double)DURATION_MAX_US));
    return EXIT_SUCCESS;
}

static int start_bots(swarm_t *swarm)
{
    lua_State *lua = swarm->tasks.lua;
    api_globals_set_count(lua, swarm->results.bots);
    for (uint32_t index = 1; index <= swarm->results.bots; index++) {
        uint64_t id = api_new_id(swarm);
        lua_pushvalue(lua, -1);
        lua_createtable(lua, 0, 2);
        set_integer(lua, "index", index);
        set_integer(lua, "id", id);
        task_t *task = tasks_start(&swarm->tasks, lua, 1, 0);
        if (!task || !id)
            return complain(EXIT_USAGE, "%s: its top level left no tasks or ids for the bots", swarm->config->script);
        task->bot = index;
        swarm->tasks.bots_left++;
    }
    lua_pop(lua, 1);
    return EXIT_SUCCESS;
}

int script_start(swarm_t *swarm)
{
    choose_ids(swarm);
    api_globals_register(swarm);
    if (!tasks_call(&swarm->tasks))
        return EXIT_USAGE;
    int status = read_plan(swarm);
    return status == EXIT_SUCCESS ? start_bots(swarm) : status;
}
