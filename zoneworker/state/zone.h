/* A zone, as far as the rules may read it. The rest is behind functions that take this. */
#ifndef ZONEWORKER_STATE_ZONE_H
#define ZONEWORKER_STATE_ZONE_H

#include "common/model/settings.h"
#include "zoneworker/state/entity.h"

typedef struct {
    tick_t now;
    uint32_t cause; /* the place in the tick's input of the command that led to what is being applied */
    const settings_t *settings;
    const view_t *views; /* of the whole world, by slot */
    slot_t slot_count;
    slots_t scratch; /* for any function that calls no other user of it */
    struct neighbours *neighbours;
    struct post *post;
    struct terrains *terrains; /* NULL in a world without maps */
    bool has_sleepers;         /* some wanderer, in any zone, has waited for a player. Only cost may depend on this. */
} zone_t;

static inline const template_t *entity_template(const zone_t *zone, const entity_t *entity)
{
    return &zone->settings->templates[entity->template];
}

#endif
