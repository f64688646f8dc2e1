/* Warns of commands that name a template which the world lacks. The cluster's refusal does not say what was meant. */
#ifndef TOOLS_SUPPORT_TEXT_TEMPLATE_CHECK_H
#define TOOLS_SUPPORT_TEXT_TEMPLATE_CHECK_H

#include "common/files/diagnostics.h"
#include "common/model/settings.h"
#include "tools/support/text/command_text.h"

/* Start with `template_check_t check = {.report.stream = stderr}`. */
typedef struct {
    diagnostics_t report;
    name_index_t known, warned;
} template_check_t;

/* Warns once for each name. The world's templates are taken at the first call. */
void template_check(template_check_t *check, const agro_world_t *world, const text_command_t *command,
                    file_line_t place);
void template_check_free(template_check_t *check);

#endif
