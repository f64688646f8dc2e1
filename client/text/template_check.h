/* Warns of commands that name a template which the world lacks. The cluster's refusal does not say what was meant. */
#ifndef CLIENT_TEXT_TEMPLATE_CHECK_H
#define CLIENT_TEXT_TEMPLATE_CHECK_H

#include "client/text/command_text.h"
#include "common/files/names.h"
#include "common/files/report.h"

/* Start with `template_check_t check = {.report.stream = stderr}`. */
typedef struct {
    report_t report;
    name_index_t known, warned;
} template_check_t;

/* Warns once for each name. The world's templates are taken at the first call. */
void template_check(template_check_t *check, const agro_world_t *world, const text_command_t *command, place_t place);
void template_check_free(template_check_t *check);

#endif
