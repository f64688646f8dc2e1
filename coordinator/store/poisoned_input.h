/* Saves input on which the workers crashed again and again, for whoever looks for the bug. */
#ifndef COORDINATOR_STORE_POISONED_INPUT_H
#define COORDINATOR_STORE_POISONED_INPUT_H

#include "coordinator/store/folder.h"
#include "coordinator/store/payloads.h"

enum { POISONED_FILES_MAX = 16 };

/* Does nothing unless the entry has a poisoned batch. Keeps only the newest files. A failure is only logged. */
void poisoned_input_save(const folder_t *folder, tick_t tick, const stored_tick_t *entry);

#endif
