/* What is stored about an entity: its row, its threat entries, and the rare state that most entities lack. */
#ifndef ZONEWORKER_TABLES_ENTITY_H
#define ZONEWORKER_TABLES_ENTITY_H

#include "zoneworker/tables/pool.h"

#include <stddef.h>

/* These follow the view's flags. Snapshots store these numbers. */
enum {
    IS_IN_COMBAT = 1 << 6, /* as of the last tick's end */
    IS_STUNNED = 1 << 7,
    IS_ROOTED = 1 << 8,
    HAS_MARKS = 1 << 9,         /* some entry may have marks */
    WAS_CALLED = 1 << 10,       /* help or its pack drew it into this fight */
    HAD_TARGET = 1 << 11,       /* in this fight */
    IS_TAPPED = 1 << 12,        /* `tap` is set */
    HAS_CHANGED_LIST = 1 << 13, /* since its review, in a way that no entry's `renewed` shows */
    HAS_OWN_SPEED = 1 << 14,
    HAS_OWN_THREAT_MULT = 1 << 15,
    IS_CONTROLLED = IS_STUNNED | IS_ROOTED | IS_INCAPACITATED,
};

/* The first cache line is all that damage and threat usually need. */
typedef struct {
    uint64_t id; /* 0: the row is free */
    uint64_t instance;
    int64_t hp;
    point_t position;
    slot_t slot, target;
    block_t hates, haters;
    uint32_t hater_count;
    uint16_t hate_count, template, flags;
    uint8_t state; /* a player's is only ever idle or dead */
    uint8_t faction;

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

_Static_assert(sizeof(entity_t) == 128 && offsetof(entity_t, max_hp) == LINE_BYTES, "a row is two cache lines");

typedef struct {
    threat_t threat;
    int64_t credit; /* health taken, which is not yet in the ledger */
    tick_t added;
    tick_t renewed; /* against decay and forgetting */
    tick_t kept;    /* against forgetting only; never before `renewed` */
    block_t marks;
} entry_t;

typedef enum { MARK_FIXATE, MARK_TAUNT, MARK_DETAUNT, MARK_UNREACHABLE, MARK_COUNT } mark_t;

typedef struct {
    tick_t until[MARK_COUNT];
    uint64_t order[MARK_TAUNT + 1]; /* the tick and cause of a fixate and a taunt: the newest is the greatest */
} marks_t;

typedef struct {
    uint64_t id;
    int64_t damage;
} credit_t;

typedef struct {
    uint64_t item;
    tick_t ticks; /* in combat, how many are left; out of combat, the tick at which it is ready */
} cooldown_t;

enum { COOLDOWNS_MAX = 8, LEDGER_MAX = 65536 };

/* Each `until` is the tick at whose start the thing is over, or 0. An entity with all zeros here has no block. */
typedef struct {
    uint64_t pack, owner_id, redirect_id;
    uint64_t instance_drift; /* its instance, exclusive-or the one where it spawned */
    threat_t fade;
    slot_t owner, redirect; /* as in a view */
    tick_t referred_at;
    tick_t sanctuary_until, immune_until, fade_until, redirect_until, control_until[CONTROL_COUNT];
    tick_t grace_until, gives_up_at;
    uint32_t redirect_percent, speed, threat_mult;
    block_t ledger, cooldowns; /* credit_t by rising id; cooldown_t in the order started */
    uint32_t ledger_count, cooldown_count;
    uint32_t unused; /* so that there is no padding to compare */
} rare_t;

_Static_assert(sizeof(rare_t) == 120, "rare state has no padding and fits two cache lines");

#endif
