/* Warnings about abilities that are valid but cannot work as written. Each ability gets a given warning only once,
 * however many templates have it. */
#ifndef COMMON_FILES_ABILITY_WARNINGS_H
#define COMMON_FILES_ABILITY_WARNINGS_H

#include "common/files/draft.h"

void ability_warnings_report(const draft_t *draft, const settings_t *settings);

#endif
