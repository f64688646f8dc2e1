/* Changing an entity's row. An entity is read through a const pointer, and changed only through these. */
#ifndef ZONEWORKER_STATE_EDIT_H
#define ZONEWORKER_STATE_EDIT_H

#include "zoneworker/state/zone.h"

/* The row, to write to. Its view is published again, it thinks at its next chance, and its timers are looked at. */
entity_t *entity_edit(zone_t *zone, const entity_t *entity);

/* Not for rules: the row, to change a list's block or length. Pass `matters` if the list starts, ends or is left mostly
 * empty. Only then is it as entity_edit. */
entity_t *entity_edit_list(zone_t *zone, const entity_t *entity, bool matters);

/* The state and the flags are counted, so they change only through these. */
void entity_set_state(zone_t *zone, const entity_t *entity, state_t state);
void entity_set_flags(zone_t *zone, const entity_t *entity, unsigned flags, bool on);

/* Only makes it think at its next chance. */
void entity_wake(zone_t *zone, const entity_t *entity);

/* Cheaper than entity_edit, for the fields that change all the time. They do not make it think. */
void entity_set_swing_at(zone_t *zone, const entity_t *entity, tick_t swing_at);
void entity_set_hp(zone_t *zone, const entity_t *entity, int64_t hp);
void entity_set_position(zone_t *zone, const entity_t *entity, point_t position);

#endif
