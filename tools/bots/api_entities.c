#include "tools/bots/api_entities.h"

#include "tools/bots/api.h"
#include "tools/bots/known_maps.h"

#include <string.h>

#define ENTITY_TYPE "agro.entity"
#define VIEWS_KEY "agro.views" /* in the registry: each body's one view, held weakly */

/* clang-format off */
typedef enum {
    KEY_ID, KEY_X, KEY_Y, KEY_Z, KEY_INSTANCE, KEY_STATE, KEY_COMBAT, KEY_TARGET, KEY_HP, KEY_MAX_HP, KEY_LEVEL,
    KEY_PLAYER, KEY_TEMPLATE, KEY_FACTION, KEY_SPEED, KEY_REACH, KEY_LEASH_RADIUS, KEY_DROP_DISTANCE, KEY_HOME_X,
    KEY_HOME_Y, KEY_MAP, KEY_SLOW_FACTOR, KEY_IMPATIENT, KEY_CASTING, KEY_COUNT
} view_key_t;

static const char *const key_names[KEY_COUNT] = {
    "id", "x", "y", "z", "instance", "state", "combat", "target", "hp", "max_hp", "level",
    "player", "template", "faction", "speed", "reach", "leash_radius", "drop_distance", "home_x",
    "home_y", "map", "slow_factor", "impatient", "casting",
};
/* clang-format on */

static int push_view(lua_State *lua, body_t *body)
{
    if (!body || !body->known) {
        lua_pushnil(lua);
        return 1;
    }
    lua_getfield(lua, LUA_REGISTRYINDEX, VIEWS_KEY);
    if (lua_rawgetp(lua, -1, body) == LUA_TNIL) {
        lua_pop(lua, 1);
        *(body_t **)lua_newuserdatauv(lua, sizeof(body_t *), 0) = body;
        body->holders++;
        luaL_setmetatable(lua, ENTITY_TYPE);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, -3, body);
    }
    lua_remove(lua, -2);
    return 1;
}

/* Scripts cannot reach the metatable, so its functions are only ever given a view. */
static body_t *viewed(lua_State *lua, int index)
{
    body_t *body = *(body_t **)lua_touserdata(lua, index);
    if (!body)
        luaL_error(lua, "this entity has been collected");
    return body;
}

static int view_collect(lua_State *lua)
{
    body_t **view = lua_touserdata(lua, 1);
    body_release(*view);
    *view = NULL;
    return 0;
}

static int view_text(lua_State *lua)
{
    const body_t *body = viewed(lua, 1);
    lua_pushfstring(lua, "%s %I", body->template_name, (lua_Integer)body->id);
    return 1;
}

static int push_length(lua_State *lua, int64_t hundredths)
{
    lua_pushnumber(lua, (double)hundredths / AGRO_UNIT);
    return 1;
}

static int push_multiplier(lua_State *lua, uint32_t thousandths)
{
    lua_pushnumber(lua, (double)thousandths / AGRO_TIMES_ONE);
    return 1;
}

static int push_integer(lua_State *lua, uint64_t value)
{
    lua_pushinteger(lua, (lua_Integer)value);
    return 1;
}

static int push_text(lua_State *lua, const char *text)
{
    lua_pushstring(lua, text);
    return 1;
}

static int push_flag(lua_State *lua, bool flag)
{
    lua_pushboolean(lua, flag);
    return 1;
}

static int push_map(lua_State *lua, uint64_t instance)
{
    const char *name = known_maps_name(lua, instance);
    return name && *name ? push_text(lua, name) : 0;
}

/* Its second upvalue maps each key's name to its number. */
static int view_index(lua_State *lua)
{
    body_t *body = viewed(lua, 1);
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(2)) == LUA_TNIL)
        return luaL_error(lua, "an entity has no field '%s'; agro.dump gives more", luaL_tolstring(lua, 2, NULL));
    if (lua_tointeger(lua, -1) == KEY_HP) /* regeneration makes no event */
        crowd_follow(&swarm_of(lua)->crowd, body, agro_mirror_find(swarm_of(lua)->client, body->id));
    /* clang-format off */
    switch ((view_key_t)lua_tointeger(lua, -1)) {
    case KEY_ID: return push_integer(lua, body->id);
    case KEY_X: return push_length(lua, body->position.x);
    case KEY_Y: return push_length(lua, body->position.y);
    case KEY_Z: return push_length(lua, body->position.z);
    case KEY_INSTANCE: return push_integer(lua, body->instance);
    case KEY_STATE: return push_text(lua, body->gone ? "absent" : agro_state_name(body->state));
    case KEY_COMBAT: return push_flag(lua, body->combat);
    case KEY_TARGET: return body->target ? push_integer(lua, body->target) : 0;
    case KEY_HP: return push_integer(lua, (uint64_t)body->hp);
    case KEY_MAX_HP: return push_integer(lua, (uint64_t)body->max_hp);
    case KEY_LEVEL: return push_integer(lua, body->level);
    case KEY_PLAYER: return push_flag(lua, body->player);
    case KEY_TEMPLATE: return push_text(lua, body->template_name);
    case KEY_FACTION: return push_text(lua, body->faction);
    case KEY_SPEED: return push_length(lua, body->speed);
    case KEY_REACH: return push_length(lua, body->reach);
    case KEY_LEASH_RADIUS: return push_length(lua, body->leash_radius);
    case KEY_DROP_DISTANCE: return push_length(lua, body->drop_distance);
    case KEY_HOME_X: return push_length(lua, body->home.x);
    case KEY_HOME_Y: return push_length(lua, body->home.y);
    case KEY_MAP: return push_map(lua, body->instance);
    case KEY_SLOW_FACTOR: return push_multiplier(lua, body->slow_factor);
    case KEY_IMPATIENT: return push_flag(lua, body->impatient);
    case KEY_CASTING: return *body->casting ? push_text(lua, body->casting) : 0;
    default: return 0;
    }
    /* clang-format on */
}

bool entities_to_id(lua_State *lua, int index, uint64_t *id)
{
    int is_integer = 0;
    if (lua_type(lua, index) == LUA_TNUMBER) {
        *id = (uint64_t)lua_tointegerx(lua, index, &is_integer);
        return is_integer;
    }
    if (!luaL_testudata(lua, index, ENTITY_TYPE))
        return false;
    *id = viewed(lua, index)->id;
    return true;
}

uint64_t entities_check_id(lua_State *lua, int index)
{
    uint64_t id = 0;
    luaL_argexpected(lua, entities_to_id(lua, index, &id) && id != 0, index, "entity or id");
    return id;
}

static int entity(lua_State *lua)
{
    return push_view(lua, crowd_find(&swarm_of(lua)->crowd, entities_check_id(lua, 1)));
}

/* Draws from math.random, its second upvalue, so that a script has one stream of chance. */
static int random_npc(lua_State *lua)
{
    const bodies_t *npcs = &swarm_of(lua)->crowd.npcs;
    if (npcs->count == 0)
        return push_view(lua, NULL);
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushinteger(lua, (lua_Integer)npcs->count);
    lua_call(lua, 1, 1);
    return push_view(lua, npcs->at[lua_tointeger(lua, -1) - 1]);
}

static unsigned state_bit(lua_State *lua, const char *name)
{
    for (unsigned state = 0; name && state <= AGRO_STATE_DEAD; state++)
        if (strcmp(name, agro_state_name(state)) == 0)
            return 1U << state;
    return (unsigned)luaL_error(lua, "state must be \"idle\", \"combat\", \"homing\" or \"dead\"");
}

/* Reads the key and value on top of the stack. */
static void read_filter(lua_State *lua, search_t *search)
{
    const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
    bool valid = true;
    if (strcmp(key, "instance") == 0)
        valid = entities_to_id(lua, -1, &search->instance);
    else if (strcmp(key, "target") == 0)
        valid = entities_to_id(lua, -1, &search->target);
    else if (strcmp(key, "state") == 0)
        search->states = state_bit(lua, text);
    else if (strcmp(key, "template") == 0 && text)
        search->template_name = text;
    else
        valid = false;
    if (!valid)
        luaL_error(lua, "cannot search by %s; a filter holds instance=N, target=ID, state=NAME or template=NAME", key);
}

static search_t check_search(lua_State *lua)
{
    search_t search = {.states = ~(1U << AGRO_STATE_DEAD)};
    search.centre.x = (int32_t)api_check_length(lua, 1, -POSITION_MAX, POSITION_MAX);
    search.centre.y = (int32_t)api_check_length(lua, 2, -POSITION_MAX, POSITION_MAX);
    search.radius = api_check_length(lua, 3, 0, 3.0 * POSITION_MAX);
    if (lua_isnoneornil(lua, 4))
        return search;
    luaL_checktype(lua, 4, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, 4); lua_pop(lua, 1))
        read_filter(lua, &search);
    return search;
}

static int nearest(lua_State *lua)
{
    swarm_t *swarm = swarm_of(lua);
    search_t search = check_search(lua);
    return push_view(lua, crowd_nearest(&swarm->crowd, &search, &swarm->findings));
}

static int nearby(lua_State *lua)
{
    swarm_t *swarm = swarm_of(lua);
    search_t search = check_search(lua);
    crowd_search(&swarm->crowd, &search, &swarm->findings);
    lua_createtable(lua, (int)swarm->findings.count, 0);
    for (size_t i = 0; i < swarm->findings.count; i++) {
        push_view(lua, swarm->findings.at[i].body);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static void define_views(swarm_t *swarm)
{
    lua_State *lua = swarm->tasks.lua;
    luaL_newmetatable(lua, ENTITY_TYPE);
    luaL_setfuncs(lua, (const luaL_Reg[]){{"__gc", view_collect}, {"__tostring", view_text}, {NULL, NULL}}, 0);
    set_flag(lua, "__metatable", false);
    lua_pushlightuserdata(lua, swarm);
    lua_newtable(lua);
    for (unsigned key = 0; key < KEY_COUNT; key++)
        set_integer(lua, key_names[key], key);
    lua_pushcclosure(lua, view_index, 2);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);

    lua_newtable(lua);
    lua_newtable(lua);
    set_text(lua, "__mode", "v");
    lua_setmetatable(lua, -2);
    lua_setfield(lua, LUA_REGISTRYINDEX, VIEWS_KEY);
}

void api_entities_register(swarm_t *swarm)
{
    lua_State *lua = swarm->tasks.lua;
    define_views(swarm);
    api_add(swarm, (const luaL_Reg[]){{"entity", entity}, {"nearest", nearest}, {"nearby", nearby}, {NULL, NULL}});
    lua_pushlightuserdata(lua, swarm);
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "random");
    lua_remove(lua, -2);
    lua_pushcclosure(lua, random_npc, 2);
    lua_setfield(lua, -2, "random_npc");
}
