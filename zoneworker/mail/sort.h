/* Putting a round's messages in the order that the rules fix: by cause, then by the sender's id, then as sent. */
#ifndef ZONEWORKER_MAIL_SORT_H
#define ZONEWORKER_MAIL_SORT_H

#include "zoneworker/mail/message.h"

typedef struct {
    uint64_t from_id;
    uint32_t cause, index;
} sort_key_t;

/* Scratch. A zeroed one is ready. */
typedef struct {
    VEC(sort_key_t) keys;
    VEC(uint32_t) runs;
    messages_t sorted;
} sorter_t;

/* Each sender's messages must already be in the order sent. */
void sort_messages(sorter_t *sorter, messages_t *messages);
void sorter_free(sorter_t *sorter);

#endif
