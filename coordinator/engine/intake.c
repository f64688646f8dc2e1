#include "coordinator/engine/intake.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_UNSEEN = -2,
    UNPACK_SLACK_BYTES = 8 << 20, /* protobuf-c spends about 100 bytes on each name */
};

void intake_open(intake_t *intake, memory_t *memory)
{
    intake->memory = memory;
    name_index_free(&intake->templates);
    intake->templates = (name_index_t){0};
    for (uint32_t i = 0; i < memory_settings(memory)->template_count; i++)
        name_index_add(&intake->templates, memory_settings(memory)->templates[i].name);
}

void intake_close(intake_t *intake)
{
    name_index_free(&intake->templates);
    VEC_FREE(&intake->batches);
    VEC_FREE(&intake->origins);
    VEC_FREE(&intake->template_of);
    VEC_FREE(&intake->faction_of);
    free(intake->bump.at);
}

static void *take_input(intake_t *intake, size_t bytes, uint64_t *offset)
{
    *offset = (intake->used + sizeof(input_option_t) - 1) / sizeof(input_option_t) * sizeof(input_option_t);
    if (!memory_grow(intake->memory, SEGMENT_INPUT, *offset + bytes))
        return NULL;
    intake->used = *offset + bytes;
    return intake->memory->segments[SEGMENT_INPUT].at + *offset;
}

bool intake_append(intake_t *intake, const void *bytes, size_t count, uint64_t *offset)
{
    *offset = 0;
    if (!count)
        return true;
    void *room = take_input(intake, count, offset);
    return room && memcpy(room, bytes, count);
}

static const Agro__Commands *unpack(intake_t *intake, frame_t frame)
{
    size_t room = 2 * frame.bytes + UNPACK_SLACK_BYTES;
    if (room > intake->bump.room) {
        free(intake->bump.at);
        intake->bump = (bump_t){must_realloc(NULL, room + room / 2, 1), room + room / 2, 0};
    }
    bump_t capped = {intake->bump.at, room, 0};
    ProtobufCAllocator allocator = bump_allocator(&capped);
    const Agro__Commands *commands = agro__commands__unpack(&allocator, frame.bytes, frame.at);
    intake->bump.used = MAX(intake->bump.used, capped.used);
    return commands;
}

static const char *fault_in(const Agro__Commands *commands, uint32_t count)
{
    if (!commands)
        return "its second frame is not a Commands message with packed columns";
    if (commands->n_op != count)
        return "its count is not the length of the op column";
    const size_t lengths[] = {commands->n_id, commands->n_other, commands->n_amount, commands->n_x, commands->n_y};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        if (lengths[i] && lengths[i] != count)
            return "a column is neither empty nor as long as the op column";
    }
    if (commands->n_option_key != commands->n_option_command || commands->n_option_value != commands->n_option_command)
        return "the three option columns differ in length";
    if (commands->n_names > BATCH_NAMES_MAX)
        return "it has more than 65,536 names";
    for (size_t i = 0; i < commands->n_option_command; i++) {
        if (commands->option_command[i] >= count ||
            (i && commands->option_command[i] < commands->option_command[i - 1]))
            return "option_command falls, or names a command that is not there";
    }
    return NULL;
}

static int number_of(intake_t *intake, const Agro__Commands *commands, uint32_t key, int64_t index)
{
    if ((uint64_t)index >= commands->n_names)
        return NAME_UNKNOWN;
    int *number = key == OPTION_TEMPLATE ? &intake->template_of.at[index] : &intake->faction_of.at[index];
    char name[NAME_BYTES];
    if (*number == NAME_UNSEEN && key == OPTION_FACTION)
        *number = settings_add_faction(memory_settings(intake->memory), commands->names[index]);
    else if (*number == NAME_UNSEEN)
        *number = name_fold(commands->names[index], name) ? name_index_find(&intake->templates, name) : NAME_UNKNOWN;
    return *number;
}

static bool add_options(intake_t *intake, const Agro__Commands *commands, input_batch_t *batch)
{
    batch->option_count = (uint32_t)commands->n_option_key;
    input_option_t *options = take_input(intake, batch->option_count * sizeof *options, &batch->options);
    VEC_RESERVE(&intake->template_of, commands->n_names);
    VEC_RESERVE(&intake->faction_of, commands->n_names);
    for (size_t i = 0; i < commands->n_names; i++)
        intake->template_of.at[i] = intake->faction_of.at[i] = NAME_UNSEEN;
    for (uint32_t i = 0; options && i < batch->option_count; i++) {
        uint32_t key = commands->option_key[i];
        int64_t value = commands->option_value[i];
        bool is_name = key == OPTION_TEMPLATE || key == OPTION_FACTION;
        options[i] = (input_option_t){commands->option_command[i], key,
                                      is_name ? number_of(intake, commands, key, value) : value};
    }
    return options != NULL;
}

static void refuse(engine_batch_t *batch, reason_t reason, const char *detail)
{
    batch->refused = reason;
    snprintf(batch->detail, sizeof batch->detail, "%s", detail);
}

static bool add_batch(intake_t *intake, engine_batch_t *given, uint32_t origin)
{
    const Agro__Commands *commands = unpack(intake, given->commands);
    const char *fault = fault_in(commands, given->count);
    if (fault)
        refuse(given, REASON_MALFORMED, fault);
    else if (given->count > TICK_COMMANDS_MAX - intake->command_count)
        refuse(given, REASON_QUEUE_FULL, "one tick takes at most 16,000,000 commands");
    if (given->refused || !given->count)
        return true;
    input_batch_t *batch = VEC_ADD(&intake->batches);
    *batch = (input_batch_t){.number = given->number, .first_cause = intake->command_count, .count = given->count};
    *VEC_ADD(&intake->origins) = origin;
    intake->command_count += given->count;
    return intake_append(intake, commands->op, commands->n_op * sizeof(uint32_t), &batch->op) &&
           intake_append(intake, commands->id, commands->n_id * sizeof(uint64_t), &batch->id) &&
           intake_append(intake, commands->other, commands->n_other * sizeof(uint64_t), &batch->other) &&
           intake_append(intake, commands->amount, commands->n_amount * sizeof(int64_t), &batch->amount) &&
           intake_append(intake, commands->x, commands->n_x * sizeof(int32_t), &batch->x) &&
           intake_append(intake, commands->y, commands->n_y * sizeof(int32_t), &batch->y) &&
           add_options(intake, commands, batch);
}

/* By the needs of the last tick and those before it. */
static void trim(intake_t *intake)
{
    segment_t *input = &intake->memory->segments[SEGMENT_INPUT];
    segment_t *routes = &intake->memory->segments[SEGMENT_ROUTES];
    segment_shrink(input, peak_note(&intake->input_peak, MAX(intake->used, sizeof(input_t)), input->bytes));
    segment_shrink(routes, peak_note(&intake->routes_peak, intake->command_count * sizeof(command_t), routes->bytes));
    intake->unpacked_bytes = MAX(intake->unpacked_bytes, intake->bump.used);
    if (peak_note(&intake->bump_peak, intake->bump.used, intake->unpacked_bytes) < intake->unpacked_bytes) {
        free(intake->bump.at);
        intake->bump = (bump_t){0};
        intake->unpacked_bytes = 0;
    }
    intake->bump.used = 0;
}

bool intake_fill(intake_t *intake, engine_batch_t *batches, size_t count)
{
    trim(intake);
    intake->used = sizeof(input_t);
    intake->batches.count = intake->origins.count = intake->command_count = 0;
    intake->faction_count = memory_settings(intake->memory)->faction_count;
    for (size_t i = 0; i < count; i++) {
        if (!batches[i].refused && !add_batch(intake, &batches[i], (uint32_t)i))
            return false;
    }
    input_t input = {.command_count = intake->command_count, .batch_count = (uint32_t)intake->batches.count};
    if (!memory_grow(intake->memory, SEGMENT_INPUT, sizeof input) ||
        !memory_grow(intake->memory, SEGMENT_ROUTES, (input.command_count + 1) * sizeof(command_t)) ||
        !intake_append(intake, intake->batches.at, input.batch_count * sizeof(input_batch_t), &input.batches))
        return false;
    *memory_input(intake->memory) = input;
    return true;
}

void intake_undo(intake_t *intake)
{
    settings_t *settings = memory_settings(intake->memory);
    while (settings->faction_count > intake->faction_count)
        memset(settings->factions[--settings->faction_count], 0, NAME_BYTES);
    segment_shrink(&intake->memory->segments[SEGMENT_INPUT], sizeof(input_t));
    segment_shrink(&intake->memory->segments[SEGMENT_ROUTES], sizeof(command_t));
}
