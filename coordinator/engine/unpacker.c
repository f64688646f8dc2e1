#include "coordinator/engine/unpacker.h"

#include "coordinator/tick/wire_fields.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

enum { FIELD_NUMBERS = 32, ALIGNMENT = 8 };

/* They are the first fields of Commands. */
enum { MAIN_COLUMNS = 6, MAIN_ROW_BYTES = 3 * sizeof(uint32_t) + 3 * sizeof(uint64_t) };

/* One repeated field of Commands. */
typedef struct {
    const ProtobufCFieldDescriptor *field; /* NULL for a number that has none */
    size_t row_bytes, rows;
    uint8_t *end; /* where its next row goes */
} column_t;

typedef struct {
    column_t columns[FIELD_NUMBERS]; /* by field number */
    size_t text_bytes;               /* of all names, with their terminators */
    char *text_end;
} layout_t;

static size_t row_bytes_of(const ProtobufCFieldDescriptor *field)
{
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return sizeof(char *);
    if (field->type == PROTOBUF_C_TYPE_FIXED32 || field->type == PROTOBUF_C_TYPE_SFIXED32)
        return sizeof(uint32_t);
    assert(field->type == PROTOBUF_C_TYPE_FIXED64 || field->type == PROTOBUF_C_TYPE_SFIXED64);
    return sizeof(uint64_t);
}

static layout_t empty_layout(void)
{
    layout_t layout = {0};
    for (unsigned i = 0; i < agro__commands__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &agro__commands__descriptor.fields[i];
        assert(field->id < FIELD_NUMBERS && field->label == PROTOBUF_C_LABEL_REPEATED);
        layout.columns[field->id] = (column_t){.field = field, .row_bytes = row_bytes_of(field)};
    }
    return layout;
}

static column_t *column_of(layout_t *layout, const wire_field_t *field)
{
    return field->number < FIELD_NUMBERS && layout->columns[field->number].field ? &layout->columns[field->number]
                                                                                 : NULL;
}

static bool holds_text(const column_t *column)
{
    return column->field->type == PROTOBUF_C_TYPE_STRING;
}

/* A column may come as any mix of single rows and packed runs. */
static bool count_rows(layout_t *layout, frame_t frame)
{
    for (wire_field_t field; wire_field_take(&frame, &field);) {
        column_t *column = column_of(layout, &field);
        if (!column)
            continue;
        bool has_length = field.type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
        bool is_fixed = field.type == PROTOBUF_C_WIRE_TYPE_32BIT || field.type == PROTOBUF_C_WIRE_TYPE_64BIT;
        if (holds_text(column) && has_length) {
            column->rows++;
            layout->text_bytes += field.value.bytes + 1;
        } else if (!holds_text(column) && is_fixed && field.value.bytes == column->row_bytes) {
            column->rows++;
        } else if (has_length && field.value.bytes % column->row_bytes == 0) {
            column->rows += field.value.bytes / column->row_bytes;
        } else {
            return false;
        }
    }
    return frame.bytes == 0;
}

static size_t column_bytes(const column_t *column)
{
    return (column->rows * column->row_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void set_lengths(Agro__Commands *commands, const layout_t *layout)
{
    agro__commands__init(commands);
    for (const column_t *column = layout->columns; column < layout->columns + FIELD_NUMBERS; column++)
        if (column->field)
            memcpy((uint8_t *)commands + column->field->quantifier_offset, &column->rows, sizeof column->rows);
}

static bool is_main(const column_t *column)
{
    return column->field && column->field->id <= MAIN_COLUMNS;
}

static void place_columns(unpacker_t *unpacker, layout_t *layout, uint8_t **main_at)
{
    size_t bytes = layout->text_bytes + 1;
    for (size_t i = 0; i < FIELD_NUMBERS; i++)
        bytes += main_at && is_main(&layout->columns[i]) ? 0 : column_bytes(&layout->columns[i]);
    if (bytes > unpacker->memory.room) {
        free(unpacker->memory.at);
        unpacker->memory.room = bytes + MIN(bytes / 4, (size_t)256 << 10);
        unpacker->memory.at = must_realloc(NULL, unpacker->memory.room, 1);
    }
    unpacker->memory.count = MAX(unpacker->memory.count, bytes);
    uint8_t *own_at = unpacker->memory.at;
    for (column_t *column = layout->columns; column < layout->columns + FIELD_NUMBERS; column++) {
        uint8_t **at = main_at && is_main(column) ? main_at : &own_at;
        if (column->field)
            memcpy((uint8_t *)&unpacker->commands + column->field->offset, (const void *)at, sizeof *at);
        column->end = *at;
        *at += column_bytes(column);
    }
    layout->text_end = (char *)own_at;
}

static void add_numbers(copier_t *copier, column_t *column, frame_t rows)
{
    if (BYTE_ORDER == LITTLE_ENDIAN)
        copier_add(copier, column->end, rows.at, rows.bytes);
    else
        for (size_t i = 0; i < rows.bytes; i++)
            column->end[i] = rows.at[i ^ (column->row_bytes - 1)];
    column->end += rows.bytes;
}

static void add_name(layout_t *layout, column_t *column, frame_t name)
{
    memcpy(column->end, (const void *)&layout->text_end, column->row_bytes);
    column->end += column->row_bytes;
    layout->text_end = mempcpy(layout->text_end, name.at, name.bytes);
    *layout->text_end++ = '\0';
}

static void fill_columns(copier_t *copier, layout_t *layout, frame_t frame)
{
    for (wire_field_t field; wire_field_take(&frame, &field);) {
        column_t *column = column_of(layout, &field);
        if (column && holds_text(column))
            add_name(layout, column, field.value);
        else if (column)
            add_numbers(copier, column, field.value);
    }
    copier_finish(copier);
}

static const char *fault_in_lengths(const Agro__Commands *commands, uint32_t count)
{
    if (commands->n_op != count)
        return "its count is not the length of the op column";
    const size_t lengths[] = {commands->n_id, commands->n_other, commands->n_amount, commands->n_x, commands->n_y};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        if (lengths[i] && lengths[i] != count)
            return "a column is neither empty nor as long as the op column";
    }
    if (commands->n_option_key != commands->n_option_command || commands->n_option_value != commands->n_option_command)
        return "the three option columns differ in length";
    return commands->n_names > BATCH_NAMES_MAX ? "it has more than 65,536 names" : NULL;
}

static const char *fault_in_options(const Agro__Commands *commands)
{
    for (size_t i = 0; i < commands->n_option_command; i++) {
        if (commands->option_command[i] >= commands->n_op ||
            (i && commands->option_command[i] < commands->option_command[i - 1]))
            return "option_command falls, or names a command that is not there";
    }
    return NULL;
}

size_t unpacker_main_bytes(frame_t frame, uint32_t count)
{
    return MIN(frame.bytes, (size_t)count * MAIN_ROW_BYTES) + (size_t)MAIN_COLUMNS * ALIGNMENT;
}

const char *unpacker_read(unpacker_t *unpacker, frame_t frame, uint32_t count)
{
    return unpacker_read_into(unpacker, frame, count, NULL);
}

const char *unpacker_read_into(unpacker_t *unpacker, frame_t frame, uint32_t count, uint8_t **main_at)
{
    layout_t layout = empty_layout();
    if (!count_rows(&layout, frame))
        return "its second frame is not a Commands message";
    set_lengths(&unpacker->commands, &layout);
    const char *fault = fault_in_lengths(&unpacker->commands, count);
    if (fault)
        return fault;
    place_columns(unpacker, &layout, main_at);
    fill_columns(unpacker->copier, &layout, frame);
    return fault_in_options(&unpacker->commands);
}

void unpacker_trim(unpacker_t *unpacker)
{
    if (peak_note(&unpacker->peak, unpacker->memory.count, unpacker->memory.room) < unpacker->memory.room)
        unpacker_free(unpacker);
    unpacker->memory.count = 0;
}

void unpacker_free(unpacker_t *unpacker)
{
    VEC_FREE(&unpacker->memory);
}
