/* A command as its rule gets it. Its arguments are already known to be in range, and its ids to exist. */
#ifndef ZONEWORKER_RULES_COMMAND_H
#define ZONEWORKER_RULES_COMMAND_H

#include "common/shm/arguments.h"
#include "zoneworker/rules/zone.h"

typedef struct {
    slot_t other;      /* an act's source, a recipient or an owner; 0 for none */
    uint64_t other_id; /* only in Arrive, where one who has just spawned has no view yet */
    uint64_t client;   /* of a spawn: the key of its sender, if that has a lease */
    union {
        int64_t amount;
        struct {
            int32_t x, y;
        };
    };
    const input_option_t *options;
    unsigned option_count;
} command_t;

static inline const input_option_t *command_find_option(const command_t *command, option_t key)
{
    for (unsigned i = 0; i < command->option_count; i++) {
        if (command->options[i].key == key)
            return &command->options[i];
    }
    return NULL;
}

static inline bool command_has(const command_t *command, option_t key)
{
    return command_find_option(command, key) != NULL;
}

static inline int64_t command_option(const command_t *command, option_t key, int64_t otherwise)
{
    const input_option_t *option = command_find_option(command, key);
    return option ? option->value : otherwise;
}

/* The tick at whose start its duration is over, or 0 if it has none. */
static inline tick_t command_until(const zone_t *zone, const command_t *command)
{
    tick_t ticks = ticks_of(command_option(command, OPTION_DURATION, 0), zone->settings->tick_us);
    return ticks ? tick_after(zone->now, ticks) : 0;
}

#endif
