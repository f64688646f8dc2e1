/* Batches of Commands, run on a real engine with two workers, none of which may die. Each input starts from the same
 * small fight. An odd first byte makes the rest a frame of Commands as it is; an even one makes it a recipe for batches
 * that are well formed, which mutation alone seldom gives. Only the coordinator's side guides the search. */
#include "common/base/vec.h"
#include "common/model/commands.h"
#include "coordinator/engine/engine.h"
#include "tests/fuzz/fuzz.h"

#include <poll.h>

enum { ROWS_MAX = 64, OPTIONS_PER_ROW = 3, OPTIONS_MAX = ROWS_MAX * OPTIONS_PER_ROW, TICKS_MAX = 8, IDS = 8 };

typedef struct {
    size_t count, option_count;
    uint32_t op[ROWS_MAX], option_row[OPTIONS_MAX], option_key[OPTIONS_MAX];
    uint64_t id[ROWS_MAX], other[ROWS_MAX];
    int64_t amount[ROWS_MAX], option_value[OPTIONS_MAX];
    int32_t x[ROWS_MAX], y[ROWS_MAX];
} rows_t;

/* Lives as long as the process, like the workers. */
static engine_t *engine;

static void wait_for_workers(void *context, int fd, int timeout_ms)
{
    (void)context;
    poll(&(struct pollfd){fd, POLLIN, 0}, 1, timeout_ms);
}

static void close_engine(void)
{
    engine_close(engine);
}

static void open_engine(void)
{
    settings_t *settings = settings_default();
    engine = engine_open(&(engine_config_t){.workers = 2, .settings = settings, .wait = wait_for_workers});
    free(settings);
    assert(engine && atexit(close_engine) == 0);
}

static reason_t run_tick(frame_t commands, size_t count)
{
    tick_batch_t batch = {.commands = commands, .count = (uint32_t)count, .number = 1};
    tick_input_t input = {.batches = &batch, .batch_count = 1, .on_request = EVENTS_ON_REQUEST};
    tick_outcome_t outcome;
    assert(engine_run(engine, &input, &outcome));
    for (size_t i = 0; i < outcome.refusal_count; i++)
        assert(!batch.refused && outcome.refusals[i].row < count && outcome.refusals[i].reason != REASON_NONE);
    engine_commit(engine);
    engine_stats_t stats;
    engine_stats(engine, &stats);
    assert(stats.recoveries == 0 && (batch.refused == REASON_NONE || batch.refused == REASON_MALFORMED));
    return batch.refused;
}

static void run_rows(rows_t *rows)
{
    static char *names[] = {"npc", "player", "monsters", "players", "rebels", "no such name!"};
    Agro__Commands message = AGRO__COMMANDS__INIT;
    message.n_op = message.n_id = message.n_other = message.n_amount = message.n_x = message.n_y = rows->count;
    message.op = rows->op;
    message.id = rows->id;
    message.other = rows->other;
    message.amount = rows->amount;
    message.x = rows->x;
    message.y = rows->y;
    message.n_option_command = message.n_option_key = message.n_option_value = rows->option_count;
    message.option_command = rows->option_row;
    message.option_key = rows->option_key;
    message.option_value = rows->option_value;
    message.n_names = COUNT_OF(names);
    message.names = names;
    uint8_t *packed = must_calloc(agro__commands__get_packed_size(&message), 1);
    assert(run_tick((frame_t){packed, agro__commands__pack(&message, packed)}, rows->count) == REASON_NONE);
    free(packed);
    *rows = (rows_t){0};
}

static void add_row(rows_t *rows, uint32_t op, uint64_t id, uint64_t other, int64_t amount, int64_t x)
{
    size_t row = rows->count++;
    rows->op[row] = op;
    rows->id[row] = id;
    rows->other[row] = other;
    rows->amount[row] = amount;
    rows->x[row] = (int32_t)x;
}

static void add_option(rows_t *rows, uint32_t key, int64_t value)
{
    size_t option = rows->option_count++;
    rows->option_row[option] = (uint32_t)rows->count - 1;
    rows->option_key[option] = key;
    rows->option_value[option] = value;
}

/* Odd ids are players, and each hits the NPC after it. */
static void start_fight(void)
{
    rows_t rows = {0};
    add_row(&rows, OP_CLEAR, 0, 0, SCOPE_ALL, 0);
    run_rows(&rows);
    for (uint64_t id = 1; id < IDS; id++) {
        add_row(&rows, OP_SPAWN, id, 0, 0, ((int64_t)id - IDS / 2) * 200);
        add_option(&rows, OPTION_TEMPLATE, (int64_t)id % 2);
        if (id % 2 == 0)
            add_row(&rows, OP_DAMAGE, id, id - 1, 10, 0);
    }
    run_rows(&rows);
}

static uint8_t next_byte(frame_t *recipe)
{
    if (recipe->bytes == 0)
        return 0;
    recipe->bytes--;
    return *recipe->at++;
}

/* Small, or at the edge of some range. */
static int64_t next_value(frame_t *recipe)
{
    static const int64_t EDGES[] = {100,       MULT_ONE,  PERCENT_ALL,     LEVEL_MAX,  MULT_MAX,     POSITION_MAX,
                                    INT32_MAX, SECOND_US, DURATION_MAX_US, AMOUNT_MAX, INT64_MAX - 1};
    uint8_t choice = next_byte(recipe);
    if (choice < 128)
        return choice % 4;
    int64_t value = EDGES[(choice & 15) % COUNT_OF(EDGES)] + (choice >> 4 & 1);
    return choice & 32 ? -value : value;
}

/* Mostly options that the command takes. */
static void add_next_row(rows_t *rows, frame_t *recipe)
{
    uint32_t op = next_byte(recipe) % (OP_COUNT + 1);
    uint8_t ids = next_byte(recipe);
    int64_t amount = next_value(recipe);
    add_row(rows, op, ids % IDS, ids / IDS % IDS, amount, next_value(recipe));
    rows->y[rows->count - 1] = (int32_t)next_value(recipe);
    const command_spec_t *spec = command_spec(op);
    for (unsigned options = ids / IDS / IDS; options > 0; options--) {
        uint8_t choice = next_byte(recipe);
        unsigned key = spec && choice < 224 ? spec->arguments[choice % ARGUMENTS_MAX].field : choice % 32U;
        int64_t value = next_value(recipe);
        if (choice >= 224 || (key != OPTION_NONE && key < OPTION_COUNT))
            add_option(rows, key, key == OPTION_TEMPLATE || key == OPTION_FACTION ? (uint8_t)value % 6 : value);
    }
}

static void run_recipe(frame_t recipe)
{
    for (unsigned tick = 0; tick < TICKS_MAX && recipe.bytes; tick++) {
        rows_t rows = {0};
        for (size_t count = 1 + next_byte(&recipe) % ROWS_MAX; count > 0; count--)
            add_next_row(&rows, &recipe);
        run_rows(&rows);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    fuzz_enter_folder();
    if (!engine)
        open_engine();
    start_fight();
    frame_t rest = {data + 1, size - 1};
    if (data[0] % 2)
        run_tick(rest, 1 + data[0] / 2);
    else
        run_recipe(rest);
    fuzz_leave_folder();
    return 0;
}
