/* One zone's Census: its busiest instances, and its largest and longest fights. */
#ifndef ZONEWORKER_CENSUS_H
#define ZONEWORKER_CENSUS_H

#include "zoneworker/outbox.h"
#include "zoneworker/state/tables.h"

void census_answer(const tables_t *tables, outbox_t *outbox);

#endif
