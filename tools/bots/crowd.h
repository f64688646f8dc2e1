/* What the bots add to libagro's mirror: a body for each entity, which a script may hold after it has gone and which
 * shows the bots' own moves at once, and a grid of the NPCs. */
#ifndef TOOLS_BOTS_CROWD_H
#define TOOLS_BOTS_CROWD_H

#include "client/agro.h"
#include "common/base/vec.h"
#include "common/model/settings.h"

typedef struct body body_t;

struct body {
    uint64_t id, instance, target;
    int64_t hp, max_hp;
    point_t position, home;
    uint32_t level, speed, reach, leash_radius, drop_distance, slow_factor;
    agro_state_t state;
    bool player, combat, impatient;
    bool known;   /* the mirror has it; until then only its id is set */
    bool gone;    /* it has left the mirror, and lasts only for its holders */
    bool ours;    /* these bots spawned it */
    bool indexed; /* it is in the grid and in `npcs` */
    uint32_t holders;
    uint64_t moved_in; /* the last of our batches that moved it */
    size_t npc_index;
    body_t *next_by_id, *next_in_cell, **link_in_cell;
    char template_name[NAME_BYTES], faction[NAME_BYTES], casting[NAME_BYTES];
};

typedef VEC(uint64_t) ids_t;
typedef VEC(body_t *) bodies_t;

/* A zeroed one is empty. */
typedef struct {
    uint64_t last_batch;       /* the latest of ours that was acknowledged */
    body_t **by_id, **by_cell; /* `buckets` chains each */
    size_t buckets, count, unknown;
    int64_t cell_size;
    bodies_t npcs;  /* in an order that no zone border changes */
    ids_t arrivals; /* NPCs that were dumped for the first time since crowd_settle */
} crowd_t;

/* Bodies that are still held last until they are released. */
void crowd_free(crowd_t *crowd);

body_t *crowd_find(const crowd_t *crowd, uint64_t id);
void crowd_move(crowd_t *crowd, body_t *body, point_t position, uint64_t instance);

/* Each brings a body into line with the mirror's `entity`, which is NULL if that has none. */
void crowd_follow(crowd_t *crowd, body_t *body, const agro_mirrored_t *entity);
void crowd_follow_event(crowd_t *crowd, const agro_event_t *event, const agro_mirrored_t *entity);
void crowd_follow_change(crowd_t *crowd, uint64_t id, const agro_mirrored_t *entity);

/* Once the mirror is current: drops those who came and went within a gap. */
void crowd_drop_the_unknown(crowd_t *crowd);

/* Makes the NPCs that have come since the last call searchable. */
void crowd_settle(crowd_t *crowd);

/* Looks at every body. */
bool crowd_has_id_between(const crowd_t *crowd, uint64_t least, uint64_t most);

/* Adds the ids of those that are `ours`, in rising order. */
void crowd_list_ours(const crowd_t *crowd, ids_t *ids);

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
void crowd_search(const crowd_t *crowd, const search_t *search, findings_t *found);

/* Only the first of those, or NULL. */
body_t *crowd_nearest(const crowd_t *crowd, const search_t *search, findings_t *scratch);

#endif
