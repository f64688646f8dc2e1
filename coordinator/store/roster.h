/* The roster: each client name's last batch, which is how a repeated batch is known. */
#ifndef COORDINATOR_STORE_ROSTER_H
#define COORDINATOR_STORE_ROSTER_H

#include "common/units.h"
#include "common/vocabulary.h"

typedef struct roster roster_t;

/* One name more pushes out the name whose last batch is oldest. */
enum { ROSTER_NAMES_MAX = 65536 };

typedef struct {
    char name[CLIENT_NAME_BYTES];
    uint64_t last_batch;
    tick_t tick; /* in which it applied or was refused */
} roster_entry_t;

roster_t *roster_new(void);
void roster_free(roster_t *roster);

/* NULL for a name with no batch. Valid until the roster changes. */
const roster_entry_t *roster_find(const roster_t *roster, const char *name);

/* A number that is not above the name's last changes nothing, except that 0 forgets the name. */
void roster_note(roster_t *roster, const char *name, uint64_t number, tick_t tick);

/* Oldest first, so that noting them in order gives the same roster. Free the result with free(). */
roster_entry_t *roster_list(const roster_t *roster, size_t *count);

#endif
