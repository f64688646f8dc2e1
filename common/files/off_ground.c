#include "common/files/off_ground.h"

#include "common/files/place.h"
#include "common/model/geography.h"

struct route_use {
    bool has_spawn;
    uint64_t walked_on[MAPS_MAX / 64]; /* a bit per map */
};

off_ground_t off_ground_begin(const draft_t *draft, const worldfile_t *world)
{
    return (off_ground_t){draft, world, must_calloc(world->settings->route_count + 1, sizeof(struct route_use))};
}

static void warn(const off_ground_t *check, file_line_t where, const char *what, const char *name, point_t at,
                 uint32_t map)
{
    const ground_t *ground = check->world->map_sources[map].ground;
    diagnostics_t *diagnostics = check->draft->diagnostics;
    char place[PLACE_BYTES];
    char hint[PLACE_HINT_BYTES];
    bool is_shown = diagnostics->warnings < DIAGNOSTICS_WARNINGS_SHOWN;
    diagnostics_warning(diagnostics, where, "%s '%s' at %s is off the ground of map '%s'%s", what, name,
                        place_print(place, at, !ground->is_flat), settings_maps(check->world->settings)[map].name,
                        is_shown ? place_hint_at_floor(hint, ground, at) : "");
}

void off_ground_check_spawn(off_ground_t *check, const spawn_t *spawn, file_line_t where, int map)
{
    const template_t *template = &check->world->settings->templates[spawn->template];
    struct route_use *use = &check->uses[spawn->route < 0 ? template->route : (uint32_t)spawn->route];
    use->has_spawn = true;
    if (map == NAME_UNKNOWN || template->flies)
        return;
    use->walked_on[map / 64] |= UINT64_C(1) << (map % 64);
    const ground_t *ground = check->world->map_sources[map].ground;
    if (footing_island(ground, footing_under(ground, spawn->position)) == GROUND_NONE)
        warn(check, where, "the spawn of", template->name, spawn->position, (uint32_t)map);
}

static bool can_walk_to(const ground_t *ground, point_t at)
{
    return place_footing(ground, at).polygon != GROUND_NONE;
}

static void check_route(const off_ground_t *check, uint32_t number, uint32_t map)
{
    const given_points_t *points = &check->draft->routes.sections.at[number].points;
    for (const given_point_t *point = points->at; point < points->at + points->count; point++)
        if (!can_walk_to(check->world->map_sources[map].ground, point->at))
            warn(check, point->where, "the point of route", check->draft->routes.names.names.at[number].text, point->at,
                 map);
}

static bool fits_some_map(const off_ground_t *check, uint32_t number)
{
    const given_points_t *points = &check->draft->routes.sections.at[number].points;
    for (uint32_t map = 0; map < check->world->settings->map_count; map++) {
        size_t fitting = 0;
        while (fitting < points->count && can_walk_to(check->world->map_sources[map].ground, points->at[fitting].at))
            fitting++;
        if (fitting == points->count)
            return true;
    }
    return false;
}

/* Where a route is walked that no table uses is up to the game, so it is enough that it fits any map. */
void off_ground_end(off_ground_t *check)
{
    const settings_t *settings = check->world->settings;
    int main_map = maps_find_instance(settings_maps(settings), settings->map_count, 0);
    for (uint32_t number = 0; number < settings->route_count; number++) {
        const struct route_use *use = &check->uses[number + 1];
        for (uint32_t map = 0; map < settings->map_count; map++)
            if (use->walked_on[map / 64] >> (map % 64) & 1)
                check_route(check, number, map);
        if (main_map != NAME_UNKNOWN && !use->has_spawn && !fits_some_map(check, number))
            check_route(check, number, (uint32_t)main_map);
    }
    free(check->uses);
}
