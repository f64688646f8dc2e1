/* One zone's Picture of a rectangle of the map. */
#ifndef ZONEWORKER_SURVEY_H
#define ZONEWORKER_SURVEY_H

#include "zoneworker/outbox.h"
#include "zoneworker/tables/world.h"

void survey_answer(const world_t *world, const survey_order_t *survey, outbox_t *outbox);

#endif
