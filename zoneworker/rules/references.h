/* An entity's owner, and the recipient of its redirected threat. Either may leave the world without it being told. */
#ifndef ZONEWORKER_RULES_REFERENCES_H
#define ZONEWORKER_RULES_REFERENCES_H

#include "zoneworker/rules/zone.h"

/* With a slot of 0, it has none. */
void references_set_owner(zone_t *zone, const entity_t *entity, slot_t owner, uint64_t id);
void references_set_recipient(zone_t *zone, const entity_t *entity, slot_t recipient, uint64_t id);

#endif
