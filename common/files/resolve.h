/* Turns a draft into settings, by working out inheritance and derived defaults. */
#ifndef COMMON_FILES_RESOLVE_H
#define COMMON_FILES_RESOLVE_H

#include "common/files/draft.h"
#include "common/model/geography.h"

/* The settings lack their maps and routes, but are otherwise whole even after errors, so that checking can go on. Free
 * them with free(). */
settings_t *resolve_draft(draft_t *draft);

void resolve_routes(const draft_t *draft, int64_t tick_us, geography_t *geography);

#endif
