#include "coordinator/spawn_table.h"

#include "common/base/log.h"
#include "common/model/geography.h"

#include <string.h>

enum { ROWS_PER_BATCH = 250000, OPTIONS_PER_ROW = 8, NAMES_PER_ROW = 2 };

_Static_assert(SPAWN_TABLE_ROWS_MAX / (BATCH_NAMES_MAX / NAMES_PER_ROW) < TICK_BATCHES_MAX - QUEUE_BATCHES_MAX,
               "a tick holds them all, even if every batch is cut short by its names");

static void add_option(Agro__Commands *commands, option_t key, int64_t value)
{
    commands->option_command[commands->n_option_command++] = (uint32_t)commands->n_op;
    commands->option_key[commands->n_option_key++] = key;
    commands->option_value[commands->n_option_value++] = value;
}

/* `place` holds one more than the name's index in the batch, or 0 until it has one. */
static void add_name(Agro__Commands *commands, option_t key, const char *name, uint32_t *place)
{
    if (*place == 0) {
        commands->names[commands->n_names++] = (char *)name;
        *place = (uint32_t)commands->n_names;
    }
    add_option(commands, key, *place - 1);
}

/* There are `places` for the templates, and then for the routes. */
static void add_spawn(Agro__Commands *commands, const settings_t *settings, uint32_t *places, const spawn_t *spawn)
{
    add_name(commands, OPTION_TEMPLATE, settings->templates[spawn->template].name, &places[spawn->template]);
    if (spawn->position.z != 0)
        add_option(commands, OPTION_Z, spawn->position.z);
    if (spawn->max_hp != 0)
        add_option(commands, OPTION_MAX_HP, spawn->max_hp);
    if (spawn->level >= 0)
        add_option(commands, OPTION_LEVEL, spawn->level);
    if (spawn->pack != 0)
        add_option(commands, OPTION_PACK, (int64_t)spawn->pack);
    if (spawn->instance != 0)
        add_option(commands, OPTION_INSTANCE, (int64_t)spawn->instance);
    if (spawn->wander_radius >= 0)
        add_option(commands, OPTION_WANDER_RADIUS, spawn->wander_radius);
    if (spawn->route >= 0)
        add_name(commands, OPTION_ROUTE, settings_route_name(settings, (uint32_t)spawn->route),
                 &places[settings->template_count + (uint32_t)spawn->route]);
    commands->id[commands->n_id++] = spawn->id;
    commands->x[commands->n_x++] = spawn->position.x;
    commands->y[commands->n_y++] = spawn->position.y;
    commands->op[commands->n_op++] = OP_SPAWN;
}

/* Takes fewer than `rows` if their names would not fit. */
static tick_batch_t pack_batch(const settings_t *settings, const spawn_t *spawns, size_t rows)
{
    uint32_t *places = must_calloc(settings->template_count + settings->route_count + 1, sizeof *places);
    Agro__Commands commands = AGRO__COMMANDS__INIT;
    void *columns[] = {
        commands.op = must_calloc(rows, sizeof *commands.op),
        commands.id = must_calloc(rows, sizeof *commands.id),
        commands.x = must_calloc(rows, sizeof *commands.x),
        commands.y = must_calloc(rows, sizeof *commands.y),
        commands.option_command = must_calloc(rows * OPTIONS_PER_ROW, sizeof *commands.option_command),
        commands.option_key = must_calloc(rows * OPTIONS_PER_ROW, sizeof *commands.option_key),
        commands.option_value = must_calloc(rows * OPTIONS_PER_ROW, sizeof *commands.option_value),
        commands.names = must_calloc(BATCH_NAMES_MAX, sizeof *commands.names),
    };
    for (size_t row = 0; row < rows && commands.n_names + NAMES_PER_ROW <= BATCH_NAMES_MAX; row++)
        add_spawn(&commands, settings, places, &spawns[row]);

    uint8_t *packed = must_calloc(agro__commands__get_packed_size(&commands), 1);
    tick_batch_t batch = {.commands = {packed, agro__commands__pack(&commands, packed)},
                          .count = (uint32_t)commands.n_op};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        free(columns[i]);
    free(places);
    return batch;
}

spawn_table_t spawn_table_pack(const worldfile_t *world)
{
    spawn_table_t table = {0};
    for (size_t first = 0; first < world->spawn_count; first += table.at[table.count - 1].count) {
        size_t rows = MIN(world->spawn_count - first, (size_t)ROWS_PER_BATCH);
        *VEC_ADD(&table) = pack_batch(world->settings, world->spawns + first, rows);
    }
    return table;
}

void spawn_table_free(spawn_table_t *table)
{
    for (size_t i = 0; i < table->count; i++)
        free((void *)table->at[i].commands.at);
    VEC_FREE(table);
}

bool spawn_table_check(const spawn_table_t *table, const tick_input_t *input, const tick_outcome_t *outcome)
{
    for (size_t i = 0; i < table->count; i++) {
        const tick_batch_t *batch = &input->batches[i];
        if (batch->refused) {
            log_error("cannot load the spawn table: %s: %s", reason_name(batch->refused), batch->detail);
            return false;
        }
    }
    size_t refused = 0;
    while (refused < outcome->refusal_count && outcome->refusals[refused].batch < table->count)
        refused++;
    if (refused == 0)
        return true;
    uint32_t row = outcome->refusals[0].row;
    for (size_t i = 0; i < outcome->refusals[0].batch; i++)
        row += table->at[i].count;
    log_warning("%zu spawns of the table were refused; the first, number %u, as %s", refused, row + 1,
                reason_name(outcome->refusals[0].reason));
    return true;
}
