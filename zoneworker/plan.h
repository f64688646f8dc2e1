/* The Plan of one NPC: where it means to walk. */
#ifndef ZONEWORKER_PLAN_H
#define ZONEWORKER_PLAN_H

#include "zoneworker/outbox.h"
#include "zoneworker/state/tables.h"

/* Adds nothing unless this zone has an NPC with that id. */
void plan_answer(const tables_t *tables, uint64_t id, outbox_t *outbox);

#endif
