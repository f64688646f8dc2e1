/* Wrong results of earlier releases that are now put right. A journal must replay as it was written, so a world's
 * settings store which corrections are in force: all in a new world, and in a stored one from its first live tick on.
 * A world file can only turn them all off, with `corrections = false`. */
#ifndef COMMON_MODEL_CORRECTIONS_H
#define COMMON_MODEL_CORRECTIONS_H

#include <stdbool.h>

/* clang-format off */

/* X(its stored name, which says what holds with it), and what held without it. */
#define CORRECTIONS(X) \
    X(only_accepted_commands_add_factions) /* any that named one did, and a full table gave bad_value */ \
    X(every_attacker_has_credit)           /* only the first 65,536 to reach the ledger had */ \
    X(pets_come_before_owners)             /* among those listed in one tick, the lower id came first */ \
    X(home_is_within_arrive_radius)        /* with movement=host, it was within reach */ \
    X(attacks_restart_the_wait)            /* for unreachable_after, which ran on */

/* clang-format on */

#define AS_CORRECTION_MEMBER(name) bool name;
typedef struct {
    CORRECTIONS(AS_CORRECTION_MEMBER)
} corrections_t;

static inline corrections_t corrections_all(bool in_force)
{
#define AS_IN_FORCE(name) .name = in_force,
    return (corrections_t){CORRECTIONS(AS_IN_FORCE)};
}

#endif
