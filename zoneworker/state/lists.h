/* How an entity's threat list is stored, and the memory of that and of its hated-by list. No rule lives here.
 * The list's order follows from what has happened to it, and so is the same in any zone. */
#ifndef ZONEWORKER_STATE_LISTS_H
#define ZONEWORKER_STATE_LISTS_H

#include "zoneworker/state/zone.h"

/* In place of an entry's index. */
#define NOT_LISTED UINT32_MAX

/* Good until the list gains or loses an entry. */
typedef struct {
    const slot_t *slots;
    const entry_t *entries;
    uint32_t count;
} hates_t;

hates_t hates_of(const zone_t *zone, const entity_t *entity);
/* The entry's index, or hate_count. */
uint32_t hates_find(const zone_t *zone, const entity_t *entity, slot_t slot);
/* The entry, to write to. It wakes nobody. */
entry_t *hates_edit(zone_t *zone, const entity_t *entity, uint32_t index);

/* A new last entry, all zeros. Removing one puts the last in its place. See entity_edit_list for when they
 * wake it. */
entry_t *hates_add(zone_t *zone, const entity_t *entity, slot_t slot);
void hates_remove(zone_t *zone, const entity_t *entity, uint32_t index);

/* NULL for an entry without marks. */
const marks_t *entry_marks(const zone_t *zone, const entry_t *entry);
marks_t *hates_edit_marks(zone_t *zone, const entity_t *entity, uint32_t index);
void hates_remove_marks(zone_t *zone, const entity_t *entity, uint32_t index);

/* Not for rules: gives back the room of a list that has become far shorter than its block. */
void lists_tidy(zone_t *zone, const entity_t *entity);

/* Not for rules: frees the memory of both lists, when the row is about to go. */
void lists_give_back(zone_t *zone, const entity_t *entity);

#endif
