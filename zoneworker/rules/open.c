/* The NPCs of an instance that is opened. The coordinator has given the instance its map. */
#include "zoneworker/rules/rules.h"

/* Called for each of them, with its row of the map's table as the amount. */
reason_t command_open(zone_t *zone, const entity_t *entity, const command_t *command)
{
    const map_t *map = &settings_maps(zone->settings)[command_option(command, OPTION_MAP, 0)];
    const spawn_t *row = &settings_map_spawns(zone->settings)[map->first_spawn + command->amount];
    input_option_t options[] = {
        {0, OPTION_INSTANCE, command_option(command, OPTION_INSTANCE, 0)},
        {0, OPTION_TEMPLATE, row->template},
        {0, OPTION_Z, row->position.z},
        {0, OPTION_PACK, (int64_t)row->pack},
        {0, OPTION_WANDER_RADIUS, row->wander_radius},
        {0, OPTION_ROUTE, row->route},
        {0, row->max_hp ? OPTION_MAX_HP : OPTION_NONE, row->max_hp},
        {0, row->level >= 0 ? OPTION_LEVEL : OPTION_NONE, row->level},
    };
    command_t spawn = {.client = command->client,
                       .x = row->position.x,
                       .y = row->position.y,
                       .options = options,
                       .option_count = COUNT_OF(options)};
    return command_spawn(zone, entity, &spawn);
}
