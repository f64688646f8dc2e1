/* Adding commands to the open batch: a few stores each. */
#include "client/lib/client.h"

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

static bool takes_name(agro_option_t option)
{
    return option == AGRO_OPTION_TEMPLATE || option == AGRO_OPTION_FACTION;
}

void agro_with(agro_client_t *client, agro_option_t option, int64_t value)
{
    if (takes_name(option))
        misuse(client, "a template or a faction is given with agro_with_name");
    else
        add_option(client, option, value);
}

void agro_with_name(agro_client_t *client, agro_option_t option, const char *name)
{
    if (!takes_name(option))
        misuse(client, "only a template or a faction has a name; give other options with agro_with");
    else if (name)
        add_option(client, option, lib_batch_name(&client->batch, name));
    else
        misuse(client, "the name of a template or a faction is NULL");
}

size_t agro_batch_size(const agro_client_t *client)
{
    return client->batch.columns.n_op;
}

void agro_discard(agro_client_t *client)
{
    lib_batch_clear(&client->batch);
}

static void add_timed(agro_client_t *client, agro_op_t op, uint64_t id, uint64_t other, int64_t amount,
                      int64_t duration_us)
{
    agro_command(client, op, id, other, amount, 0, 0);
    add_option(client, AGRO_OPTION_DURATION, duration_us);
}

void agro_spawn(agro_client_t *client, uint64_t id, const char *template_name, int32_t x, int32_t y)
{
    agro_command(client, AGRO_OP_SPAWN, id, 0, 0, x, y);
    agro_with_name(client, AGRO_OPTION_TEMPLATE, template_name);
}

void agro_move(agro_client_t *client, uint64_t id, int32_t x, int32_t y)
{
    agro_command(client, AGRO_OP_MOVE, id, 0, 0, x, y);
}

void agro_revive(agro_client_t *client, uint64_t id)
{
    agro_command(client, AGRO_OP_REVIVE, id, 0, 0, 0, 0);
}

void agro_sanctuary(agro_client_t *client, uint64_t id, int64_t duration_us)
{
    add_timed(client, AGRO_OP_SANCTUARY, id, 0, 0, duration_us);
}

void agro_cooldown(agro_client_t *client, uint64_t id, uint64_t item, int64_t duration_us)
{
    add_timed(client, AGRO_OP_COOLDOWN, id, 0, (int64_t)item, duration_us);
}

void agro_update(agro_client_t *client, uint64_t id)
{
    agro_command(client, AGRO_OP_UPDATE, id, 0, 0, 0, 0);
}

void agro_fade(agro_client_t *client, uint64_t id, int64_t threat, int64_t duration_us)
{
    add_timed(client, AGRO_OP_FADE, id, 0, threat, duration_us);
}

void agro_redirect(agro_client_t *client, uint64_t id, uint64_t to, int64_t percent, int64_t duration_us)
{
    add_timed(client, AGRO_OP_REDIRECT, id, to, percent, duration_us);
}

void agro_immune(agro_client_t *client, uint64_t id, int64_t duration_us)
{
    add_timed(client, AGRO_OP_IMMUNE, id, 0, 0, duration_us);
}

void agro_damage(agro_client_t *client, uint64_t source, uint64_t target, int64_t amount)
{
    agro_command(client, AGRO_OP_DAMAGE, target, source, amount, 0, 0);
}

void agro_heal(agro_client_t *client, uint64_t source, uint64_t target, int64_t amount)
{
    agro_command(client, AGRO_OP_HEAL, target, source, amount, 0, 0);
}

void agro_assist(agro_client_t *client, uint64_t source, uint64_t target, int64_t value)
{
    agro_command(client, AGRO_OP_ASSIST, target, source, value, 0, 0);
}

void agro_vanish(agro_client_t *client, uint64_t id)
{
    agro_command(client, AGRO_OP_VANISH, id, 0, 0, 0, 0);
}

void agro_threat(agro_client_t *client, uint64_t source, uint64_t npc, int64_t threat)
{
    agro_command(client, AGRO_OP_THREAT, npc, source, threat, 0, 0);
}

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

void agro_join(agro_client_t *client, uint64_t npc, uint64_t other)
{
    agro_command(client, AGRO_OP_JOIN, npc, other, 0, 0, 0);
}

void agro_evade(agro_client_t *client, uint64_t npc)
{
    agro_command(client, AGRO_OP_EVADE, npc, 0, 0, 0, 0);
}

void agro_taunt(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us)
{
    add_timed(client, AGRO_OP_TAUNT, npc, source, 0, duration_us);
}

void agro_fixate(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us)
{
    add_timed(client, AGRO_OP_FIXATE, npc, source, 0, duration_us);
}

void agro_detaunt(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us)
{
    add_timed(client, AGRO_OP_DETAUNT, npc, source, 0, duration_us);
}

void agro_unreachable(agro_client_t *client, uint64_t source, uint64_t npc, int64_t duration_us)
{
    add_timed(client, AGRO_OP_UNREACHABLE, npc, source, 0, duration_us);
}

void agro_control(agro_client_t *client, uint64_t id, agro_control_t control, int64_t duration_us)
{
    add_timed(client, AGRO_OP_CONTROL, id, 0, control, duration_us);
}

void agro_kill(agro_client_t *client, uint64_t id, uint64_t killer)
{
    agro_command(client, AGRO_OP_KILL, id, killer, 0, 0, 0);
}

void agro_despawn(agro_client_t *client, uint64_t id)
{
    agro_command(client, AGRO_OP_DESPAWN, id, 0, 0, 0, 0);
}

void agro_clear(agro_client_t *client, agro_scope_t scope, uint64_t instance)
{
    agro_command(client, AGRO_OP_CLEAR, 0, 0, scope, 0, 0);
    if (scope == AGRO_SCOPE_INSTANCE)
        add_option(client, AGRO_OPTION_INSTANCE, (int64_t)instance);
}
