/* Lays a tick's batches out in shared memory, after checking their shape. It looks at no single command. */
#ifndef COORDINATOR_ENGINE_INPUT_WRITER_H
#define COORDINATOR_ENGINE_INPUT_WRITER_H

#include "common/model/names.h"
#include "coordinator/engine/memory.h"
#include "coordinator/engine/unpacker.h"

/* What one name stands for, by the option that gives it. */
typedef struct {
    int template, faction, route, map;
} name_meaning_t;

typedef struct {
    memory_t *memory;
    size_t used; /* of the input */
    uint32_t command_count;
    VEC(input_batch_t) batches;
    VEC(uint32_t) origins;     /* by batch: its index in the engine's input */
    uint32_t faction_count;    /* before this tick's commands added any */
    name_index_t new_factions; /* those that this tick names, and the world lacks */
    name_index_t templates, routes, maps;
    VEC(name_meaning_t) meanings; /* by a batch's names */
    unpacker_t unpacker;
    peak_t input_peak, routes_peak;
} input_writer_t;

/* Call it again whenever the settings change. */
void input_writer_open(input_writer_t *input_writer, memory_t *memory);
void input_writer_close(input_writer_t *input_writer);

/* Marks the batches that are malformed, and leaves out those that are refused. False if shared memory is full. */
bool input_writer_fill(input_writer_t *input_writer, tick_batch_t *batches, size_t count);

/* At the commit: adds a faction that the workers have given the next number, by its value in the input. */
void input_writer_add_faction(input_writer_t *input_writer, uint32_t value);

/* Forgets the factions that the batches added, and gives back the memory that they took. */
void input_writer_undo(input_writer_t *input_writer);

/* Whether the batch holds no command but despawn and clear. */
bool input_writer_only_removes(input_writer_t *input_writer, const tick_batch_t *batch);

/* Appends to the input, and sets `offset`. Pointers into the input do not last through this. */
bool input_writer_append(input_writer_t *input_writer, const void *bytes, size_t count, uint64_t *offset);

#endif
