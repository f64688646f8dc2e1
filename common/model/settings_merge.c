/* Lays a world file's settings over those of a world that has run. */
#include "common/model/geography.h"
#include "common/model/setting_keys.h"
#include "common/model/settings.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const settings_t *current, *wanted;
    settings_t *merged; /* it gets its abilities, maps and routes last */
    geography_t geography;
    /* By the number in `wanted`: the one in `merged`. Routes are numbered as in a template. */
    uint8_t factions[FACTIONS_MAX];
    uint32_t *templates, *abilities, *routes;
    name_index_t ability_names; /* in the order of `merged` */
    char *why;
    size_t why_bytes;
} merge_t;

static bool no_room(const merge_t *merge, const char *what, const char *name, int most)
{
    snprintf(merge->why, merge->why_bytes, "no room for %s '%s': a world has at most %d, counting those it once had",
             what, name, most);
    return false;
}

static bool merge_factions(merge_t *merge)
{
    for (uint32_t i = 0; i < merge->wanted->faction_count; i++) {
        int number = settings_add_faction(merge->merged, merge->wanted->factions[i]);
        if (number == NAME_UNKNOWN)
            return no_room(merge, "faction", merge->wanted->factions[i], FACTIONS_MAX);
        merge->factions[i] = (uint8_t)number;
    }
    return true;
}

static bool add_route(merge_t *merge, const settings_t *from, uint32_t number)
{
    const patrol_route_t *route = &settings_routes(from)[number];
    if (merge->geography.routes.count == ROUTES_MAX)
        return no_room(merge, "route", route->name, ROUTES_MAX);
    if (merge->geography.route_points.count + route->point_count > ROUTE_POINTS_MAX)
        return no_room(merge, "the points of route", route->name, ROUTE_POINTS_MAX);
    memcpy(geography_add_route(&merge->geography, route->name, route->point_count),
           settings_route_points(from) + route->first_point, route->point_count * sizeof(route_point_t));
    return true;
}

static bool merge_routes(merge_t *merge)
{
    name_index_t wanted = settings_index_routes(merge->wanted);
    bool fits = true;
    for (uint32_t i = 0; fits && i < merge->current->route_count; i++) {
        int same = name_index_find(&wanted, settings_routes(merge->current)[i].name);
        if (same != NAME_UNKNOWN)
            merge->routes[same] = i + 1;
        fits = same == NAME_UNKNOWN ? add_route(merge, merge->current, i)
                                    : add_route(merge, merge->wanted, (uint32_t)same - 1);
    }
    for (uint32_t i = 0; fits && i < merge->wanted->route_count; i++) {
        if (merge->routes[i + 1] == 0) {
            fits = add_route(merge, merge->wanted, i);
            merge->routes[i + 1] = (uint32_t)merge->geography.routes.count;
        }
    }
    name_index_free(&wanted);
    return fits;
}

/* Templates and abilities name each other, so the abilities get their numbers first and their contents last. */
static bool number_abilities(merge_t *merge)
{
    for (uint32_t i = 0; i < merge->current->ability_count; i++)
        name_index_add(&merge->ability_names, settings_abilities(merge->current)[i].name);
    for (uint32_t i = 0; i < merge->wanted->ability_count; i++) {
        const char *name = settings_abilities(merge->wanted)[i].name;
        merge->abilities[i] = (uint32_t)name_index_add(&merge->ability_names, name);
        if (merge->abilities[i] >= ABILITIES_MAX)
            return no_room(merge, "ability", name, ABILITIES_MAX);
    }
    return true;
}

static void put_abilities(merge_t *merge)
{
    ability_t *abilities = (ability_t *)settings_abilities(merge->merged);
    merge->merged->ability_count = (uint32_t)merge->ability_names.names.count;
    memcpy(abilities, settings_abilities(merge->current), merge->current->ability_count * sizeof *abilities);
    for (uint32_t i = 0; i < merge->wanted->ability_count; i++) {
        ability_t *to = memcpy(&abilities[merge->abilities[i]], &settings_abilities(merge->wanted)[i], sizeof *to);
        to->become = to->become ? merge->templates[to->become - 1] + 1 : 0;
    }
}

static bool merge_template(merge_t *merge, const template_t *from, uint32_t number)
{
    if (number >= TEMPLATES_MAX)
        return no_room(merge, "template", from->name, TEMPLATES_MAX);
    template_t *to = &merge->merged->templates[number];
    if (number < merge->merged->template_count && to->player != from->player) {
        snprintf(merge->why, merge->why_bytes,
                 "template '%s' is %s in this world and must stay one; give the new one another name", from->name,
                 from->player ? "an NPC" : "a player");
        return false;
    }
    memcpy(to, from, sizeof *to);
    to->faction = merge->factions[from->faction];
    to->route = merge->routes[from->route];
    for (unsigned i = 0; i < from->ability_count; i++)
        to->abilities[i] = (uint16_t)merge->abilities[from->abilities[i]];
    memset(to->hostile_to, 0, sizeof to->hostile_to);
    for (unsigned faction = 0; faction < FACTIONS_MAX; faction++)
        if (template_is_hostile(from, faction))
            template_make_hostile(to, merge->factions[faction]);
    merge->merged->template_count = MAX(merge->merged->template_count, number + 1);
    return true;
}

static bool merge_templates(merge_t *merge)
{
    name_index_t names = {0};
    for (uint32_t i = 0; i < merge->current->template_count; i++)
        name_index_add(&names, merge->current->templates[i].name);
    bool fits = true;
    for (uint32_t i = 0; fits && i < merge->wanted->template_count; i++) {
        merge->templates[i] = (uint32_t)name_index_add(&names, merge->wanted->templates[i].name);
        fits = merge_template(merge, &merge->wanted->templates[i], merge->templates[i]);
    }
    name_index_free(&names);
    return fits;
}

static bool add_map(merge_t *merge, const settings_t *from, uint32_t number)
{
    const settings_t *wanted = merge->wanted;
    map_t map = settings_maps(from)[number];
    if (merge->geography.maps.count == MAPS_MAX)
        return no_room(merge, "map", map.name, MAPS_MAX);
    if (merge->geography.map_spawns.count + map.spawn_count > MAP_SPAWNS_MAX)
        return no_room(merge, "the spawns of map", map.name, MAP_SPAWNS_MAX);
    if (from != wanted && maps_find_instance(settings_maps(wanted), wanted->map_count, map.instance) != NAME_UNKNOWN)
        map.instance = map.has_instance = 0;
    spawn_t *spawns = geography_add_map(&merge->geography, &map);
    memcpy(spawns, settings_map_spawns(from) + map.first_spawn, map.spawn_count * sizeof *spawns);
    for (uint32_t i = 0; from == wanted && i < map.spawn_count; i++) {
        spawns[i].template = merge->templates[spawns[i].template];
        if (spawns[i].route > 0)
            spawns[i].route = (int32_t)merge->routes[spawns[i].route];
    }
    return true;
}

static bool merge_maps(merge_t *merge)
{
    bool fits = true;
    for (uint32_t i = 0; fits && i < merge->current->map_count; i++) {
        int same = settings_find_map(merge->wanted, settings_maps(merge->current)[i].name);
        fits = same == NAME_UNKNOWN ? add_map(merge, merge->current, i) : add_map(merge, merge->wanted, (uint32_t)same);
    }
    for (uint32_t i = 0; fits && i < merge->wanted->map_count; i++)
        if (settings_find_map(merge->current, settings_maps(merge->wanted)[i].name) == NAME_UNKNOWN)
            fits = add_map(merge, merge->wanted, i);
    return fits;
}

settings_t *settings_merge(const settings_t *current, const settings_t *wanted, char *why, size_t why_bytes)
{
    if (current->tick_us != wanted->tick_us) {
        char now[NUMBER_TEXT_BYTES];
        char asked[NUMBER_TEXT_BYTES];
        snprintf(why, why_bytes, "tick is %s in this world and cannot change to %s; restore it, or start a new world",
                 number_print(now, current->tick_us, 6), number_print(asked, wanted->tick_us, 6));
        return NULL;
    }
    size_t kept_bytes = sizeof *current + current->template_count * sizeof(template_t);
    settings_t *merged = must_calloc(1, kept_bytes + wanted->template_count * sizeof(template_t) +
                                            (current->ability_count + wanted->ability_count) * sizeof(ability_t));
    memcpy(merged, current, kept_bytes);
    merged->accepted = commands_accepted_today();
    merged->corrected = corrections_all(wanted->corrections);
    for (const setting_key_t *key = world_keys.at; key < world_keys.at + world_keys.count; key++)
        if (key->bytes != 0)
            setting_put(key, merged, setting_get(key, wanted));

    merge_t merge = {.current = current,
                     .wanted = wanted,
                     .merged = merged,
                     .templates = must_calloc(wanted->template_count, sizeof(uint32_t)),
                     .abilities = must_calloc(wanted->ability_count + 1, sizeof(uint32_t)),
                     .routes = must_calloc(wanted->route_count + 1, sizeof(uint32_t)),
                     .why = why,
                     .why_bytes = why_bytes};
    if (merge_factions(&merge) && merge_routes(&merge) && number_abilities(&merge) && merge_templates(&merge) &&
        merge_maps(&merge)) {
        put_abilities(&merge);
        merged = geography_put(&merge.geography, merged);
    } else {
        free(merged);
        merged = NULL;
    }
    geography_free(&merge.geography);
    free(merge.templates);
    free(merge.abilities);
    name_index_free(&merge.ability_names);
    free(merge.routes);
    return merged;
}
