/* Walks the fields of a protobuf message in place, for what protobuf-c cannot do: it takes memory for each field that
 * it meets, and gives no string's length. */
#ifndef COORDINATOR_TICK_WIRE_FIELDS_H
#define COORDINATOR_TICK_WIRE_FIELDS_H

#include "coordinator/tick/tick.h"

typedef struct {
    uint64_t number;
    unsigned type; /* a ProtobufCWireType, or that of a group */
    frame_t value; /* without tag or length; nothing for a group */
} wire_field_t;

/* Takes the first field off `rest`. False, with `rest` unchanged, if it is empty or does not start with a whole one. */
bool wire_field_take(frame_t *rest, wire_field_t *field);

/* Whether a string of that message, or of one within it, holds a zero byte. The type must not contain itself. */
bool wire_has_zero_in_string(const ProtobufCMessageDescriptor *type, frame_t message);

#endif
