/* Gathers what "why" needs: one entity and those on its two lists, all as of one tick. It waits for nothing itself:
 *
 *     while (!inquiry.complete)
 *         inquiry_ask, then inquiry_take for each part of the answer
 */
#ifndef TOOLS_WHY_INQUIRY_H
#define TOOLS_WHY_INQUIRY_H

#include "client/agro.h"
#include "common/base/vec.h"
#include "common/model/settings.h"

enum { INQUIRY_OTHERS_MAX = AGRO_DUMP_IDS_MAX - 1 };

/* Another entity, and how it stands to the subject. */
typedef struct {
    uint64_t id;
    char template_name[NAME_BYTES];
    bool lists_subject, targets_subject;
    bool is_spared;           /* immune or incapacitated */
    agro_entry_t entry;       /* the subject's, on its list */
    size_t place, list_count; /* of that entry, from 1 */
    uint64_t review_at, fade, fade_until;
    uint32_t drop_distance;
    int32_t x, y;
} acquaintance_t;

typedef struct {
    char name[NAME_BYTES];
    uint64_t ready_at;
    bool spent;
} known_ability_t;

typedef struct {
    /* Set by the caller; the rest starts as zero. */
    uint64_t id;
    /* How many of its own list to look up. Its target and those who hate it come first, within INQUIRY_OTHERS_MAX. */
    size_t listed_max;
    const char *id_mark; /* if set, print_name writes it on both sides of another's id */

    bool complete, found;
    uint64_t tick, tick_us; /* the last tick that had run */
    agro_entity_t subject;  /* of its pointers, faction, cooldowns, credit, abilities and redirects are NULL */
    char template_name[NAME_BYTES], route[NAME_BYTES], map[NAME_BYTES], casting[NAME_BYTES];
    VEC(known_ability_t) abilities;
    VEC(agro_redirect_t) redirects;
    VEC(agro_entry_t) entries;
    VEC(const agro_entry_t *) hates;
    VEC(uint64_t) hated_by;
    VEC(acquaintance_t) others;
    unsigned questions;
    size_t entities_read, entries_read; /* in all the answers */
} inquiry_t;

agro_status_t inquiry_ask(inquiry_t *inquiry, agro_client_t *client);
void inquiry_take(inquiry_t *inquiry, const agro_answer_t *answer);

/* NULL for one who was not looked up: beyond the limits, or listed while the inquiry ran. */
const acquaintance_t *inquiry_other(const inquiry_t *inquiry, uint64_t id);

void inquiry_free(inquiry_t *inquiry);

#endif
