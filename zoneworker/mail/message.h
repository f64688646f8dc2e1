/* Messages: all that one entity does to another. Each is delivered in the next round, wherever the other is. */
#ifndef ZONEWORKER_MAIL_MESSAGE_H
#define ZONEWORKER_MAIL_MESSAGE_H

#include "common/shm/view.h"

/* clang-format off */

/* The rule for X(NAME, name) is the function message_name, in any file of the rules. */
#define MESSAGES(X) \
    X(LINK, link)         /* the sender now lists you */ \
    X(UNLINK, unlink)     /* the sender no longer lists you */ \
    X(DROP, drop)         /* take the sender off your list, for `reason` */ \
    X(HELPED, helped)     /* `subject` healed or assisted (`reason`) the sender, whom `count` hate: amount, whole, mult */ \
    X(HELPED_OVER_TIME, helped_over_time) /* likewise, with kind=periodic */ \
    X(SWING, swing)       /* for `amount` */ \
    X(ATTACKED, attacked) /* you have damaged the sender: list it if `count`; an attack for `amount` if `mult` */ \
    X(FADED, faded)       /* the sender's fade has changed */ \
    X(JOINING, joining)   /* tell the sender whom you list */ \
    X(JOIN, join)         /* list `subject` */ \
    X(EARNED, earned)     /* you have earned `amount` of threat from the sender, to share among your recipients */ \
    X(SHARE, share)       /* move `amount` of the sender's threat to `subject` */ \
    X(PULSED, pulsed)     /* your pulse has found the sender */ \
    X(SPELL, spell)       /* an ability's damage: `amount` */ \
    X(MEND, mend)         /* an ability's heal: `amount` */ \
    X(WEAK_ALLY, weak_ally) /* the sender is the weakest that its zone has for you, with the share `amount` */ \
    X(ALLY_SOUGHT, ally_sought) /* to oneself: in `amount` rounds, all have answered for the ability at `count` */

/* These name no receiver. Each zone gets one, and its rule finds those whom it is for. */
#define BROADCASTS(X) \
    X(HELP, help)           /* to idle NPCs within `amount` of the sender: fight `subject` */ \
    X(PACK, pack)           /* to pack `amount` in the sender's instance: fight `subject` */ \
    X(PACK_HOME, pack_home) /* likewise: turn home */ \
    X(PLAYER_NEAR, player_near) /* to wanderers that wait for a player: here is one */ \
    X(PULSE, pulse)         /* to those within pulse_radius of the sender, whose template is `count` */ \
    X(SEEK_ALLY, seek_ally) /* to fighting NPCs of faction `count`, within `amount`, with at most `mult` of their health */

#define AS_MESSAGE_KIND(NAME, name) MESSAGE_##NAME,
typedef enum { MESSAGES(AS_MESSAGE_KIND) BROADCASTS(AS_MESSAGE_KIND) } message_kind_t;

/* clang-format on */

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

#endif
