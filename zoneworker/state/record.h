/* An entity as a run of numbers that means the same in any zone and any memory layout (see proto/records.proto).
 * Handoffs, snapshots and the state hash all use it, so none of them can leave anything out. */
#ifndef ZONEWORKER_STATE_RECORD_H
#define ZONEWORKER_STATE_RECORD_H

#include "common/model/settings.h"
#include "zoneworker/state/entity.h"
#include "zoneworker/state/word_table.h"

typedef struct {
    uint64_t id;
    entry_t entry;
} named_entry_t;

#define AS_IMAGE_LIST(name, item, ...) VEC(item##_t) name;

/* A whole entity in private memory. Its slots, blocks and counts mean nothing; others are named by id. */
typedef struct {
    struct image_head {
        entity_t row;
        uint64_t target_id;
        uint32_t flags; /* these three are stored in place of the row's bit fields */
        uint8_t state, faction;
    } head;
    bool has_rare;
    rare_t rare;
    VEC(named_entry_t) hates;
    VEC(marks_t) marks; /* none, or one per entry */
    VEC(uint64_t) haters;
    RARE_STATE(SKIP_ROW, SKIP_ROW, AS_IMAGE_LIST)
} image_t;

void image_free(image_t *image);

/* Appends to `words`. */
void record_write(const image_t *image, words_t *words);

/* Returns false if the words are not an entity that could exist with these templates. */
bool record_read(const uint64_t *words, size_t count, const settings_t *settings, image_t *image);

#endif
