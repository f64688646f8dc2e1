#include "tools/bots/api_ground.h"

#include "common/ground/sight.h"
#include "tools/bots/api.h"
#include "tools/bots/api_entities.h"
#include "tools/bots/known_maps.h"

#include <math.h>
#include <string.h>

enum { OPTIONS_INDEX = 5 };

typedef struct {
    point_t from, to;
    bool has_end_height;
    uint32_t near; /* how far from `to` a path may end */
    uint64_t instance;
    const char *map_name; /* NULL for the instance's */
} query_t;

static int32_t check_coordinate(lua_State *lua, int index)
{
    return (int32_t)api_check_length(lua, index, -POSITION_MAX, POSITION_MAX);
}

/* Reads the key and value on top of the stack. */
static bool read_option(lua_State *lua, const char *key, query_t *query)
{
    if (strcmp(key, "instance") == 0)
        return entities_to_id(lua, -1, &query->instance);
    if (strcmp(key, "map") == 0 && lua_type(lua, -1) == LUA_TSTRING) {
        query->map_name = lua_tostring(lua, -1);
        return true;
    }
    if (lua_type(lua, -1) != LUA_TNUMBER || isnan(lua_tonumber(lua, -1)))
        return false;
    if (strcmp(key, "z") == 0) {
        query->from.z = check_coordinate(lua, -1);
    } else if (strcmp(key, "z2") == 0) {
        query->to.z = check_coordinate(lua, -1);
        query->has_end_height = true;
    } else if (strcmp(key, "near") == 0) {
        query->near = (uint32_t)api_check_length(lua, -1, 0, POSITION_MAX);
    } else {
        return false;
    }
    return true;
}

static query_t check_query(lua_State *lua)
{
    query_t query = {0};
    query.from.x = check_coordinate(lua, 1);
    query.from.y = check_coordinate(lua, 2);
    query.to.x = check_coordinate(lua, 3);
    query.to.y = check_coordinate(lua, 4);
    if (lua_isnoneornil(lua, OPTIONS_INDEX))
        return query;
    luaL_checktype(lua, OPTIONS_INDEX, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, OPTIONS_INDEX); lua_pop(lua, 1)) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
        if (!read_option(lua, key, &query))
            luaL_error(lua, "cannot use the option %s; give instance=N, map=NAME, or a number as z, z2 or near", key);
    }
    if (!query.has_end_height)
        query.to.z = query.from.z;
    return query;
}

static atlas_map_t check_map(lua_State *lua, const query_t *query)
{
    swarm_t *swarm = swarm_of(lua);
    atlas_t *atlas = &swarm->atlas;
    const char *name = query->map_name ? query->map_name : known_maps_name(lua, query->instance);
    if (name && !*name)
        return (atlas_map_t){0};
    atlas_seek(atlas, &swarm->config->connection);
    atlas_map_t map = name ? atlas_named(atlas, name) : atlas_of_instance(atlas, query->instance);
    if (!map.ground && query->map_name)
        luaL_error(lua, "the bots have no map called '%s'; check the name, or give --world", name);
    if (!map.ground && name && !atlas->has_warned) {
        complain(EXIT_SUCCESS, "the bots lack the map '%s', and take it for open space; give --world WORLD.ini", name);
        atlas->has_warned = true;
    }
    return map;
}

static int can_see(lua_State *lua)
{
    query_t query = check_query(lua);
    atlas_map_t map = check_map(lua, &query);
    lua_pushboolean(lua, !map.ground || sight_is_clear(map.ground, query.from, query.to, map.eye_height));
    return 1;
}

/* To the list on top of the stack. */
static void add_turn(lua_State *lua, point_t at)
{
    lua_createtable(lua, 0, 3);
    set_number(lua, "x", (double)at.x / AGRO_UNIT);
    set_number(lua, "y", (double)at.y / AGRO_UNIT);
    set_number(lua, "z", (double)at.z / AGRO_UNIT);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static double level_distance(point_t a, point_t b)
{
    return hypot((double)a.x - b.x, (double)a.y - b.y);
}

static int push_no_path(lua_State *lua, const char *cause)
{
    lua_pushnil(lua);
    lua_pushstring(lua, cause);
    return 2;
}

/* A flat map has no heights, so its turns get that of the query's end. */
static point_t turn_at(const ground_t *ground, footing_t footing, const query_t *query)
{
    return (point_t){footing.at.x, footing.at.y, ground->is_flat ? query->to.z : footing.at.z};
}

static int push_path(lua_State *lua, const ground_t *ground, const query_t *query)
{
    path_t *found = &swarm_of(lua)->atlas.path;
    footing_t from = footing_under(ground, query->from), to = footing_under(ground, query->to);
    if (footing_island(ground, from) == GROUND_NONE)
        from = footing_nearest(ground, query->from, query->near, GROUND_NONE);
    uint32_t island = footing_island(ground, from);
    if (island != GROUND_NONE && footing_island(ground, to) != island && query->near) {
        footing_t nearest = footing_nearest(ground, query->to, query->near, island);
        to = nearest.polygon == GROUND_NONE ? to : nearest;
    }
    if (island == GROUND_NONE || footing_island(ground, to) == GROUND_NONE)
        return push_no_path(lua, "off_ground");
    if (path_find(ground, from, to, UINT64_MAX, found) != PATH_FOUND)
        return push_no_path(lua, "no_path");
    double first_step = level_distance(query->from, from.at);
    lua_newtable(lua);
    if (first_step > 0)
        add_turn(lua, turn_at(ground, from, query));
    for (size_t i = 0; i < found->turns.count; i++)
        add_turn(lua, turn_at(ground, found->turns.at[i], query));
    lua_pushnumber(lua, (round(first_step) + (double)found->length) / AGRO_UNIT);
    return 2;
}

static int path(lua_State *lua)
{
    query_t query = check_query(lua);
    atlas_map_t map = check_map(lua, &query);
    if (map.ground)
        return push_path(lua, map.ground, &query);
    lua_newtable(lua);
    add_turn(lua, query.to);
    lua_pushnumber(lua, round(level_distance(query.from, query.to)) / AGRO_UNIT);
    return 2;
}

void api_ground_register(swarm_t *swarm)
{
    api_add(swarm, (const luaL_Reg[]){{"path", path}, {"can_see", can_see}, {NULL, NULL}});
}
