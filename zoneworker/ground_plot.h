/* The Ground of a survey: the polygons of a map in a rectangle. */
#ifndef ZONEWORKER_GROUND_PLOT_H
#define ZONEWORKER_GROUND_PLOT_H

#include "zoneworker/outbox.h"
#include "zoneworker/state/tables.h"

/* Adds nothing for an instance with no map. */
void ground_plot_answer(const tables_t *tables, const survey_order_t *survey, outbox_t *outbox);

#endif
