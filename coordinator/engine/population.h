/* Who exists, in which slot and which zone. Spawns are decided here, once and in input order; despawns and handoffs
 * are entered only after the commit. */
#ifndef COORDINATOR_ENGINE_POPULATION_H
#define COORDINATOR_ENGINE_POPULATION_H

#include "common/base/freeset.h"
#include "common/shm/waste.h"
#include "coordinator/engine/directory_copy.h"
#include "coordinator/engine/input_writer.h"
#include "coordinator/engine/openings.h"

/* An entity that has a slot, and no view yet. */
typedef struct {
    uint64_t id;
    place_t place;
    slot_t slot, replaced;
    uint32_t cause, earlier;
    bool player;
} birth_t;

typedef struct {
    memory_t *memory;
    directory_t directory;
    uint32_t count;        /* of entities */
    uint32_t slots_before; /* the slot count before this tick */
    freeset_t free_slots;
    slots_t held_slots;
    bool holds_slots;  /* a sweep may still name those who leave by their slots, so these are not reused */
    freeset_t leaving; /* the slots of those despawned in this tick */
    VEC(birth_t) births;
    VEC(verdict_t) verdicts;
    VEC(uint32_t) birth_of; /* by verdict */
    VEC(clear_t) clears;
    openings_t openings;
    waste_t slots_waste, directory_waste;
    directory_copy_t smaller;
} population_t;

/* Where a function here returns false, shared memory is full. */
bool population_open(population_t *population, instances_t *instances);
void population_close(population_t *population);

/* Gives a verdict on each spawn, despawn and open of the input. */
bool population_admit(population_t *population, input_writer_t *input_writer);

/* For a restored world. population_enter is false if the id is 0 or taken. */
bool population_reserve(population_t *population, size_t births);
bool population_enter(population_t *population, uint64_t id, place_t place);

/* One of these ends each transaction. */
void population_commit(population_t *population);
void population_undo(population_t *population);

/* After the commit. */
void population_depart(population_t *population, const departure_t *departures, size_t count);

/* Between transactions, each does one tick's share of giving memory back. No entity changes its slot, so the tables by
 * slot shrink only down to the last that is in use. The first returns true when they have just done so. */
bool population_shrink_slots(population_t *population);
void population_shrink_directory(population_t *population);

#endif
