#include "tools/bots/api_dumps.h"

#include "tools/bots/api.h"
#include "tools/support/text/dump_fields.h"

#define DUMPS_KEY "agro.dumps" /* in the registry: by id, false while wanted, then the table */

/* A field that holds "none" is left out, unless it is a flag. */
static void push_fields(const swarm_t *swarm, lua_State *lua, const dump_field_t *fields, const void *holder)
{
    lua_newtable(lua);
    for (const dump_field_t *field = fields; field->name; field++) {
        const char *key = dump_field_key(field);
        const char *word = dump_field_word(field, holder);
        int64_t number = word ? 0 : dump_field_number(field, holder);
        if (field->unit == DUMP_FLAG)
            set_flag(lua, key, number);
        else if (dump_field_is_none(field, holder))
            continue;
        else if (word)
            set_text(lua, key, word);
        else if (field->unit == DUMP_TICK)
            set_number(lua, key, api_time_of(swarm, (uint64_t)number));
        else if (dump_field_one(field) == 1)
            set_integer(lua, key, (uint64_t)number);
        else
            set_number(lua, key, (double)number / (double)dump_field_one(field));
    }
}

static void set_lists(const swarm_t *swarm, lua_State *lua, const agro_entity_t *entity)
{
    lua_newtable(lua);
    for (size_t i = 0; i < entity->hates_count; i++) {
        push_fields(swarm, lua, dump_entry_fields, entity->hates[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "hates");
    lua_newtable(lua);
    for (size_t i = 0; i < entity->hated_by_count; i++) {
        lua_pushinteger(lua, (lua_Integer)entity->hated_by[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "hated_by");
    lua_newtable(lua);
    for (size_t i = 0; i < entity->credit_count; i++) {
        lua_pushinteger(lua, (lua_Integer)entity->credit[i].damage);
        lua_rawseti(lua, -2, (lua_Integer)entity->credit[i].id);
    }
    lua_setfield(lua, -2, "credit");
    lua_newtable(lua);
    for (size_t i = 0; i < entity->cooldown_count; i++) {
        uint64_t left_us = entity->cooldowns[i].ticks_left * agro_world(swarm->client)->tick_us;
        lua_pushnumber(lua, (double)left_us / (double)SECOND_US);
        lua_rawseti(lua, -2, (lua_Integer)entity->cooldowns[i].item);
    }
    lua_setfield(lua, -2, "cooldowns");
}

static void set_abilities_and_redirects(const swarm_t *swarm, lua_State *lua, const agro_entity_t *entity)
{
    lua_newtable(lua);
    for (size_t i = 0; i < entity->ability_count; i++) {
        lua_newtable(lua);
        set_text(lua, "name", entity->abilities[i]->name);
        set_flag(lua, "spent", entity->abilities[i]->spent);
        if (!entity->abilities[i]->spent)
            set_number(lua, "ready_at", api_time_of(swarm, entity->abilities[i]->ready_at));
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "abilities");
    lua_newtable(lua);
    for (size_t i = 0; i < entity->redirect_count; i++) {
        lua_newtable(lua);
        set_integer(lua, "to", entity->redirects[i]->to);
        set_number(lua, "percent", (double)entity->redirects[i]->percent / AGRO_PERCENT);
        set_number(lua, "ends_at", api_time_of(swarm, entity->redirects[i]->until)); /* `until` is a keyword */
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "redirects");
}

void dumps_want(lua_State *lua, uint64_t id)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, DUMPS_KEY);
    lua_pushboolean(lua, false);
    lua_rawseti(lua, -2, (lua_Integer)id);
    lua_pop(lua, 1);
}

void dumps_offer(const swarm_t *swarm, const agro_entity_t *entity)
{
    lua_State *lua = swarm->tasks.lua;
    lua_getfield(lua, LUA_REGISTRYINDEX, DUMPS_KEY);
    if (lua_rawgeti(lua, -1, (lua_Integer)entity->id) != LUA_TNIL) {
        push_fields(swarm, lua, dump_entity_fields, entity);
        set_lists(swarm, lua, entity);
        set_abilities_and_redirects(swarm, lua, entity);
        lua_rawseti(lua, -3, (lua_Integer)entity->id);
    }
    lua_pop(lua, 2);
}

void dumps_push(lua_State *lua, uint64_t id)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, DUMPS_KEY);
    if (lua_rawgeti(lua, -1, (lua_Integer)id) != LUA_TTABLE) {
        lua_pop(lua, 1);
        lua_pushnil(lua);
    }
    lua_remove(lua, -2);
}

void dumps_forget(lua_State *lua)
{
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, DUMPS_KEY);
}
