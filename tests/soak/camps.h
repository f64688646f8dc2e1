/* What a soak's batches are made of: camps of entities that come, fight and go, and the world file that they live by.
 */
#ifndef TESTS_SOAK_CAMPS_H
#define TESTS_SOAK_CAMPS_H

#include "client/agro.h"
#include "common/base/random.h"
#include "common/base/vec.h"

enum { CAMPS_FIELD_SIDE = 3000 * AGRO_UNIT };

typedef enum {
    WORK_HERDS,  /* idle NPCs, which take rows */
    WORK_FIGHTS, /* long lists, which take the pool, and crowds that notice, whose ticks are large with no input */
    WORK_LEAVE,
    WORK_STAY,
} camps_work_t;

typedef struct {
    uint32_t npcs, players;
    int32_t x, y;
    bool is_ambush, is_there;
    bool is_busy; /* a batch that makes it come or go awaits its audit */
} camp_t;

typedef struct {
    random_t random;
    VEC(camp_t) all;
    uint64_t entities; /* in those that are there */
} camps_t;

/* Writes the templates with new values each time. Returns the `max_hp` of `grunt`, or 0 if it cannot write. */
uint64_t camps_write_world(camps_t *camps, const char *path, unsigned tick_ms);

/* Adds spawns or despawns, none of which may be refused singly. Returns a note for camps_settle. */
size_t camps_add_change(camps_t *camps, agro_client_t *client, camps_work_t work);

/* Adds blows or moves to follow those, which the rules may refuse. */
void camps_add_action(camps_t *camps, agro_client_t *client, size_t note);

void camps_settle(camps_t *camps, size_t note, bool has_applied);

#endif
