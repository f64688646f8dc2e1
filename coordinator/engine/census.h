/* Who exists, in which slot and which zone. Spawns are decided here, once and in input order; despawns and handoffs
 * are entered only after the commit. */
#ifndef COORDINATOR_ENGINE_CENSUS_H
#define COORDINATOR_ENGINE_CENSUS_H

#include "coordinator/engine/intake.h"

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
    uint32_t population;
    uint32_t slots_before; /* the slot count before this tick */
    VEC(slot_t) free_slots, held_slots;
    bool holds_slots;     /* a sweep may still name those who leave by their slots, so these are not reused */
    VEC(uint8_t) leaving; /* by slot: despawned in this tick */
    VEC(birth_t) births;
    VEC(verdict_t) verdicts;
    VEC(uint32_t) birth_of; /* by verdict */
    VEC(clear_t) clears;
} census_t;

/* Where a function here returns false, shared memory is full. */
bool census_open(census_t *census, memory_t *memory);
void census_close(census_t *census);

/* Gives a verdict on each spawn and despawn of the input. */
bool census_admit(census_t *census, intake_t *intake);

/* For a restored world. census_enter is false if the id is 0 or taken. */
bool census_reserve(census_t *census, size_t births);
bool census_enter(census_t *census, uint64_t id, place_t place);

/* Gives the births their zones, by the present cuts. */
void census_place(census_t *census);

/* One of these ends each transaction. */
void census_commit(census_t *census);
void census_undo(census_t *census);

/* After the commit. */
void census_depart(census_t *census, const departure_t *departures, size_t count);

#endif
