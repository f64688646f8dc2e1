#include "tools/bots/api_commands.h"

#include "common/base/number.h"
#include "tools/bots/api.h"
#include "tools/bots/api_entities.h"
#include "tools/support/text/command_text.h"

#include <math.h>
#include <string.h>

typedef struct {
    lua_State *lua;
    text_command_t command;
} call_t;

static void reject(const call_t *call, const argument_t *argument, int index, const char *allowed)
{
    char synopsis[SYNOPSIS_BYTES];
    const char *found = lua_isnone(call->lua, index) ? "nothing" : luaL_tolstring(call->lua, index, NULL);
    luaL_error(call->lua, "%s must be %s, not %s, in: %s", argument->name, allowed, found,
               command_synopsis(call->command.op, synopsis));
}

static bool is_word(lua_State *lua, int index, const char *word)
{
    return lua_type(lua, index) == LUA_TSTRING && strcmp(lua_tostring(lua, index), word) == 0;
}

static int64_t read_id(const call_t *call, const argument_t *argument, int index)
{
    value_type_t type = argument->value->type;
    uint64_t id = 0;
    if (type == VALUE_ENTITY_OR_ALL && is_word(call->lua, index, "all"))
        return 0;
    if (!entities_to_id(call->lua, index, &id) || (id == 0 && (type == VALUE_ENTITY || type == VALUE_ENTITY_OR_ALL)))
        reject(call, argument, index,
               type == VALUE_KEY             ? "an integer"
               : type == VALUE_ENTITY_OR_ALL ? "an entity, an id or \"all\""
                                             : "an entity or an id");
    return (int64_t)id;
}

/* Integers are scaled exactly; floats round to the nearest value that the protocol can hold. */
static bool scale(lua_State *lua, int index, int decimals, int64_t *value)
{
    int64_t factor = 1;
    for (int i = 0; i < decimals; i++)
        factor *= 10;
    if (lua_isinteger(lua, index))
        return !__builtin_mul_overflow(lua_tointeger(lua, index), factor, value);
    double scaled = round(lua_tonumber(lua, index) * (double)factor);
    if (lua_type(lua, index) != LUA_TNUMBER || !(fabs(scaled) < 9e18))
        return false;
    *value = (int64_t)scaled;
    return true;
}

static int64_t read_number(const call_t *call, const argument_t *argument, int index)
{
    const value_spec_t *spec = argument->value;
    int64_t value = 0;
    if (!scale(call->lua, index, spec->decimals, &value) || value < spec->min || value > spec->max) {
        char range[NUMBER_RANGE_BYTES];
        number_format_t format = {spec->decimals, spec->min, spec->max, ROUND_NEAREST};
        reject(call, argument, index, number_describe(range, &format));
    }
    return value;
}

static int64_t read_choice(const call_t *call, const argument_t *argument, int index)
{
    const char *const *choices = argument->value->choices;
    for (int i = 0; choices[i]; i++)
        if (is_word(call->lua, index, choices[i]))
            return i;
    char allowed[SYNOPSIS_BYTES] = "one of";
    for (int i = 0; choices[i]; i++)
        snprintf(allowed + strlen(allowed), sizeof allowed - strlen(allowed), " \"%s\"", choices[i]);
    reject(call, argument, index, allowed);
    return 0;
}

static void read_name(call_t *call, const argument_t *argument, int index)
{
    size_t bytes = 0;
    const char *name = lua_type(call->lua, index) == LUA_TSTRING ? lua_tolstring(call->lua, index, &bytes) : "";
    if (bytes == 0 || bytes >= NAME_BYTES || strlen(name) != bytes)
        reject(call, argument, index, "a name of 1 to 63 bytes");
    snprintf(command_new_name(&call->command, argument->field), NAME_BYTES, "%s", name);
}

static int64_t read_scope(const call_t *call, const argument_t *argument, int index)
{
    static const char *const scopes[] = {SCOPES(TABLE_WORD) NULL};
    static const value_spec_t scope = {.type = VALUE_CHOICE, .choices = scopes};
    return read_choice(call, &(argument_t){argument->name, argument->field, &scope}, index);
}

static void read_argument(call_t *call, const argument_t *argument, int index)
{
    arguments_t *arguments = &call->command.arguments;
    int64_t *value = &arguments->value[argument->field];
    if (argument->field < OPTION_COUNT)
        arguments->given |= FIELD_BIT(argument->field);
    switch (argument->value->type) {
    case VALUE_NUMBER:
        *value = read_number(call, argument, index);
        break;
    case VALUE_CHOICE:
        *value = read_choice(call, argument, index);
        break;
    case VALUE_SCOPE:
        *value = read_scope(call, argument, index);
        break;
    case VALUE_NAME:
        read_name(call, argument, index);
        break;
    case VALUE_FLAG:
        if (!lua_isboolean(call->lua, index))
            reject(call, argument, index, "true or false");
        *value = lua_toboolean(call->lua, index);
        break;
    default:
        *value = read_id(call, argument, index);
    }
}

static void read_options(call_t *call, const command_spec_t *spec, int table)
{
    lua_State *lua = call->lua;
    char synopsis[SYNOPSIS_BYTES];
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        const argument_t *option = &spec->arguments[spec->positional];
        while (option->name && !is_word(lua, -2, option->name))
            option++;
        if (!option->name)
            luaL_error(lua, "there is no option '%s' in: %s", luaL_tolstring(lua, -2, NULL),
                       command_synopsis(call->command.op, synopsis));
        read_argument(call, option, lua_gettop(lua));
    }
}

/* A bot sees its own move at once, so that its next stride starts from there. */
static void foresee_move(swarm_t *swarm, const arguments_t *move)
{
    body_t *body = mirror_find(&swarm->mirror, (uint64_t)move->value[FIELD_ID]);
    if (!body)
        return;
    if (!body->known) {
        pending_note_followup(&swarm->pending, body->id, false);
        return;
    }
    point_t to = {(int32_t)move->value[FIELD_X], (int32_t)move->value[FIELD_Y],
                  arguments_have(move, OPTION_Z) ? (int32_t)move->value[OPTION_Z] : body->position.z};
    uint64_t instance = arguments_have(move, OPTION_INSTANCE) ? (uint64_t)move->value[OPTION_INSTANCE] : body->instance;
    mirror_move(&swarm->mirror, body, to, instance);
    body->moved_in = swarm->pending.open.serial;
    if (body->state == AGRO_STATE_IDLE)
        body->home = to;
}

static int send_command(lua_State *lua)
{
    swarm_t *swarm = swarm_of(lua);
    call_t call = {lua, {.op = (op_t)lua_tointeger(lua, lua_upvalueindex(2))}};
    op_t op = call.command.op;
    const command_spec_t *spec = command_spec(op);
    int table = (int)spec->positional + 1;
    char synopsis[SYNOPSIS_BYTES];
    for (int i = 1; i < table; i++)
        read_argument(&call, &spec->arguments[i - 1], i);
    if (lua_gettop(lua) > table || !(lua_isnoneornil(lua, table) || lua_istable(lua, table)))
        return luaL_error(lua, "too many arguments; options go in one table at the end of: %s",
                          command_synopsis(op, synopsis));
    if (lua_istable(lua, table))
        read_options(&call, spec, table);
    if (swarm->pending.open.count >= BATCH_COMMANDS_MAX)
        return luaL_error(lua, "over %d commands without a wait; a loop must call agro.wait", BATCH_COMMANDS_MAX);
    if (op == OP_MOVE)
        foresee_move(swarm, &call.command.arguments);
    if (op == OP_SPAWN || op == OP_UPDATE || op == OP_SLOW)
        pending_note_followup(&swarm->pending, (uint64_t)call.command.arguments.value[FIELD_ID], op == OP_SPAWN);
    pending_note_command(&swarm->pending, swarm->now_us);
    command_add(swarm->client, &call.command);
    return 0;
}

void api_commands_register(swarm_t *swarm)
{
    lua_State *lua = swarm->tasks.lua;
    for (unsigned op = OP_NONE + 1; op < OP_COUNT; op++) {
        lua_pushlightuserdata(lua, swarm);
        lua_pushinteger(lua, op);
        lua_pushcclosure(lua, send_command, 2);
        lua_setfield(lua, -2, command_spec(op)->name);
    }
    lua_getfield(lua, -1, "goto"); /* a keyword of Lua */
    lua_setfield(lua, -2, "go_to");
}
