/* One zone's Picture for a survey: of the entities in a rectangle, or of another subject. */
#ifndef ZONEWORKER_SURVEY_H
#define ZONEWORKER_SURVEY_H

#include "zoneworker/outbox.h"
#include "zoneworker/state/tables.h"

void survey_answer(const tables_t *tables, const survey_order_t *survey, outbox_t *outbox);

#endif
