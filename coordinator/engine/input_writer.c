#include "coordinator/engine/input_writer.h"

#include "common/model/geography.h"
#include "common/shm/belonging.h"

#include <stdio.h>
#include <string.h>

enum { NAME_UNSEEN = -2 };

void input_writer_open(input_writer_t *writer, memory_t *memory)
{
    writer->memory = memory;
    name_index_free(&writer->templates);
    writer->templates = (name_index_t){0};
    for (uint32_t i = 0; i < memory_settings(memory)->template_count; i++)
        name_index_add(&writer->templates, memory_settings(memory)->templates[i].name);
    name_index_free(&writer->routes);
    writer->routes = settings_index_routes(memory_settings(memory));
    name_index_free(&writer->maps);
    writer->maps = (name_index_t){0};
    for (uint32_t i = 0; i < memory_settings(memory)->map_count; i++)
        name_index_add(&writer->maps, settings_maps(memory_settings(memory))[i].name);
}

void input_writer_close(input_writer_t *writer)
{
    name_index_free(&writer->templates);
    name_index_free(&writer->routes);
    name_index_free(&writer->maps);
    name_index_free(&writer->new_factions);
    VEC_FREE(&writer->batches);
    VEC_FREE(&writer->origins);
    VEC_FREE(&writer->meanings);
    unpacker_free(&writer->unpacker);
}

static void *take_input(input_writer_t *writer, size_t bytes, uint64_t *offset)
{
    *offset = (writer->used + sizeof(input_option_t) - 1) / sizeof(input_option_t) * sizeof(input_option_t);
    if (!memory_grow(writer->memory, SEGMENT_INPUT, *offset + bytes))
        return NULL;
    writer->used = *offset + bytes;
    return writer->memory->segments[SEGMENT_INPUT].at + *offset;
}

bool input_writer_append(input_writer_t *writer, const void *bytes, size_t count, uint64_t *offset)
{
    *offset = 0;
    if (!count)
        return true;
    void *room = take_input(writer, count, offset);
    return room && memcpy(room, bytes, count);
}

/* Whether a new name gets a number is up to the workers, which know whether its command applies. */
static int faction_value(input_writer_t *writer, const char *text)
{
    settings_t *settings = memory_settings(writer->memory);
    char name[NAME_BYTES];
    if (!settings->corrected.only_accepted_commands_add_factions)
        return settings_add_faction(settings, text);
    if (!name_fold_faction(text, name))
        return NAME_UNKNOWN;
    int known = settings_find_faction(settings, name);
    return known != NAME_UNKNOWN ? known : FACTIONS_MAX + name_index_add(&writer->new_factions, name);
}

void input_writer_add_faction(input_writer_t *writer, uint32_t value)
{
    settings_add_faction(memory_settings(writer->memory), writer->new_factions.names.at[value - FACTIONS_MAX].text);
}

static int look_up(const name_index_t *names, const char *text, int *number)
{
    char name[NAME_BYTES];
    if (*number == NAME_UNSEEN)
        *number = name_fold(text, name) ? name_index_find(names, name) : NAME_UNKNOWN;
    return *number;
}

static int64_t number_of(input_writer_t *writer, const Agro__Commands *commands, uint32_t key, int64_t index)
{
    if ((uint64_t)index >= commands->n_names)
        return NAME_UNKNOWN;
    name_meaning_t *meaning = &writer->meanings.at[index];
    if (key == OPTION_CLIENT) {
        uint64_t client = client_key(commands->names[index]);
        return client ? (int64_t)client : NAME_UNKNOWN;
    }
    if (key == OPTION_TEMPLATE)
        return look_up(&writer->templates, commands->names[index], &meaning->template);
    if (key == OPTION_ROUTE)
        return look_up(&writer->routes, commands->names[index], &meaning->route);
    if (key == OPTION_MAP)
        return look_up(&writer->maps, commands->names[index], &meaning->map);
    if (meaning->faction == NAME_UNSEEN)
        meaning->faction = faction_value(writer, commands->names[index]);
    return meaning->faction;
}

static bool add_options(input_writer_t *writer, const Agro__Commands *commands, input_batch_t *batch)
{
    batch->option_count = (uint32_t)commands->n_option_key;
    input_option_t *options = take_input(writer, batch->option_count * sizeof *options, &batch->options);
    VEC_RESERVE(&writer->meanings, commands->n_names);
    for (size_t i = 0; i < commands->n_names; i++)
        writer->meanings.at[i] = (name_meaning_t){NAME_UNSEEN, NAME_UNSEEN, NAME_UNSEEN, NAME_UNSEEN};
    for (uint32_t i = 0; options && i < batch->option_count; i++) {
        uint32_t key = commands->option_key[i];
        int64_t value = commands->option_value[i];
        bool is_name = key == OPTION_TEMPLATE || key == OPTION_FACTION || key == OPTION_ROUTE || key == OPTION_MAP ||
                       key == OPTION_CLIENT;
        options[i] = (input_option_t){commands->option_command[i], key,
                                      is_name ? number_of(writer, commands, key, value) : value};
    }
    return options != NULL;
}

static void refuse(tick_batch_t *batch, reason_t reason, const char *detail)
{
    batch->refused = reason;
    snprintf(batch->detail, sizeof batch->detail, "%s", detail);
}

static uint64_t column_at(const input_writer_t *writer, const void *column, size_t rows)
{
    return rows ? (uint64_t)((const uint8_t *)column - writer->memory->segments[SEGMENT_INPUT].at) : 0;
}

/* Its main columns are unpacked straight into the input. One that is refused needs no room there. */
static bool add_batch(input_writer_t *writer, tick_batch_t *given, uint32_t origin)
{
    const Agro__Commands *commands = &writer->unpacker.commands;
    uint64_t start = 0;
    uint8_t *end = take_input(writer, unpacker_main_bytes(given->commands, given->count), &start);
    if (end)
        writer->used = start;
    const char *fault = unpacker_read_into(&writer->unpacker, given->commands, given->count, end ? &end : NULL);
    if (fault)
        refuse(given, REASON_MALFORMED, fault);
    else if (given->count > TICK_COMMANDS_MAX - writer->command_count)
        refuse(given, REASON_QUEUE_FULL, "one tick takes at most 16,000,000 commands");
    if (given->refused || !given->count)
        return true;
    if (!end)
        return false;
    input_batch_t *batch = VEC_ADD(&writer->batches);
    *batch = (input_batch_t){
        .number = given->number,
        .client = given->client,
        .first_cause = writer->command_count,
        .count = given->count,
        .op = column_at(writer, commands->op, commands->n_op),
        .id = column_at(writer, commands->id, commands->n_id),
        .other = column_at(writer, commands->other, commands->n_other),
        .amount = column_at(writer, commands->amount, commands->n_amount),
        .x = column_at(writer, commands->x, commands->n_x),
        .y = column_at(writer, commands->y, commands->n_y),
    };
    *VEC_ADD(&writer->origins) = origin;
    writer->command_count += given->count;
    writer->used = column_at(writer, end, 1);
    return add_options(writer, commands, batch);
}

/* By the needs of the last tick and those before it. */
static void trim(input_writer_t *writer)
{
    segment_t *input = &writer->memory->segments[SEGMENT_INPUT];
    segment_t *routes = &writer->memory->segments[SEGMENT_ROUTES];
    segment_shrink(input, peak_note(&writer->input_peak, MAX(writer->used, sizeof(input_t)), input->bytes));
    segment_shrink(routes,
                   peak_note(&writer->routes_peak, writer->command_count * sizeof(routed_command_t), routes->bytes));
    unpacker_trim(&writer->unpacker);
}

bool input_writer_fill(input_writer_t *writer, tick_batch_t *batches, size_t count)
{
    trim(writer);
    writer->used = sizeof(input_t);
    writer->batches.count = writer->origins.count = writer->command_count = 0;
    name_index_free(&writer->new_factions);
    writer->new_factions = (name_index_t){0};
    writer->faction_count = memory_settings(writer->memory)->faction_count;
    for (size_t i = 0; i < count; i++) {
        if (!batches[i].refused && !add_batch(writer, &batches[i], (uint32_t)i))
            return false;
    }
    input_t input = {.command_count = writer->command_count,
                     .batch_count = (uint32_t)writer->batches.count,
                     .names_new_factions = writer->new_factions.names.count > 0,
                     .accepted = memory_settings(writer->memory)->accepted};
    if (!memory_grow(writer->memory, SEGMENT_INPUT, sizeof input) ||
        !memory_grow(writer->memory, SEGMENT_ROUTES, (input.command_count + 1) * sizeof(routed_command_t)) ||
        !input_writer_append(writer, writer->batches.at, input.batch_count * sizeof(input_batch_t), &input.batches))
        return false;
    *memory_input(writer->memory) = input;
    return true;
}

bool input_writer_only_removes(input_writer_t *writer, const tick_batch_t *batch)
{
    if (unpacker_read(&writer->unpacker, batch->commands, batch->count))
        return false;
    const Agro__Commands *commands = &writer->unpacker.commands;
    for (size_t i = 0; i < commands->n_op; i++) {
        if (commands->op[i] != OP_DESPAWN && commands->op[i] != OP_CLEAR && commands->op[i] != OP_RETIRE)
            return false;
    }
    return true;
}

void input_writer_undo(input_writer_t *writer)
{
    settings_t *settings = memory_settings(writer->memory);
    while (settings->faction_count > writer->faction_count)
        memset(settings->factions[--settings->faction_count], 0, NAME_BYTES);
    segment_shrink(&writer->memory->segments[SEGMENT_INPUT], sizeof(input_t));
    segment_shrink(&writer->memory->segments[SEGMENT_ROUTES], sizeof(routed_command_t));
}
