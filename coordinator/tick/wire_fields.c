#include "coordinator/tick/wire_fields.h"

#include <string.h>

enum { TYPE_BITS = 3, TYPE_GROUP_START = 3, TYPE_GROUP_END = 4 };

static bool take_bytes(frame_t *rest, uint64_t bytes, frame_t *taken)
{
    if (bytes > rest->bytes)
        return false;
    *taken = (frame_t){rest->at, (size_t)bytes};
    *rest = (frame_t){rest->at + bytes, rest->bytes - (size_t)bytes};
    return true;
}

static bool take_varint(frame_t *rest, uint64_t *value)
{
    *value = 0;
    for (unsigned shift = 0; shift < 64 && rest->bytes; shift += 7) {
        uint8_t byte = *rest->at++;
        rest->bytes--;
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* The start and the end of a group each count as a field here. */
static bool take_flat(frame_t *rest, wire_field_t *field)
{
    uint64_t word = 0;
    if (!rest->bytes || rest->at[0] >> TYPE_BITS == 0 || !take_varint(rest, &word))
        return false;
    *field = (wire_field_t){word >> TYPE_BITS, word % (1 << TYPE_BITS), {rest->at, 0}};
    switch (field->type) {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        if (!take_varint(rest, &word))
            return false;
        field->value.bytes = (size_t)(rest->at - field->value.at);
        return true;
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        return take_bytes(rest, sizeof(uint32_t), &field->value);
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        return take_bytes(rest, sizeof(uint64_t), &field->value);
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        return take_varint(rest, &word) && take_bytes(rest, word, &field->value);
    default:
        return field->type == TYPE_GROUP_START || field->type == TYPE_GROUP_END;
    }
}

bool wire_field_take(frame_t *rest, wire_field_t *field)
{
    frame_t after = *rest;
    if (!take_flat(&after, field) || field->type == TYPE_GROUP_END)
        return false;
    for (size_t depth = field->type == TYPE_GROUP_START; depth > 0;) {
        wire_field_t inner;
        if (!take_flat(&after, &inner))
            return false;
        depth += inner.type == TYPE_GROUP_START;
        depth -= inner.type == TYPE_GROUP_END;
    }
    *rest = after;
    return true;
}

bool wire_has_zero_in_string(const ProtobufCMessageDescriptor *type, frame_t message)
{
    for (wire_field_t field; wire_field_take(&message, &field);) {
        if (field.type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED || field.number > INT32_MAX)
            continue;
        const ProtobufCFieldDescriptor *known = protobuf_c_message_descriptor_get_field(type, (unsigned)field.number);
        if (known && known->type == PROTOBUF_C_TYPE_STRING && memchr(field.value.at, 0, field.value.bytes))
            return true;
        if (known && known->type == PROTOBUF_C_TYPE_MESSAGE && wire_has_zero_in_string(known->descriptor, field.value))
            return true;
    }
    return false;
}
