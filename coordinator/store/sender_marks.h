/* The senders as they are stored: a Head's marks, and the imprints that the journals of release 1.0.0 lack. */
#ifndef COORDINATOR_STORE_SENDER_MARKS_H
#define COORDINATOR_STORE_SENDER_MARKS_H

#include "coordinator/tick/senders.h"
#include "proto/store.pb-c.h"

/* Fills an initialised mark, which borrows the name. Free its `fates` with free(). */
void sender_marks_pack(const sender_t *sender, Agro__Store__Mark *mark);

/* NULL if they are not valid. One free() frees the result with its fates. */
sender_t *sender_marks_unpack(Agro__Store__Mark *const *marks, size_t count);

/* Gives imprints to marks that were stored with none, wherever the tick's input shows which batch was theirs. */
void sender_marks_add_imprints(batch_mark_t *marks, size_t count, const tick_input_t *input);

#endif
