/* What is stored about an entity: its row, its threat entries, and the rare state that most entities lack. */
#ifndef ZONEWORKER_STATE_ENTITY_H
#define ZONEWORKER_STATE_ENTITY_H

#include "common/model/vocabulary.h"
#include "common/shm/view.h"

/* Memory in the zone's pool; 0 is none. */
typedef uint32_t block_t;

/* What nearly every entity needs. New state goes in RARE_STATE (common/model/entity_fields.h). */
typedef struct {
    /* All that damage and threat usually need. */
    uint64_t id; /* 0: the row is free */
    uint64_t instance;
    int64_t hp;
    point_t position;
    slot_t slot, target;
    block_t hates, haters;
    uint32_t hater_count;
    uint16_t hate_count, template;
    uint32_t flags : FLAG_BITS;
    uint32_t state : 2; /* a player's is only ever idle or dead */
    uint32_t faction : 8;

    int64_t max_hp;
    uint64_t tap;
    point_t home;   /* unless it is idle or dead */
    point_t origin; /* where it spawned */
    tick_t born;
    tick_t since;    /* when its list last stopped being empty; while homing, when it turned */
    tick_t until;    /* when it is put home, or respawns; 0 for neither */
    tick_t swing_at; /* the first tick in which it may swing */
    block_t rare;
    uint16_t level;
    uint8_t target_reason, homing_reason;
} entity_t;

typedef VEC(const entity_t *) entities_t;

typedef struct {
    threat_t threat;
    union {
        __extension__ struct {
            uint64_t credit : 63;       /* health taken, which is not yet in the ledger */
            uint64_t only_as_owner : 1; /* it has been listed for nothing but its pet */
        };
        uint64_t stored_credit; /* the two as one number */
    };
    tick_t added;
    tick_t renewed; /* against decay and forgetting */
    tick_t kept;    /* against forgetting only; never before `renewed` */
    block_t marks;
} entry_t;

/* The game says that an entry is UNREACHABLE. NO_PATH is what the NPC has found out on a map. */
typedef enum { MARK_FIXATE, MARK_TAUNT, MARK_DETAUNT, MARK_UNREACHABLE, MARK_NO_PATH, MARK_COUNT } mark_t;

typedef struct {
    tick_t until[MARK_COUNT];
    uint32_t unused;                /* so that there is no padding to compare */
    uint64_t order[MARK_TAUNT + 1]; /* the tick and cause of a fixate and a taunt: the newest is the greatest */
} marks_t;

/* credit_t, cooldown_t and so on. */
#define AS_MEMBER(name, type, ...) type name;
#define AS_ITEM_TYPE(name, item, ...)                                                                                  \
    typedef struct {                                                                                                   \
        ITEM_##item(AS_MEMBER)                                                                                         \
    } item##_t;
RARE_STATE(SKIP_ROW, SKIP_ROW, AS_ITEM_TYPE)

typedef struct {
    block_t block;
    uint32_t count;
} rare_list_t;

/* The layout of rare state. An entity's block may stop short of its end, so go through state/rare.h. */
#define AS_TIMER_MEMBER(name, ...) tick_t name;
#define AS_LIST_MEMBER(name, ...) rare_list_t name;
typedef struct {
    slot_t owner, redirect; /* whom owner_id and redirect_id named, as in a view */
    RARE_STATE(AS_MEMBER, AS_TIMER_MEMBER, AS_LIST_MEMBER)
} rare_t;

static inline bool entity_is_idle_npc(const entity_t *entity)
{
    return (entity->flags & (IS_PRESENT | IS_PLAYER)) == IS_PRESENT && entity->state == STATE_IDLE;
}

#endif
