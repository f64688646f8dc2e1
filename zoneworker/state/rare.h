/* Reading and writing rare state, by the names in RARE_STATE (common/model/entity_fields.h):
 *
 *     if (RARE(zone, npc, pack) == 7)
 *         SET_RARE(zone, npc, pack, 0);
 *
 * A change counts as an entity_edit. Timers are set through rules/effects.h. */
#ifndef ZONEWORKER_STATE_RARE_H
#define ZONEWORKER_STATE_RARE_H

#include "zoneworker/state/zone.h"

#define RARE_TYPE(name) __typeof__(((rare_t *)0)->name)
#define RARE_PLACE(name) offsetof(rare_t, name), sizeof(RARE_TYPE(name))

#define RARE(zone, entity, name) ((RARE_TYPE(name))rare_get(zone, entity, RARE_PLACE(name)))
#define SET_RARE(zone, entity, name, value) rare_set(zone, entity, RARE_PLACE(name), (uint64_t)(RARE_TYPE(name)){value})

/* For a value on which no view, timer or thought depends. This is no entity_edit, so the entity sleeps on. */
#define SET_RARE_QUIETLY(zone, entity, name, value)                                                                    \
    rare_set_quietly(zone, entity, RARE_PLACE(name), (uint64_t)(RARE_TYPE(name)){value})

uint64_t rare_get(const zone_t *zone, const entity_t *entity, size_t offset, size_t bytes);
void rare_set(zone_t *zone, const entity_t *entity, size_t offset, size_t bytes, uint64_t value);
void rare_set_quietly(zone_t *zone, const entity_t *entity, size_t offset, size_t bytes, uint64_t value);

/* For several fields at once: only those from `first` to `last` may be written through the result. */
#define EDIT_RARE(zone, entity, first, last)                                                                           \
    rare_edit(zone, entity, offsetof(rare_t, first), offsetof(rare_t, last) + sizeof(RARE_TYPE(last)))
rare_t *rare_edit(zone_t *zone, const entity_t *entity, size_t offset, size_t end);

/* Each LIST has these, here for `cooldowns`. Items are good until the list's length changes.
 *
 *     uint32_t cooldowns_count(zone, entity)
 *     const cooldown_t *cooldowns_of(zone, entity)
 *     cooldown_t *cooldowns_edit(zone, entity, first, count)      those items, to write to
 *     void cooldowns_resize(zone, entity, count)                  new items are undefined
 *     void cooldowns_set(zone, entity, items, count)              replaces them all
 */
const void *rare_list_items(const zone_t *zone, const entity_t *entity, size_t offset);
void *rare_list_edit(zone_t *zone, const entity_t *entity, size_t offset, size_t first_byte, size_t bytes);
void rare_list_resize(zone_t *zone, const entity_t *entity, size_t offset, size_t item_bytes, uint32_t count);
void rare_list_set(zone_t *zone, const entity_t *entity, size_t offset, size_t item_bytes, const void *items,
                   uint32_t count);

#define AS_LIST_FUNCTIONS(name, item, ...)                                                                             \
    static inline uint32_t name##_count(const zone_t *zone, const entity_t *entity)                                    \
    {                                                                                                                  \
        return RARE(zone, entity, name.count);                                                                         \
    }                                                                                                                  \
    static inline const item##_t *name##_of(const zone_t *zone, const entity_t *entity)                                \
    {                                                                                                                  \
        return rare_list_items(zone, entity, offsetof(rare_t, name));                                                  \
    }                                                                                                                  \
    static inline item##_t *name##_edit(zone_t *zone, const entity_t *entity, uint32_t first, uint32_t count)          \
    {                                                                                                                  \
        return rare_list_edit(zone, entity, offsetof(rare_t, name), first * sizeof(item##_t),                          \
                              count * sizeof(item##_t));                                                               \
    }                                                                                                                  \
    static inline void name##_resize(zone_t *zone, const entity_t *entity, uint32_t count)                             \
    {                                                                                                                  \
        rare_list_resize(zone, entity, offsetof(rare_t, name), sizeof(item##_t), count);                               \
    }                                                                                                                  \
    static inline void name##_set(zone_t *zone, const entity_t *entity, const item##_t *items, uint32_t count)         \
    {                                                                                                                  \
        rare_list_set(zone, entity, offsetof(rare_t, name), sizeof(item##_t), items, count);                           \
    }
RARE_STATE(SKIP_ROW, SKIP_ROW, AS_LIST_FUNCTIONS) /* NOLINT(bugprone-macro-parentheses) */

/* All of it, with zeros for what the entity lacks. */
void rare_copy(const zone_t *zone, const entity_t *entity, rare_t *copy);

/* Not for rules. The first frees its block if that holds only zeros; the second frees all, when the row is about to go.
 */
void rare_tidy(zone_t *zone, const entity_t *entity);
void rare_give_back(zone_t *zone, const entity_t *entity);

#endif
