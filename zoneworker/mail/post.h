/* Messages: all that one entity does to another. Each is delivered in the next round, wherever the other is. */
#ifndef ZONEWORKER_TABLES_POST_H
#define ZONEWORKER_TABLES_POST_H

#include "common/base/vec.h"
#include "common/model/vocabulary.h"
#include "common/shm/view.h"
#include "zoneworker/tables/rowset.h"

typedef enum {
    MESSAGE_LINK,     /* the sender now lists you */
    MESSAGE_UNLINK,   /* the sender no longer lists you */
    MESSAGE_DROP,     /* take the sender off your list, for `reason` */
    MESSAGE_HELPED,   /* `subject` healed or assisted (`reason`) the sender, whom `count` hate: amount, whole, mult */
    MESSAGE_SWING,    /* for `amount` */
    MESSAGE_ATTACKED, /* you have damaged the sender */
    MESSAGE_FADED,    /* the sender's fade has changed */
    MESSAGE_JOINING,  /* tell the sender whom you list */
    MESSAGE_JOIN,     /* list `subject` */
    /* These name no receiver: each zone finds its own. */
    MESSAGE_HELP,      /* to idle NPCs within `amount` of the sender: fight `subject` */
    MESSAGE_PACK,      /* to pack `amount` in the sender's instance: fight `subject` */
    MESSAGE_PACK_HOME, /* likewise: turn home */
} message_kind_t;

typedef struct {
    slot_t to; /* with an audience, where that starts */
    slot_t from;
    uint32_t cause;
    uint16_t kind, reason;
    uint64_t from_id;
    slot_t subject;
    uint32_t mult;
    uint32_t count;
    uint32_t audience; /* how many receivers share this message, if not just one */
    int64_t amount, whole;
} message_t;

typedef VEC(message_t) messages_t;
typedef VEC(slot_t) slots_t;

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

typedef struct {
    mailbag_t bags[WORKERS_MAX];
    uint32_t round; /* rises whenever the bags are emptied, from 1 */
    audience_t audiences[AUDIENCES_KEPT];
} post_t;

#endif
