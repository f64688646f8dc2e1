/* Gives numbers to the factions that a tick's commands are the first to name. Only a command that applies may take one,
 * and only its zone knows whether it will. So a zone stops at such a command, all zones meet, and the name that comes
 * first in the input gets the next number. There is one meeting for each number, and at most one more a tick. */
#ifndef ZONEWORKER_STEP_NEW_FACTIONS_H
#define ZONEWORKER_STEP_NEW_FACTIONS_H

#include "common/model/setting_fields.h"
#include "zoneworker/state/zone_shm.h"

typedef struct {
    const zone_shm_t *shm;
    void (*barrier)(void *context); /* returns once every zone has called it */
    void *context;
    uint32_t first, room; /* the next free number as the tick began, and how many this tick may give */
    uint32_t count;
    uint32_t names[FACTIONS_MAX]; /* by number, from `first`: as the input has them. The same in every zone. */
} new_factions_t;

/* For a command that nothing else refuses, in rising order of cause. NAME_UNKNOWN if the table is full. */
int new_factions_number(new_factions_t *factions, uint32_t cause, uint32_t name);

/* After this zone's last such command: meets the others until they are done too. */
void new_factions_finish(new_factions_t *factions);

#endif
