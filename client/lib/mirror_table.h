/* The mirror's entities, by id and in an array. */
#ifndef CLIENT_LIB_MIRROR_TABLE_H
#define CLIENT_LIB_MIRROR_TABLE_H

#include "client/agro.h"
#include "common/base/units.h"
#include "common/model/names.h"

typedef struct lib_copy {
    agro_mirrored_t shown; /* its position and health are worked out when it is read */
    struct lib_copy *next;
    size_t place;        /* in `known` */
    bool is_known;       /* it has been dumped; until then only its id is set */
    bool is_stale;       /* its id is in the mirror's `stale` */
    bool wanders;        /* so its home stays put while it is idle */
    bool is_leg_guessed; /* the leg began before the mirror could hear of it */
    bool has_heard_leg;  /* since it spawned, or the last gap */
    uint32_t regen_percent;
    uint64_t hp, hp_before; /* its health as that tick began */
    point_t from, to;       /* its present leg; `from` is where it stands if it has none */
    uint32_t leg_speed;
    uint64_t leg_since;     /* the tick of the first step */
    uint64_t dumped_before; /* its dump shows all ticks before this one */
    uint64_t heard_before;  /* its events came from ticks before this one */
    uint64_t born_before;   /* an earlier dump shows someone who has left */
    uint64_t round;         /* of the last dump of everything that showed it, or during which it came */
    char template_name[NAME_BYTES], faction[NAME_BYTES], map[NAME_BYTES], casting[NAME_BYTES];
} lib_copy_t;

/* A zeroed one is empty. */
typedef struct {
    lib_copy_t **chains;
    size_t chain_count, count;
    lib_copy_t **known; /* with room for chain_count */
    size_t known_count;
} lib_copies_t;

lib_copy_t *lib_copies_find(const lib_copies_t *copies, uint64_t id);

/* For an id that it lacks. NULL if memory ran out. */
lib_copy_t *lib_copies_add(lib_copies_t *copies, uint64_t id);
void lib_copies_set_known(lib_copies_t *copies, lib_copy_t *copy, bool is_known);
void lib_copies_remove(lib_copies_t *copies, lib_copy_t *copy);

/* The first, or the one after `copy`; NULL at the end. Take the next before removing one. */
lib_copy_t *lib_copies_next(const lib_copies_t *copies, const lib_copy_t *copy);

void lib_copies_free(lib_copies_t *copies);

#endif
