#include "tools/web/census.h"

#include "common/base/geometry.h"
#include "common/base/vec.h"
#include "common/model/settings.h"

/* Whoever fights this near to one who is listed counts as part of that fight. */
enum { FIGHT_RADIUS = 30 * AGRO_UNIT };

typedef struct {
    agro_fight_t about; /* but for its template_name, which does not last */
    char template_name[NAME_BYTES];
} fight_t;

typedef VEC(fight_t) fights_t;

typedef struct {
    VEC(agro_occupancy_t) instances;
    fights_t largest, longest;
    uint64_t most_in_a_zone; /* of instances */
    bool is_partial;         /* some zone has more instances than it lists */
    uint64_t next_tick, tick_us;
} census_t;

static agro_status_t ask(void *context, agro_client_t *client)
{
    ((census_t *)context)->tick_us = agro_world(client)->tick_us;
    return agro_survey_world(client, NULL);
}

static void keep_fights(fights_t *fights, const agro_fight_t *given, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fight_t *fight = VEC_ADD(fights);
        fight->about = given[i];
        snprintf(fight->template_name, sizeof fight->template_name, "%s", given[i].template_name);
    }
}

static void take(void *context, const agro_answer_t *part)
{
    census_t *census = context;
    if (part->first) {
        census->instances.count = census->largest.count = census->longest.count = census->most_in_a_zone = 0;
        census->is_partial = false;
        census->next_tick = part->next_tick;
    }
    for (size_t zone = 0; zone < part->picture_count; zone++) {
        const agro_census_t *own = part->pictures[zone]->census;
        if (!own)
            continue;
        for (size_t i = 0; i < own->busiest_count; i++)
            *VEC_ADD(&census->instances) = own->busiest[i];
        keep_fights(&census->largest, own->largest, own->largest_count);
        keep_fights(&census->longest, own->longest, own->longest_count);
        census->most_in_a_zone = MAX(census->most_in_a_zone, own->instance_count);
        census->is_partial |= own->instance_count > own->busiest_count;
    }
}

static int by_instance(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(((const agro_occupancy_t *)first)->instance, ((const agro_occupancy_t *)second)->instance);
    return 0;
}

static int busiest_first(const void *first, const void *second)
{
    const agro_occupancy_t *a = first;
    const agro_occupancy_t *b = second;
    RETURN_IF_DIFFERENT(b->in_combat, a->in_combat);
    RETURN_IF_DIFFERENT(b->players, a->players);
    RETURN_IF_DIFFERENT(b->entities, a->entities);
    return by_instance(a, b);
}

/* An instance may lie in several zones. */
static void join_instances(census_t *census)
{
    agro_occupancy_t *all = census->instances.at;
    if (!census->instances.count)
        return;
    qsort(all, census->instances.count, sizeof *all, by_instance);
    size_t last = 0;
    for (size_t i = 1; i < census->instances.count; i++) {
        if (all[i].instance != all[last].instance) {
            all[++last] = all[i];
            continue;
        }
        all[last].entities += all[i].entities;
        all[last].players += all[i].players;
        all[last].in_combat += all[i].in_combat;
    }
    census->instances.count = last + 1;
    qsort(all, census->instances.count, sizeof *all, busiest_first);
}

static json_t *instances_json(const census_t *census)
{
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(census->instances.count, CENSUS_INSTANCES_MAX); i++) {
        const agro_occupancy_t *each = &census->instances.at[i];
        json_array_append_new(list, json_pack("{sosIsIsI}", "instance", id_json(each->instance), "entities",
                                              (json_int_t)each->entities, "players", (json_int_t)each->players,
                                              "in_combat", (json_int_t)each->in_combat));
    }
    return list;
}

static int largest_first(const void *first, const void *second)
{
    const agro_fight_t *a = &((const fight_t *)first)->about;
    const agro_fight_t *b = &((const fight_t *)second)->about;
    RETURN_IF_DIFFERENT(b->enemies, a->enemies);
    RETURN_IF_DIFFERENT(a->player, b->player);
    RETURN_IF_DIFFERENT(a->id, b->id);
    return 0;
}

static int longest_first(const void *first, const void *second)
{
    RETURN_IF_DIFFERENT(((const fight_t *)first)->about.since, ((const fight_t *)second)->about.since);
    return largest_first(first, second);
}

static bool is_part_of_any(const agro_fight_t *fight, const agro_fight_t *const *listed, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (listed[i]->instance == fight->instance &&
            within((point_t){listed[i]->x, listed[i]->y, 0}, (point_t){fight->x, fight->y, 0}, FIGHT_RADIUS))
            return true;
    }
    return false;
}

static json_t *fights_json(const census_t *census, fights_t *fights, int (*order)(const void *, const void *))
{
    const agro_fight_t *listed[CENSUS_FIGHTS_MAX];
    size_t count = 0;
    json_t *list = json_array();
    if (fights->count)
        qsort(fights->at, fights->count, sizeof *fights->at, order);
    for (size_t i = 0; i < fights->count && count < CENSUS_FIGHTS_MAX; i++) {
        const agro_fight_t *fight = &fights->at[i].about;
        if (is_part_of_any(fight, listed, count))
            continue;
        listed[count++] = fight;
        json_t *row = json_pack("{sosssosI}", "id", id_json(fight->id), "template", fights->at[i].template_name,
                                "instance", id_json(fight->instance), "enemies", (json_int_t)fight->enemies);
        uint64_t ticks = census->next_tick - MIN(fight->since + 1, census->next_tick);
        if (order == longest_first)
            json_object_set_new(row, "seconds", json_real((double)(ticks * census->tick_us) / (double)SECOND_US));
        json_array_append_new(list, row);
    }
    return list;
}

static json_t *describe(census_t *census, int64_t refresh_ms)
{
    join_instances(census);
    return json_pack("{sosIsbsososI}", "instances", instances_json(census), "instance_count",
                     (json_int_t)MAX(census->instances.count, census->most_in_a_zone), "partial", census->is_partial,
                     "largest", fights_json(census, &census->largest, largest_first), "longest",
                     fights_json(census, &census->longest, longest_first), "refresh_ms", (json_int_t)refresh_ms);
}

reply_t census_take(shared_client_t *shared, int64_t refresh_ms)
{
    census_t census = {0};
    agro_error_t error;
    bool answered = shared_client_ask(shared, &(shared_client_question_t){ask, take, &census, 0}, &error);
    reply_t reply = answered ? reply_json(describe(&census, refresh_ms)) : reply_text(HTTP_UNAVAILABLE, error.message);
    VEC_FREE(&census.instances);
    VEC_FREE(&census.largest);
    VEC_FREE(&census.longest);
    return reply;
}
