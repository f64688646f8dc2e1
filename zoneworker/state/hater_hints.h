/* Where slots were last seen in long hated-by lists, so that removing one needs no search. A hint is checked against
 * the list before it is used, so any may be stale or missing, and no undo, handoff or move of memory concerns them. */
#ifndef ZONEWORKER_STATE_HATER_HINTS_H
#define ZONEWORKER_STATE_HATER_HINTS_H

#include "common/shm/view.h"

typedef struct {
    slot_t hated, hater; /* 0: free */
    uint32_t index;
} hater_hint_t;

/* A hash table that is emptied when it is half full. A zeroed one is ready. */
typedef struct {
    hater_hint_t *at;
    size_t size, used;
    size_t learned;    /* of those used, the ones that came with a whole list */
    uint64_t searched; /* slots passed over for want of a hint, since a list was last learned */
} hater_hints_t;

/* The index of `hater` in the list of `hated`, or `count`. */
uint32_t hater_hints_find(hater_hints_t *hints, slot_t hated, const slot_t *haters, uint32_t count, slot_t hater);
void hater_hints_note(hater_hints_t *hints, slot_t hated, slot_t hater, uint32_t index);

/* It is ready for use afterwards. */
void hater_hints_free(hater_hints_t *hints);

#endif
