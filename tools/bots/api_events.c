#include "tools/bots/api_events.h"

#include "tools/bots/api.h"
#include "tools/bots/api_entities.h"
#include "tools/support/text/event_text.h"

static void push_field(const swarm_t *swarm, lua_State *lua, const agro_event_t *event, const event_field_t *field)
{
    uint64_t value = event_value(event, field->column);
    if (field->shown == SHOWN_HUNDREDTHS)
        lua_pushnumber(lua, (double)(int64_t)value / 100);
    else if (field->shown == SHOWN_SECONDS)
        lua_pushnumber(lua, (double)value / SECOND_US);
    else if (field->shown == SHOWN_CONTROL)
        lua_pushstring(lua, control_name((unsigned)value));
    else if (field->shown == SHOWN_FLAG)
        lua_pushboolean(lua, value != 0);
    else if (field->shown == SHOWN_REASON)
        lua_pushstring(lua, agro_reason_name((unsigned)value));
    else if (field->shown == SHOWN_OP)
        lua_pushstring(lua, agro_op_name((unsigned)value));
    else if (field->shown == SHOWN_ABILITY)
        lua_pushstring(lua, agro_ability_name(swarm->client, value));
    else
        lua_pushinteger(lua, (lua_Integer)value);
}

static void push_event(const swarm_t *swarm, lua_State *lua, const agro_event_t *event, uint64_t tick)
{
    lua_createtable(lua, 0, EVENT_FIELDS_MAX + 2);
    set_text(lua, "kind", agro_event_name(event->kind));
    set_number(lua, "time", api_time_of(swarm, tick));
    for (const event_field_t *field = event_fields(event->kind); field && field->name; field++) {
        push_field(swarm, lua, event, field);
        lua_setfield(lua, -2, field->name);
    }
}

static void start_handler(swarm_t *swarm, int handler, const agro_event_t *event, uint64_t tick, int64_t due_us)
{
    lua_State *lua = swarm->tasks.lua;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, handler);
    push_event(swarm, lua, event, tick);
    if (tasks_start(&swarm->tasks, lua, 1, due_us) || swarm->failed)
        return;
    complain(EXIT_FAILURE, "the handlers of agro.on have come to over %d tasks at once", TASKS_MAX);
    swarm->failed = true;
}

static void notify_chain(swarm_t *swarm, uint64_t id, const agro_event_t *event, uint64_t tick)
{
    listener_t **link = listeners_chain(&swarm->listeners, event->kind, id);
    while (*link) {
        listener_t *listener = *link;
        bool wanted = listener->kind == event->kind && listener->id == id;
        if (wanted && listener->task) {
            push_event(swarm, listener->task->thread, event, tick);
            listener->task->arguments = 1;
            tasks_reschedule(&swarm->tasks, listener->task, swarm_clock_us(swarm));
            listeners_remove(&swarm->listeners, link);
            continue;
        }
        if (wanted)
            start_handler(swarm, listener->handler, event, tick, swarm_clock_us(swarm));
        link = &listener->next;
    }
}

void api_events_notify(swarm_t *swarm, const agro_event_t *event, uint64_t tick)
{
    if (event->kind >= EVENT_COUNT || !swarm->listeners.by_kind[event->kind] || swarm->stopping)
        return;
    notify_chain(swarm, 0, event, tick);
    if (event->id)
        notify_chain(swarm, event->id, event, tick);
}

/* Reads the kind, and the entity if there is one at `entity_index`. */
static listener_t check_subject(lua_State *lua, int entity_index)
{
    swarm_t *swarm = swarm_of(lua);
    const char *name = luaL_checkstring(lua, 1);
    listener_t wanted = {.kind = event_named(name), .handler = LUA_NOREF};
    if (wanted.kind == AGRO_EVENT_NONE)
        luaL_error(lua, "there is no event called '%s'", name);
    if (wanted.kind == AGRO_EVENT_METER && !swarm->config->meter)
        luaL_error(lua, "meter events are sent only to `agro bots --meter`");
    if (wanted.kind == AGRO_EVENT_LEG && !swarm->leg_client && !swarm_ask_for_legs(swarm))
        luaL_error(lua, "cannot ask the cluster for leg events");
    if (swarm->listeners.count >= LISTENERS_MAX)
        luaL_error(lua, "there are already %d listeners for events", LISTENERS_MAX);
    if (entity_index && !lua_isnoneornil(lua, entity_index))
        wanted.id = entities_check_id(lua, entity_index);
    return wanted;
}

/* What agro.on returns. Its second upvalue is a copy of the listener. */
static int cancel(lua_State *lua)
{
    listeners_t *listeners = &swarm_of(lua)->listeners;
    const listener_t *copy = lua_touserdata(lua, lua_upvalueindex(2));
    for (listener_t **link = listeners_chain(listeners, copy->kind, copy->id); *link; link = &(*link)->next) {
        if ((*link)->serial == copy->serial) {
            luaL_unref(lua, LUA_REGISTRYINDEX, copy->handler);
            listeners_remove(listeners, link);
            break;
        }
    }
    return 0;
}

static int on(lua_State *lua)
{
    int handler_index = lua_gettop(lua) > 2 ? 3 : 2;
    listener_t wanted = check_subject(lua, handler_index == 3 ? 2 : 0);
    luaL_checktype(lua, handler_index, LUA_TFUNCTION);
    lua_settop(lua, handler_index);
    wanted.handler = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushlightuserdata(lua, swarm_of(lua));
    listener_t *copy = lua_newuserdatauv(lua, sizeof *copy, 0);
    *copy = *listeners_add(&swarm_of(lua)->listeners, wanted);
    lua_pushcclosure(lua, cancel, 2);
    return 1;
}

static int wait_for(lua_State *lua)
{
    swarm_t *swarm = swarm_of(lua);
    listener_t wanted = check_subject(lua, 2);
    int64_t due_us = lua_isnoneornil(lua, 3) ? NEVER_US : api_check_deadline(lua, 3);
    wanted.task = tasks_waiter(&swarm->tasks, lua);
    wanted.task->listener = listeners_add(&swarm->listeners, wanted);
    return tasks_park(wanted.task, due_us);
}

void api_events_register(swarm_t *swarm)
{
    api_add(swarm, (const luaL_Reg[]){{"on", on}, {"wait_for", wait_for}, {NULL, NULL}});
}
