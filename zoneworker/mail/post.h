/* What a zone has sent and that has not left yet: this round's messages, and this tick's events. */
#ifndef ZONEWORKER_MAIL_POST_H
#define ZONEWORKER_MAIL_POST_H

#include "zoneworker/mail/events.h"
#include "zoneworker/mail/message.h"

/* One round's messages for one zone, in the order sent. */
typedef struct {
    messages_t messages;
    slots_t audiences;
} mailbag_t;

/* Where a long hated-by list already stands in each bag's audiences. */
typedef struct {
    slot_t hated;
    uint32_t round;
    uint32_t start[WORKERS_MAX], count[WORKERS_MAX];
} audience_t;

enum { AUDIENCES_KEPT = 61 };

typedef struct post {
    uint64_t on_request; /* of the kinds of event that are made only on request, those that some client wants */
    events_t events, requested;

    uint32_t round; /* rises whenever the bags are emptied, from 1 */
    mailbag_t bags[WORKERS_MAX];
    audience_t audiences[AUDIENCES_KEPT];
} post_t;

#endif
