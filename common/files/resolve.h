/* Turns a draft into settings, by working out inheritance and derived defaults. */
#ifndef COMMON_FILES_RESOLVE_H
#define COMMON_FILES_RESOLVE_H

#include "common/files/draft.h"

/* The settings are whole even after errors, so that checking can go on. Free them with free(). */
settings_t *resolve_draft(draft_t *draft);

#endif
