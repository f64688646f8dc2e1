/* Adding commands to the open batch: a few stores each. */
#include "client/lib/client.h"

#include "common/model/commands.h"

/* A function that agro.h does not declare would not be exported. */
#pragma GCC diagnostic error "-Wmissing-prototypes"

void agro_command(agro_client_t *client, agro_op_t op, uint64_t id, uint64_t other, int64_t amount, int32_t x,
                  int32_t y)
{
    Agro__Commands *columns = &client->batch.columns;
    if (columns->n_op == client->batch.room && !lib_batch_grow(&client->batch))
        return;
    size_t row = columns->n_op++;
    columns->op[row] = op;
    columns->id[row] = id;
    columns->other[row] = other;
    columns->amount[row] = amount;
    columns->x[row] = x;
    columns->y[row] = y;
}

static void misuse(agro_client_t *client, const char *how)
{
    if (!client->batch.spoiled.code)
        error_set(&client->batch.spoiled, AGRO_ERROR_ARGUMENT, "%s", how);
}

static void add_option(agro_client_t *client, agro_option_t option, int64_t value)
{
    Agro__Commands *columns = &client->batch.columns;
    if (columns->n_op == 0) {
        misuse(client, "an option must follow its command");
        return;
    }
    if (columns->n_option_key == client->batch.option_room && !lib_batch_grow_options(&client->batch))
        return;
    size_t row = columns->n_option_key++;
    columns->option_command[row] = (uint32_t)(columns->n_op - 1);
    columns->option_key[row] = option;
    columns->option_value[row] = value;
}

void agro_with(agro_client_t *client, agro_option_t option, int64_t value)
{
    if (option_takes_name(option))
        misuse(client, "a template, a faction, a route or a client is given with agro_with_name");
    else
        add_option(client, option, value);
}

void agro_with_name(agro_client_t *client, agro_option_t option, const char *name)
{
    if (!option_takes_name(option))
        misuse(client, "only a template, a faction, a route or a client has a name; give other options with agro_with");
    else if (name)
        add_option(client, option, lib_batch_name(&client->batch, name));
    else
        misuse(client, "the name of a template, a faction, a route or a client is NULL");
}

size_t agro_batch_size(const agro_client_t *client)
{
    return client->batch.columns.n_op;
}

void agro_discard(agro_client_t *client)
{
    lib_batch_clear(&client->batch);
}

/* ---- A function for each row of the table of commands ---- */

static inline void add_key_option(agro_client_t *client, agro_option_t option, uint64_t key)
{
    add_option(client, option, (int64_t)key);
}

/* clang-format off */
#define AS_SORT_TYPE(sort, type, ...) typedef type type_of_##sort;
#define AS_OPTION_TYPE(NAME, name, sort) typedef type_of_##sort type_of_##NAME;
VALUE_SORTS(AS_SORT_TYPE)
OPTIONS(AS_OPTION_TYPE)

/* `make lint` compares these names with those in agro.h, which finds parameters that are in another order. */
#define REQUIRED_PARAMETER_COLUMN(field, name, sort) , type_of_##sort name
#define REQUIRED_PARAMETER_OPTION(NAME) , type_of_##NAME NAME
#define REQUIRED_PARAMETER_
#define OPTIONAL_PARAMETER_COLUMN(field, name, sort) , type_of_##sort name
#define OPTIONAL_PARAMETER_OPTION(NAME)
#define OPTIONAL_PARAMETER_

#define STORE_COLUMN(field, name, sort) columns[field] = (int64_t)(name);
#define STORE_OPTION(NAME)
#define STORE_

#define ADD_COLUMN(field, name, sort)
#define ADD_OPTION(NAME) \
    _Generic((NAME), const char *: agro_with_name, uint64_t: add_key_option, default: add_option) \
        (client, AGRO_OPTION_##NAME, NAME);
#define ADD_

/* So agro_taunt(client, source, npc, duration_us) is agro_command(client, AGRO_OP_TAUNT, npc, source, 0, 0, 0), and
 * then add_option(client, AGRO_OPTION_DURATION, duration_us). */
#define FUNCTION_DERIVED(NAME, name, required, optional) \
    void agro_##name(agro_client_t *client EACH(REQUIRED_PARAMETER, required) EACH(OPTIONAL_PARAMETER, optional)) \
    { \
        int64_t columns[FIELD_COUNT] = {0}; \
        EACH(STORE, required) \
        EACH(STORE, optional) \
        agro_command(client, AGRO_OP_##NAME, (uint64_t)columns[FIELD_ID], (uint64_t)columns[FIELD_OTHER], \
                     columns[FIELD_AMOUNT], (int32_t)columns[FIELD_X], (int32_t)columns[FIELD_Y]); \
        EACH(ADD, required) \
    }
#define FUNCTION_BY_HAND(...)
#define AS_FUNCTION(NAME, name, stage, function, help, required, optional) \
    FUNCTION_##function(NAME, name, required, optional)
COMMANDS(AS_FUNCTION)
/* clang-format on */

void agro_scale_threat(agro_client_t *client, uint64_t source, uint64_t npc, int64_t multiplier)
{
    /* The protocol takes 0 for all, but a caller's 0 is more likely an id that was never set. */
    if (source == 0)
        misuse(client, "agro_scale_threat needs a source; for the whole list call agro_scale_all_threat");
    agro_command(client, AGRO_OP_SCALE_THREAT, npc, source, multiplier, 0, 0);
}

void agro_scale_all_threat(agro_client_t *client, uint64_t npc, int64_t multiplier)
{
    agro_command(client, AGRO_OP_SCALE_THREAT, npc, 0, multiplier, 0, 0);
}

void agro_clear(agro_client_t *client, agro_scope_t scope, uint64_t instance)
{
    agro_command(client, AGRO_OP_CLEAR, 0, 0, scope, 0, 0);
    if (scope == AGRO_SCOPE_INSTANCE)
        add_key_option(client, AGRO_OPTION_INSTANCE, instance);
}

void agro_clear_client(agro_client_t *client, const char *name)
{
    agro_command(client, AGRO_OP_CLEAR, 0, 0, SCOPE_CLIENT, 0, 0);
    agro_with_name(client, AGRO_OPTION_CLIENT, name);
}

void agro_open_instance(agro_client_t *client, uint64_t instance, const char *map, uint64_t first_id)
{
    agro_command(client, AGRO_OP_OPEN, first_id, 0, 0, 0, 0);
    add_key_option(client, AGRO_OPTION_INSTANCE, instance);
    agro_with_name(client, AGRO_OPTION_MAP, map);
}
