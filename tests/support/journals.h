/* For tests that write a data folder's files themselves. */
#ifndef TESTS_SUPPORT_JOURNALS_H
#define TESTS_SUPPORT_JOURNALS_H

#include "coordinator/store/snapshot_file.h"

static inline bool journal_add_tick(journal_t *journal, const stored_tick_t *tick)
{
    envelope_t envelope = {0};
    tick_pack(tick, REASON_NONE, &envelope);
    bool is_written = journal_write(journal, &envelope);
    envelope_free(&envelope);
    return is_written;
}

#endif
