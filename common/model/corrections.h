/* Wrong results of earlier releases that are now put right. A journal must replay as it was written, so a world's
 * settings store which corrections are in force: all in a new world, and in a stored one from its first live tick on.
 * World files cannot name them. */
#ifndef COMMON_MODEL_CORRECTIONS_H
#define COMMON_MODEL_CORRECTIONS_H

#include <stdbool.h>

/* clang-format off */

/* X(its stored name, which says what holds with it), and what held without it. */
#define CORRECTIONS(X) \
    X(only_accepted_commands_add_factions) /* any that named one did, and a full table gave bad_value */ \
    X(every_attacker_has_credit)           /* only the first 65,536 to reach the ledger had */

/* clang-format on */

#define AS_CORRECTION_MEMBER(name) bool name;
typedef struct {
    CORRECTIONS(AS_CORRECTION_MEMBER)
} corrections_t;

static inline corrections_t corrections_all(void)
{
#define AS_IN_FORCE(name) .name = true,
    return (corrections_t){CORRECTIONS(AS_IN_FORCE)};
}

#endif
