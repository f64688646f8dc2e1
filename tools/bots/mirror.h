/* What the bots know of the world: entities as last dumped, kept current by events, with a grid of the NPCs. */
#ifndef TOOLS_BOTS_MIRROR_H
#define TOOLS_BOTS_MIRROR_H

#include "client/agro.h"
#include "common/base/vec.h"
#include "common/model/settings.h"

typedef struct body body_t;

struct body {
    uint64_t id, instance, target;
    int64_t hp, max_hp;
    point_t position, home;
    uint32_t level, speed, reach, leash_radius, drop_distance;
    uint32_t slow_factor;
    uint64_t slow_until;
    agro_state_t state;
    bool player, combat, impatient;
    bool changed_for_fight; /* so it changes back when it turns home */
    bool wanders;           /* so its home stays put while it is idle */
    bool known;             /* it has been dumped; until then only its id is set */
    bool gone;              /* it has left the mirror, and lasts only for its holders */
    bool stale;             /* its id is in the mirror's `stale` */
    bool ours;              /* these bots spawned it */
    bool indexed;           /* it is in the grid and in `npcs` */
    uint32_t holders;
    uint64_t dumped_before; /* its dump shows all ticks before this one */
    uint64_t heard_before;  /* its events came from ticks before this one */
    uint64_t moved_in;      /* the last of our batches that moved it */
    uint64_t full_dump;     /* the number of the last that showed it */
    size_t npc_index;
    body_t *next_by_id, *next_in_cell, **link_in_cell;
    char template_name[NAME_BYTES], faction[NAME_BYTES];
    char casting[NAME_BYTES]; /* "" for nothing */
};

typedef VEC(uint64_t) ids_t;
typedef VEC(body_t *) bodies_t;

/* A zeroed one is empty. */
typedef struct {
    const agro_world_t *world; /* for the names of abilities; needed before any casting event */
    body_t **by_id, **by_cell; /* `buckets` chains each */
    size_t buckets, count;
    int64_t cell_size;
    uint64_t full_dump; /* how many have begun */
    bodies_t npcs;      /* in an order that no zone border changes */
    ids_t arrivals;     /* NPCs that were dumped for the first time since mirror_settle */
    ids_t stale;        /* those that changed in a way that events do not describe, and want a dump */
} mirror_t;

/* Bodies that are still held last until they are released. */
void mirror_free(mirror_t *mirror);

body_t *mirror_find(const mirror_t *mirror, uint64_t id);
void mirror_apply(mirror_t *mirror, const agro_event_t *event, uint64_t tick);
void mirror_mark_stale(mirror_t *mirror, body_t *body);
void mirror_move(mirror_t *mirror, body_t *body, point_t position, uint64_t instance);

/* Takes in an entity as it stood before `next_tick`, when our batches up to `last_batch` had committed. Outside a
 * full dump, an id that the mirror lacks has despawned since, and is passed over. */
void mirror_load(mirror_t *mirror, const agro_entity_t *entity, uint64_t next_tick, uint64_t last_batch,
                 bool full_dump);

/* The end of a dump of everything removes whoever it did not load. */
void mirror_begin_full_dump(mirror_t *mirror);
void mirror_end_full_dump(mirror_t *mirror);

/* After a whole answer: makes its new NPCs searchable. */
void mirror_settle(mirror_t *mirror);

/* Looks at every body. */
bool mirror_has_id_between(const mirror_t *mirror, uint64_t least, uint64_t most);

/* Adds the ids of those that are `ours`, in rising order. */
void mirror_list_ours(const mirror_t *mirror, ids_t *ids);

void body_release(body_t *body);

typedef struct {
    point_t centre; /* z is ignored */
    int64_t radius;
    uint64_t instance;
    unsigned states;           /* a bit per agro_state_t */
    uint64_t target;           /* 0 for any */
    const char *template_name; /* NULL for any */
} search_t;

typedef struct {
    uint64_t distance_squared;
    body_t *body;
} found_t;

typedef VEC(found_t) findings_t;

/* Replaces `found` with the NPCs that match, nearest first, then by id. */
void mirror_search(const mirror_t *mirror, const search_t *search, findings_t *found);

/* Only the first of those, or NULL. */
body_t *mirror_nearest(const mirror_t *mirror, const search_t *search, findings_t *scratch);

#endif
