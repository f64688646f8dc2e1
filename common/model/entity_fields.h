/* An entity's state beyond its row, and what a dump shows of it. Each is a table from which the rest is derived: the
 * worker's structs, their stored form, the running out of timers, the dump, libagro's copy of it, JSON and Lua.
 * docs/extending.md says how to add a row. */
#ifndef COMMON_MODEL_ENTITY_FIELDS_H
#define COMMON_MODEL_ENTITY_FIELDS_H

#include "common/model/setting_fields.h"

/* The flags of a row. Snapshots store these numbers. */
enum {
    IS_PRESENT = 1 << 0, /* not despawned */
    IS_PLAYER = 1 << 1,
    IS_IN_SANCTUARY = 1 << 2,
    IS_IMMUNE = 1 << 3,
    IS_INCAPACITATED = 1 << 4,
    IS_HIDDEN = 1 << 5,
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
    HAS_FULL_LEDGER = 1 << 16, /* it has reached LEDGER_FULL */
    IS_FLEEING = 1 << 17,
    HAS_ERRAND = 1 << 18, /* it is carrying out a `goto` */
    IS_IMPATIENT = 1 << 19,
    IS_CASTING = 1 << 20,
    IS_PINNED = 1 << 21, /* with rooted_retargets: at its last Think it was rooted, with an enemy in reach */

    FLAG_BITS = 22, /* as many as a row has room for */

    /* Those that other entities see. */
    VIEW_FLAGS = IS_PRESENT | IS_PLAYER | IS_IN_SANCTUARY | IS_IMMUNE | IS_INCAPACITATED | IS_HIDDEN,
    /* Those that are cleared when the fight ends. */
    FIGHT_FLAGS = HAS_MARKS | WAS_CALLED | HAD_TARGET | HAS_ERRAND | IS_IMPATIENT | IS_PINNED,
    IS_CONTROLLED = IS_STUNNED | IS_ROOTED | IS_INCAPACITATED,
    IS_OTHERWISE_ENGAGED = IS_CONTROLLED | IS_FLEEING | HAS_ERRAND | IS_CASTING, /* the clock of patience is held */
    IS_HELD = IS_CONTROLLED | IS_IMMUNE, /* its list neither decays nor forgets */
};

enum {
    HATES_MAX = 4096, /* the greatest list_limit */
    COOLDOWNS_MAX = 8,
    REDIRECTS_MAX = 4,
    ORIGINALS_MAX = 7, /* one for each option of `update` that can be put back */
    LEDGER_FULL =
        4000000, /* it takes no new attacker beyond this, so that a dump of it fits a client's unread replies */
    LEDGER_MAX = 1 << 22, /* the rest is for the credit that the threat list holds by then */
};

/* In place of the greatest value, for an int32_t from -POSITION_MAX to POSITION_MAX. */
#define COORDINATE 0

/* clang-format off */

/* Rare state: what most entities lack. All of it is 0 or empty until a rule sets it. An entity takes memory only up to
 * the last field that it has set, and a field that is 0 changes no hash, so a new one costs the others nothing.
 * The order is the stored format: add only at the end.
 *
 *   VALUE(name, type, greatest, lasts)  a number from 0 to `greatest`; or a COORDINATE, which may be negative
 *   TIMER(name, flag, lasts)            a timed effect: the tick at whose start it is over; `flag` is set meanwhile
 *   LIST(name, item, most, lasts)       of an ITEM below
 *
 * `lasts` is FOR_LIFE, FOR_THE_FIGHT or WHILE(a timer). The fight ends when the entity dies or turns home.
 * A VALUE may also be UNSAVED: it is handed off, but is in no snapshot or hash, so only requested events may use it. */
#define RARE_STATE(VALUE, TIMER, LIST) \
    VALUE(pack,                uint64_t, UINT64_MAX,   FOR_LIFE) \
    VALUE(owner_id,            uint64_t, UINT64_MAX,   FOR_LIFE) \
    VALUE(redirect_id,         uint64_t, UINT64_MAX,   WHILE(redirect_until)) \
    /* When the owner and the recipient were last known to be there. */ \
    VALUE(referred_at,         tick_t,   TICK_NEVER,   FOR_LIFE) \
    /* Its instance, exclusive-or the one where it spawned. */ \
    VALUE(instance_drift,      uint64_t, UINT64_MAX,   FOR_LIFE) \
    VALUE(fade,                threat_t, THREAT_MAX,   WHILE(fade_until)) \
    TIMER(fade_until,          0,                      FOR_THE_FIGHT) \
    VALUE(redirect_percent,    uint32_t, PERCENT_ALL,  WHILE(redirect_until)) \
    TIMER(redirect_until,      0,                      FOR_THE_FIGHT) \
    TIMER(sanctuary_until,     IS_IN_SANCTUARY,        FOR_LIFE) \
    TIMER(immune_until,        IS_IMMUNE,              FOR_THE_FIGHT) \
    TIMER(stun_until,          IS_STUNNED,             FOR_THE_FIGHT) \
    TIMER(root_until,          IS_ROOTED,              FOR_THE_FIGHT) \
    TIMER(incapacitate_until,  IS_INCAPACITATED,       FOR_THE_FIGHT) \
    TIMER(leash_grace_until,   0,                      FOR_THE_FIGHT) \
    VALUE(gives_up_at,         tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    VALUE(speed,               uint32_t, POSITION_MAX, FOR_LIFE) /* with HAS_OWN_SPEED */ \
    VALUE(threat_mult,         uint32_t, MULT_MAX,     FOR_LIFE) /* with HAS_OWN_THREAT_MULT */ \
    LIST(ledger,               credit,   LEDGER_MAX,    FOR_LIFE) /* see zoneworker/state/ledger.h; stored by rising id */ \
    LIST(cooldowns,            cooldown, COOLDOWNS_MAX, FOR_LIFE) /* in the order started */ \
    /* 1 + the tick of the first unanswered blow, moved on by the time that does not count; 0 if the clock stands. */ \
    VALUE(patience_clock,      tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    /* For last_stand: the time of being hurt that its swings have yet to make up for, and the last blow counted. */ \
    VALUE(hurt_for,            tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    VALUE(hurt_at,             tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    TIMER(respawn_grace_until, 0,                      FOR_LIFE) \
    LIST(ability_timers,       ability_timer, TEMPLATE_ABILITIES_MAX, FOR_THE_FIGHT) /* in its template's order */ \
    /* With IS_CASTING. Within one Think, `cast_pick` and `weakest_share` also hold the weakest ally found so far. */ \
    VALUE(cast_pick,           uint64_t, UINT64_MAX,   FOR_THE_FIGHT) \
    VALUE(cast_ability,        uint32_t, ABILITIES_MAX, FOR_THE_FIGHT) \
    VALUE(cast_until,          tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    VALUE(weakest_share,       uint64_t, UINT64_MAX,   FOR_THE_FIGHT) \
    VALUE(slow_factor,         uint32_t, MULT_MAX,     WHILE(slow_until)) \
    TIMER(slow_until,          0,                      FOR_THE_FIGHT) \
    LIST(redirects,            redirect, REDIRECTS_MAX, FOR_THE_FIGHT) /* stacked ones, oldest first */ \
    LIST(originals,            original, ORIGINALS_MAX, FOR_LIFE) /* what `lasts=fight` will put back */ \
    VALUE(is_kited,            uint8_t,  1,            FOR_THE_FIGHT) \
    /* Where a `goto` or a wander leads. */ \
    VALUE(errand_x,            int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    VALUE(errand_y,            int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    VALUE(errand_z,            int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    /* On a map: its path's next turn, the goal that that was found for, and when to search again, or 0 for no path. */ \
    VALUE(turn_x,              int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    VALUE(turn_y,              int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    VALUE(goal_x,              int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    VALUE(goal_y,              int32_t,  COORDINATE,   FOR_THE_FIGHT) \
    VALUE(search_at,           tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    TIMER(flee_until,          IS_FLEEING,             FOR_THE_FIGHT) \
    VALUE(has_fled,            uint8_t,  1,            FOR_THE_FIGHT) \
    /* A `goto` has taken it off its route, and whether it is on a wander's walk. */ \
    VALUE(left_route,          uint8_t,  1,            FOR_LIFE) \
    VALUE(is_wandering,        uint8_t,  1,            FOR_THE_FIGHT) \
    /* When its idle pause ends, and the player whose nearness lets it wander. */ \
    VALUE(pause_until,         tick_t,   TICK_NEVER,   FOR_THE_FIGHT) \
    VALUE(waker_id,            uint64_t, UINT64_MAX,   FOR_THE_FIGHT) \
    VALUE(route_point,         uint32_t, UINT32_MAX,   FOR_LIFE) \
    /* 1 + what its spawn gave in place of its template's. */ \
    VALUE(own_wander_radius,   uint32_t, UINT32_MAX,   FOR_LIFE) \
    VALUE(own_route,           uint32_t, UINT32_MAX,   FOR_LIFE) \
    /* The last `leg` that clients were sent, while they still think it is under way. */ \
    VALUE(leg_from_x,          int32_t,  COORDINATE,   UNSAVED) \
    VALUE(leg_from_y,          int32_t,  COORDINATE,   UNSAVED) \
    VALUE(leg_from_z,          int32_t,  COORDINATE,   UNSAVED) \
    VALUE(leg_to_x,            int32_t,  COORDINATE,   UNSAVED) \
    VALUE(leg_to_y,            int32_t,  COORDINATE,   UNSAVED) \
    VALUE(leg_to_z,            int32_t,  COORDINATE,   UNSAVED) \
    VALUE(leg_pace,            uint32_t, POSITION_MAX, UNSAVED) \
    VALUE(leg_since,           tick_t,   TICK_NEVER,   UNSAVED) \
    /* The client whose player it is: see common/shm/belonging.h. */ \
    VALUE(client,              uint64_t, INT64_MAX,    FOR_LIFE)

/* The items of those lists. ITEM_credit gives credit_t, and so on. Add only at the end of each. */
#define ITEM_credit(COLUMN) \
    COLUMN(id,     uint64_t, UINT64_MAX) \
    COLUMN(damage, int64_t,  INT64_MAX)
#define ITEM_cooldown(COLUMN) \
    COLUMN(item,   uint64_t, UINT64_MAX) \
    COLUMN(ticks,  tick_t,   TICK_NEVER) /* in combat, how many are left; out of combat, the tick when it is ready */
#define ITEM_ability_timer(COLUMN) \
    COLUMN(ability,  uint32_t, ABILITIES_MAX) \
    COLUMN(ready_at, tick_t,   TICK_NEVER)
#define ITEM_redirect(COLUMN) \
    COLUMN(to,      uint64_t, UINT64_MAX) \
    COLUMN(since,   tick_t,   TICK_NEVER) /* one with that id who was born later is a stranger */ \
    COLUMN(until,   tick_t,   TICK_NEVER) \
    COLUMN(percent, uint32_t, PERCENT_ALL)
#define ITEM_original(COLUMN) \
    COLUMN(option, uint32_t, OPTION_COUNT) \
    COLUMN(value,  int64_t,  AMOUNT_MAX) /* see zoneworker/rules/forms.c */

/* What a dump shows, in the order printed. Each name is a field of Entity in agro.proto and of agro_entity_t.
 *
 *   FIELD(name, unit, shown, from)
 *     unit:  see dump_unit_t
 *     shown: in JSON and text, ALWAYS, IF_SET (not 0), OR_NULL, WITH(another that is set) or NOT_PRINTED.
 *            NPC and NPC_IF_SET leave players out.
 *     from:  where the worker finds it under that name: ROW, RARE or TEMPLATE; or DERIVED, by zoneworker/dump.c
 *   LIST(name) is filled in and printed by hand. */
#define DUMPED_ENTITY(FIELD, LIST) \
    FIELD(id,                 ID,         ALWAYS,               ROW) \
    FIELD(template_name,      NAME,       ALWAYS,               DERIVED) \
    FIELD(state,              STATE,      ALWAYS,               DERIVED) \
    FIELD(combat,             FLAG,       ALWAYS,               DERIVED) \
    FIELD(hp,                 WHOLE,      ALWAYS,               ROW) \
    FIELD(max_hp,             WHOLE,      ALWAYS,               ROW) \
    FIELD(x,                  HUNDREDTHS, ALWAYS,               DERIVED) \
    FIELD(y,                  HUNDREDTHS, ALWAYS,               DERIVED) \
    FIELD(z,                  HUNDREDTHS, ALWAYS,               DERIVED) \
    FIELD(instance,           ID,         ALWAYS,               ROW) \
    FIELD(target,             ID,         OR_NULL,              DERIVED) \
    LIST(hates) \
    LIST(hated_by) \
    FIELD(player,             FLAG,       ALWAYS,               TEMPLATE) \
    FIELD(faction,            NAME,       ALWAYS,               DERIVED) \
    FIELD(level,              WHOLE,      ALWAYS,               ROW) \
    FIELD(threat_mult,        MULTIPLIER, ALWAYS,               DERIVED) \
    FIELD(speed,              HUNDREDTHS, NPC,                  DERIVED) \
    FIELD(home_x,             HUNDREDTHS, NPC,                  DERIVED) \
    FIELD(home_y,             HUNDREDTHS, NPC,                  DERIVED) \
    FIELD(home_z,             HUNDREDTHS, NPC,                  DERIVED) \
    FIELD(target_reason,      REASON,     NPC_IF_SET,           DERIVED) \
    FIELD(homing_reason,      REASON,     NPC_IF_SET,           ROW) \
    FIELD(homing_until,       TICK,       NPC_IF_SET,           DERIVED) \
    FIELD(respawn_at,         TICK,       NPC_IF_SET,           DERIVED) \
    FIELD(leash_grace_until,  TICK,       NPC_IF_SET,           RARE) \
    FIELD(gives_up_at,        TICK,       NPC_IF_SET,           RARE) \
    FIELD(owner,              ID,         IF_SET,               DERIVED) \
    FIELD(pack,               ID,         IF_SET,               RARE) \
    FIELD(hidden,             FLAG,       IF_SET,               DERIVED) \
    FIELD(review_at,          TICK,       IF_SET,               DERIVED) \
    FIELD(sanctuary_until,    TICK,       IF_SET,               RARE) \
    FIELD(immune_until,       TICK,       IF_SET,               RARE) \
    FIELD(stun_until,         TICK,       IF_SET,               RARE) \
    FIELD(root_until,         TICK,       IF_SET,               RARE) \
    FIELD(incapacitate_until, TICK,       IF_SET,               RARE) \
    FIELD(fade,               HUNDREDTHS, WITH(fade_until),     RARE) \
    FIELD(fade_until,         TICK,       IF_SET,               RARE) \
    FIELD(redirect_to,        ID,         IF_SET,               DERIVED) \
    FIELD(redirect_percent,   HUNDREDTHS, WITH(redirect_until), DERIVED) \
    FIELD(redirect_until,     TICK,       IF_SET,               DERIVED) \
    LIST(cooldowns) \
    FIELD(tap,                ID,         IF_SET,               ROW) \
    LIST(credit) \
    FIELD(leash_radius,       HUNDREDTHS, NOT_PRINTED,          DERIVED) \
    FIELD(leash_limit,        HUNDREDTHS, NOT_PRINTED,          DERIVED) \
    FIELD(reach,              HUNDREDTHS, NOT_PRINTED,          TEMPLATE) \
    FIELD(drop_distance,      HUNDREDTHS, NOT_PRINTED,          TEMPLATE) \
    FIELD(targets_nearest,    FLAG,       NOT_PRINTED,          DERIVED) \
    FIELD(flee_until,         TICK,       IF_SET,               RARE) \
    FIELD(wander_radius,      HUNDREDTHS, IF_SET,               DERIVED) \
    FIELD(route,              NAME,       IF_SET,               DERIVED) \
    FIELD(map,                NAME,       IF_SET,               DERIVED) \
    FIELD(leg_x,              HUNDREDTHS, WITH(leg_speed),      DERIVED) \
    FIELD(leg_y,              HUNDREDTHS, WITH(leg_speed),      DERIVED) \
    FIELD(leg_z,              HUNDREDTHS, WITH(leg_speed),      DERIVED) \
    FIELD(leg_speed,          HUNDREDTHS, IF_SET,               DERIVED) \
    FIELD(has_errand,         FLAG,       IF_SET,               DERIVED) \
    FIELD(errand_x,           HUNDREDTHS, WITH(has_errand),     DERIVED) \
    FIELD(errand_y,           HUNDREDTHS, WITH(has_errand),     DERIVED) \
    FIELD(errand_z,           HUNDREDTHS, WITH(has_errand),     DERIVED) \
    FIELD(host_health,        FLAG,       NOT_PRINTED,          DERIVED) \
    FIELD(slow_factor,        MULTIPLIER, WITH(slow_until),     RARE) \
    FIELD(slow_until,         TICK,       IF_SET,               RARE) \
    FIELD(respawn_grace_until, TICK,      IF_SET,               RARE) \
    FIELD(changed_for_fight,  FLAG,       IF_SET,               DERIVED) \
    FIELD(impatient,          FLAG,       IF_SET,               DERIVED) \
    FIELD(impatient_at,       TICK,       IF_SET,               DERIVED) \
    FIELD(kited_at,           TICK,       IF_SET,               DERIVED) \
    FIELD(casting,            NAME,       IF_SET,               DERIVED) \
    FIELD(cast_target,        ID,         IF_SET,               DERIVED) \
    FIELD(cast_until,         TICK,       IF_SET,               RARE) \
    LIST(abilities) \
    LIST(redirects) \
    FIELD(regen_percent,      HUNDREDTHS, NOT_PRINTED,          TEMPLATE) \
    FIELD(refuses_damage,     FLAG,       IF_SET,               DERIVED) \
    FIELD(swings_owed,        WHOLE,      IF_SET,               DERIVED)

/* Likewise for each entry of its threat list: Entry and agro_entry_t. */
#define DUMPED_ENTRY(FIELD) \
    FIELD(id,                 ID,         ALWAYS,               DERIVED) \
    FIELD(threat,             HUNDREDTHS, ALWAYS,               DERIVED) \
    FIELD(stored_threat,      HUNDREDTHS, ALWAYS,               DERIVED) \
    FIELD(rank,               RANK,       ALWAYS,               DERIVED) \
    FIELD(distance,           DISTANCE,   ALWAYS,               DERIVED) \
    FIELD(threat_needed,      HUNDREDTHS, IF_SET,               DERIVED) \
    FIELD(listed_at,          TICK,       ALWAYS,               DERIVED) \
    FIELD(renewed_at,         TICK,       ALWAYS,               DERIVED) \
    FIELD(forgotten_at,       TICK,       IF_SET,               DERIVED) \
    FIELD(fixate_until,       TICK,       IF_SET,               DERIVED) \
    FIELD(taunt_until,        TICK,       IF_SET,               DERIVED) \
    FIELD(detaunt_until,      TICK,       IF_SET,               DERIVED) \
    FIELD(unreachable_until,  TICK,       IF_SET,               DERIVED) \
    FIELD(out_of_sight,       FLAG,       IF_SET,               DERIVED) \
    FIELD(no_path,            FLAG,       IF_SET,               DERIVED)

/* clang-format on */

typedef enum {
    DUMP_ID, /* or any 64-bit key */
    DUMP_WHOLE,
    DUMP_HUNDREDTHS, /* positions, speeds, threat and percentages */
    DUMP_DISTANCE,   /* hundredths, and left out if it is to another instance */
    DUMP_MULTIPLIER,
    DUMP_TICK, /* shown in seconds */
    DUMP_FLAG,
    DUMP_NAME,
    DUMP_STATE,
    DUMP_RANK,
    DUMP_REASON,
} dump_unit_t;

/* What the `lasts` column can say, beside WHILE. */
enum { FOR_LIFE = 1000, FOR_THE_FIGHT, UNSAVED };
#define WHILE(timer) TIMER_##timer

/* For a kind of row that an expansion has no use for. */
#define SKIP_ROW(...)

/* TIMER_stun_until and so on. */
#define AS_TIMER_NUMBER(name, ...) TIMER_##name,
typedef enum { RARE_STATE(SKIP_ROW, AS_TIMER_NUMBER, SKIP_ROW) TIMER_COUNT } effect_t;

#endif
