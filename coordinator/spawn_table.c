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

typedef struct {
    const char *text;
    uint32_t *place; /* holds one more than the name's index in the batch, or 0 until it has one */
} batch_name_t;

static void add_name(Agro__Commands *commands, option_t key, batch_name_t name)
{
    if (*name.place == 0) {
        commands->names[commands->n_names++] = (char *)name.text;
        *name.place = (uint32_t)commands->n_names;
    }
    add_option(commands, key, *name.place - 1);
}

static void add_options(Agro__Commands *commands, const spawn_t *spawn, batch_name_t template, batch_name_t route)
{
    add_name(commands, OPTION_TEMPLATE, template);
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
        add_name(commands, OPTION_ROUTE, route);
}

/* After its options. */
static void add_command(Agro__Commands *commands, op_t op, uint64_t id, point_t position)
{
    commands->id[commands->n_id++] = id;
    commands->x[commands->n_x++] = position.x;
    commands->y[commands->n_y++] = position.y;
    commands->op[commands->n_op++] = op;
}

static Agro__Commands begin_batch(size_t rows)
{
    Agro__Commands commands = AGRO__COMMANDS__INIT;
    commands.op = must_calloc(rows, sizeof *commands.op);
    commands.id = must_calloc(rows, sizeof *commands.id);
    commands.x = must_calloc(rows, sizeof *commands.x);
    commands.y = must_calloc(rows, sizeof *commands.y);
    commands.option_command = must_calloc(rows * OPTIONS_PER_ROW, sizeof *commands.option_command);
    commands.option_key = must_calloc(rows * OPTIONS_PER_ROW, sizeof *commands.option_key);
    commands.option_value = must_calloc(rows * OPTIONS_PER_ROW, sizeof *commands.option_value);
    commands.names = (char **)must_calloc(MIN(rows * NAMES_PER_ROW, (size_t)BATCH_NAMES_MAX), sizeof *commands.names);
    return commands;
}

static tick_batch_t end_batch(Agro__Commands *commands)
{
    uint8_t *packed = must_calloc(agro__commands__get_packed_size(commands), 1);
    tick_batch_t batch = {.commands = {packed, agro__commands__pack(commands, packed)},
                          .count = (uint32_t)commands->n_op};
    void *columns[] = {commands->op,
                       commands->id,
                       commands->x,
                       commands->y,
                       commands->option_command,
                       commands->option_key,
                       commands->option_value,
                       (void *)commands->names};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        free(columns[i]);
    return batch;
}

/* Takes fewer than `rows` if their names would not fit. */
static tick_batch_t pack_batch(const settings_t *settings, const spawn_t *spawns, size_t rows)
{
    uint32_t *places = must_calloc(settings->template_count + settings->route_count + 1, sizeof *places);
    Agro__Commands commands = begin_batch(rows);
    for (size_t row = 0; row < rows && commands.n_names + NAMES_PER_ROW <= BATCH_NAMES_MAX; row++) {
        const spawn_t *spawn = &spawns[row];
        uint32_t route = (uint32_t)MAX(spawn->route, 0);
        add_options(&commands, spawn,
                    (batch_name_t){settings->templates[spawn->template].name, &places[spawn->template]},
                    (batch_name_t){settings_route_name(settings, route), &places[settings->template_count + route]});
        add_command(&commands, OP_SPAWN, spawn->id, spawn->position);
    }
    free(places);
    return end_batch(&commands);
}

tick_batch_t spawn_table_pack_changes(const spawn_sheet_t *sheet, const uint32_t *numbers, size_t count)
{
    const name_t *names = sheet->names.names.at;
    uint32_t *places = must_calloc(sheet->names.names.count, sizeof *places);
    Agro__Commands commands = begin_batch(count);
    for (size_t i = 0; i < count; i++) {
        const spawn_row_t *change = &sheet->changes.at[numbers[i]];
        const spawn_t *spawn = &change->spawn;
        if (change->owes & OWES_RETIRE) {
            add_command(&commands, OP_RETIRE, spawn->id, (point_t){0});
            continue;
        }
        int32_t route = MAX(spawn->route, 0);
        add_options(&commands, spawn, (batch_name_t){names[spawn->template].text, &places[spawn->template]},
                    (batch_name_t){names[route].text, &places[route]});
        add_command(&commands, change->owes & OWES_SPAWN ? OP_SPAWN : OP_REASSIGN, spawn->id, spawn->position);
    }
    free(places);
    return end_batch(&commands);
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
