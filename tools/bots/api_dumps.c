#include "tools/bots/api_dumps.h"

#include "tools/bots/api.h"

#define DUMPS_KEY "agro.dumps" /* in the registry: by id, false while wanted, then the table */

static void set_hundredths(lua_State *lua, const char *key, double hundredths)
{
    set_number(lua, key, hundredths / 100);
}

static void set_id(lua_State *lua, const char *key, uint64_t id)
{
    if (id)
        set_integer(lua, key, id);
}

static void set_time(const swarm_t *swarm, const char *key, uint64_t tick)
{
    if (tick)
        set_number(swarm->tasks.lua, key, api_time_of(swarm, tick));
}

static void set_reason(lua_State *lua, const char *key, agro_reason_t reason)
{
    if (reason)
        set_text(lua, key, agro_reason_name(reason));
}

static void push_entry(const swarm_t *swarm, lua_State *lua, const agro_entry_t *entry)
{
    lua_newtable(lua);
    set_integer(lua, "id", entry->id);
    set_hundredths(lua, "threat", (double)entry->threat);
    set_hundredths(lua, "stored_threat", (double)entry->stored_threat);
    set_text(lua, "rank", agro_rank_name(entry->rank));
    set_time(swarm, "forgotten_at", entry->forgotten_at);
    if (entry->threat_needed)
        set_hundredths(lua, "threat_needed", (double)entry->threat_needed);
}

static void set_lists(const swarm_t *swarm, lua_State *lua, const agro_entity_t *entity)
{
    lua_newtable(lua);
    for (size_t i = 0; i < entity->hates_count; i++) {
        push_entry(swarm, lua, entity->hates[i]);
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

static void set_view_fields(lua_State *lua, const agro_entity_t *entity)
{
    set_integer(lua, "id", entity->id);
    set_hundredths(lua, "x", entity->x);
    set_hundredths(lua, "y", entity->y);
    set_hundredths(lua, "z", entity->z);
    set_integer(lua, "instance", entity->instance);
    set_text(lua, "state", agro_state_name(entity->state));
    set_flag(lua, "combat", entity->combat);
    set_id(lua, "target", entity->target);
    set_integer(lua, "hp", entity->hp);
    set_integer(lua, "max_hp", entity->max_hp);
    set_integer(lua, "level", entity->level);
    set_flag(lua, "player", entity->player);
    set_text(lua, "template", entity->template_name);
    set_text(lua, "faction", entity->faction);
    set_hundredths(lua, "speed", entity->speed);
    set_hundredths(lua, "reach", entity->reach);
    set_hundredths(lua, "leash_radius", entity->leash_radius);
    set_hundredths(lua, "drop_distance", entity->drop_distance);
    set_hundredths(lua, "home_x", entity->home_x);
    set_hundredths(lua, "home_y", entity->home_y);
}

static void set_other_fields(const swarm_t *swarm, lua_State *lua, const agro_entity_t *entity)
{
    set_id(lua, "owner", entity->owner);
    set_id(lua, "pack", entity->pack);
    set_id(lua, "tap", entity->tap);
    set_id(lua, "redirect_to", entity->redirect_to);
    set_flag(lua, "hidden", entity->hidden);
    set_number(lua, "threat_mult", (double)entity->threat_mult / AGRO_TIMES_ONE);
    set_hundredths(lua, "fade", (double)entity->fade);
    set_hundredths(lua, "leash_limit", entity->leash_limit);
    set_reason(lua, "target_reason", entity->target_reason);
    set_reason(lua, "homing_reason", entity->homing_reason);
    set_time(swarm, "review_at", entity->review_at);
    set_time(swarm, "respawn_at", entity->respawn_at);
    set_time(swarm, "homing_until", entity->homing_until);
    set_time(swarm, "sanctuary_until", entity->sanctuary_until);
    set_time(swarm, "immune_until", entity->immune_until);
    set_time(swarm, "stun_until", entity->stun_until);
    set_time(swarm, "root_until", entity->root_until);
    set_time(swarm, "incapacitate_until", entity->incapacitate_until);
    set_time(swarm, "fade_until", entity->fade_until);
    set_time(swarm, "redirect_until", entity->redirect_until);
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
        lua_newtable(lua);
        set_view_fields(lua, entity);
        set_other_fields(swarm, lua, entity);
        set_lists(swarm, lua, entity);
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
