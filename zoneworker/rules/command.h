/* Reading a command's arguments. They are already known to be in range. */
#ifndef ZONEWORKER_RULES_COMMAND_H
#define ZONEWORKER_RULES_COMMAND_H

#include "zoneworker/tables/world.h"

/* The rule for one command about an entity that exists. Returns why it is refused, having changed nothing. */
typedef reason_t command_rule_t(world_t *world, const entity_t *entity, const command_t *command);

static inline bool command_has(const world_t *world, const command_t *command, option_t key)
{
    return command_find_option(world->input, command, key) != NULL;
}

static inline int64_t command_option(const world_t *world, const command_t *command, option_t key, int64_t otherwise)
{
    const input_option_t *option = command_find_option(world->input, command, key);
    return option ? option->value : otherwise;
}

/* The tick at whose start its duration is over, or 0 if it has none. */
static inline tick_t command_until(const world_t *world, const command_t *command)
{
    tick_t ticks = ticks_of(command_option(world, command, OPTION_DURATION, 0), world->settings->tick_us);
    return ticks ? tick_after(world->now, ticks) : 0;
}

static inline uint64_t command_id(const world_t *world, const command_t *command)
{
    const input_batch_t *batch = input_batch_of(world->input, command->cause);
    return (uint64_t)input_cell64(world->input, batch->id, command->cause - batch->first_cause);
}

static inline uint64_t command_other_id(const world_t *world, const command_t *command)
{
    const input_batch_t *batch = input_batch_of(world->input, command->cause);
    return (uint64_t)input_cell64(world->input, batch->other, command->cause - batch->first_cause);
}

#endif
