#include "client/lib/batch.h"

#include "client/lib/error.h"
#include "common/base/units.h"
#include "common/model/vocabulary.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_MIN = 256, OPTION_BYTES = 16, OPTIONS_MAX = BATCH_BYTES_MAX / OPTION_BYTES };

typedef struct {
    uint32_t index;
    char text[];
} name_t;

/* A column that could not grow keeps its rows. */
static void *resized(lib_batch_t *batch, void *column, size_t bytes)
{
    void *larger = realloc(column, bytes);
    if (!larger)
        error_no_memory(&batch->spoiled);
    return larger ? larger : column;
}

#define RESIZE(batch, column, rows)                                                                                    \
    ((batch)->columns.column = resized(batch, (batch)->columns.column, (rows) * sizeof *(batch)->columns.column))

/* 0 if the batch is spoiled. */
static size_t more_room(lib_batch_t *batch, size_t room, size_t limit, const char *what)
{
    if (room == limit && !batch->spoiled.code)
        error_set(&batch->spoiled, AGRO_ERROR_TOO_LARGE, "a batch holds at most %zu %s", limit, what);
    return batch->spoiled.code ? 0 : MIN(MAX(room * 2, ROWS_MIN), limit);
}

static bool take_room(const lib_batch_t *batch, size_t *room, size_t rows)
{
    if (!batch->spoiled.code)
        *room = rows;
    return !batch->spoiled.code;
}

bool lib_batch_grow(lib_batch_t *batch)
{
    size_t rows = more_room(batch, batch->room, BATCH_COMMANDS_MAX, "commands");
    if (!rows)
        return false;
    RESIZE(batch, op, rows);
    RESIZE(batch, id, rows);
    RESIZE(batch, other, rows);
    RESIZE(batch, amount, rows);
    RESIZE(batch, x, rows);
    RESIZE(batch, y, rows);
    return take_room(batch, &batch->room, rows);
}

bool lib_batch_grow_options(lib_batch_t *batch)
{
    size_t rows = more_room(batch, batch->option_room, OPTIONS_MAX, "options");
    if (!rows)
        return false;
    RESIZE(batch, option_command, rows);
    RESIZE(batch, option_key, rows);
    RESIZE(batch, option_value, rows);
    return take_room(batch, &batch->option_room, rows);
}

static bool grow_names(lib_batch_t *batch)
{
    size_t rows = more_room(batch, batch->name_room, BATCH_NAMES_MAX, "different names");
    if (!rows)
        return false;
    RESIZE(batch, names, rows);
    return take_room(batch, &batch->name_room, rows);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(a, b);
}

static name_t *name_of(char *text)
{
    return (name_t *)(void *)(text - offsetof(name_t, text));
}

static void name_free(void *text)
{
    free(name_of(text));
}

int64_t lib_batch_name(lib_batch_t *batch, const char *name)
{
    char **known = tfind(name, &batch->name_tree, compare_names);
    if (known)
        return name_of(*known)->index;

    size_t bytes = strlen(name) + 1;
    batch->name_bytes += bytes;
    if (batch->name_bytes > BATCH_BYTES_MAX)
        error_set(&batch->spoiled, AGRO_ERROR_TOO_LARGE, "a batch's names take more than 64 MiB");
    if (batch->spoiled.code || (batch->columns.n_names == batch->name_room && !grow_names(batch)))
        return 0;
    name_t *added = malloc(sizeof *added + bytes);
    if (!added || !tsearch(memcpy(added->text, name, bytes), &batch->name_tree, compare_names)) {
        free(added);
        error_no_memory(&batch->spoiled);
        return 0;
    }
    added->index = (uint32_t)batch->columns.n_names;
    batch->columns.names[batch->columns.n_names++] = added->text;
    return added->index;
}

static size_t rows_to_send(const void *column, size_t rows, size_t row_bytes)
{
    const char *bytes = column;
    bool all_zeros = rows == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, rows * row_bytes - 1) == 0);
    return all_zeros ? 0 : rows;
}

Agro__Commands lib_batch_message(const lib_batch_t *batch)
{
    Agro__Commands message = batch->columns;
    message.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&agro__commands__descriptor);
    message.n_id = rows_to_send(message.id, message.n_op, sizeof *message.id);
    message.n_other = rows_to_send(message.other, message.n_op, sizeof *message.other);
    message.n_amount = rows_to_send(message.amount, message.n_op, sizeof *message.amount);
    message.n_x = rows_to_send(message.x, message.n_op, sizeof *message.x);
    message.n_y = rows_to_send(message.y, message.n_op, sizeof *message.y);
    message.n_option_command = message.n_option_value = message.n_option_key;
    return message;
}

void lib_batch_clear(lib_batch_t *batch)
{
    tdestroy(batch->name_tree, name_free);
    batch->name_tree = NULL;
    batch->columns.n_op = batch->columns.n_option_key = batch->columns.n_names = batch->name_bytes = 0;
    batch->spoiled.code = AGRO_OK;
}

void lib_batch_free(lib_batch_t *batch)
{
    lib_batch_clear(batch);
    const Agro__Commands *all = &batch->columns;
    void *columns[] = {all->op,         all->id,           all->other, all->amount, all->x, all->y, all->option_command,
                       all->option_key, all->option_value, all->names};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        free(columns[i]);
}
