/* Saves input on which the workers crashed again and again, for whoever looks for the bug. */
#ifndef COORDINATOR_STORE_POISON_H
#define COORDINATOR_STORE_POISON_H

#include "coordinator/store/contents.h"
#include "coordinator/store/folder.h"

enum { POISONED_FILES_MAX = 16 };

/* Does nothing unless the entry has a poisoned batch. Keeps only the newest files. A failure is only logged. */
void poison_save(const folder_t *folder, tick_t tick, const tick_entry_t *entry);

#endif
