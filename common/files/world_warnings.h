/* Warnings about settings that are valid alone but cannot work together. */
#ifndef COMMON_FILES_WORLD_WARNINGS_H
#define COMMON_FILES_WORLD_WARNINGS_H

#include "common/files/draft.h"

/* `settings` are what the draft resolved to. */
void world_warnings_report(const draft_t *draft, const settings_t *settings);

#endif
