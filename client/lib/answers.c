#include "client/lib/answers.h"

#include "common/model/entity_fields.h"
#include "proto/agro.pb-c.h"

#include <string.h>

/* The array, or a larger copy, with room for `more`; NULL if memory ran out. */
static void *with_room(lib_scratch_t *scratch, void *pointers, size_t count, size_t *room, size_t more)
{
    if (pointers && count + more <= *room)
        return pointers;
    *room = (count + more) * 2;
    void *larger = lib_scratch_take(scratch, *room * sizeof(void *));
    return larger && pointers ? memcpy(larger, pointers, count * sizeof(void *)) : larger;
}

#define COPY_FIELD(name, ...) .name = (__typeof__(to.name))from->name,

static agro_entry_t entry_of(const Agro__Entry *from)
{
    agro_entry_t to = {DUMPED_ENTRY(COPY_FIELD)};
    return to;
}

static agro_entity_t entity_of(const Agro__Entity *from)
{
    agro_entity_t to = {DUMPED_ENTITY(COPY_FIELD, SKIP_ROW)};
    to.hates_count = from->n_hates;
    to.hated_by = from->hated_by;
    to.hated_by_count = from->n_hated_by;
    to.cooldown_count = from->n_cooldowns;
    to.credit_count = from->n_credit;
    return to;
}

static bool convert_abilities(lib_scratch_t *scratch, const Agro__Entity *from, agro_entity_t *to)
{
    agro_ability_timer_t *timers = lib_scratch_take(scratch, from->n_abilities * sizeof *timers);
    const agro_ability_timer_t **pointers = lib_scratch_take(scratch, from->n_abilities * sizeof *pointers);
    for (size_t i = 0; timers && pointers && i < from->n_abilities; i++) {
        timers[i] =
            (agro_ability_timer_t){from->abilities[i]->name, from->abilities[i]->ready_at, from->abilities[i]->spent};
        pointers[i] = &timers[i];
    }
    to->abilities = pointers;
    to->ability_count = from->n_abilities;
    return timers && pointers;
}

static bool convert_redirects(lib_scratch_t *scratch, const Agro__Entity *from, agro_entity_t *to)
{
    agro_redirect_t *redirects = lib_scratch_take(scratch, from->n_redirects * sizeof *redirects);
    const agro_redirect_t **pointers = lib_scratch_take(scratch, from->n_redirects * sizeof *pointers);
    for (size_t i = 0; redirects && pointers && i < from->n_redirects; i++) {
        redirects[i] =
            (agro_redirect_t){from->redirects[i]->to, from->redirects[i]->until, from->redirects[i]->percent};
        pointers[i] = &redirects[i];
    }
    to->redirects = pointers;
    to->redirect_count = from->n_redirects;
    return redirects && pointers;
}

static const agro_entity_t *convert_entity(lib_scratch_t *scratch, const Agro__Entity *from)
{
    agro_entity_t *entity = lib_scratch_take(scratch, sizeof *entity);
    agro_entry_t *entries = lib_scratch_take(scratch, from->n_hates * sizeof *entries);
    const agro_entry_t **hates = lib_scratch_take(scratch, from->n_hates * sizeof *hates);
    agro_cooldown_t *cooldowns = lib_scratch_take(scratch, from->n_cooldowns * sizeof *cooldowns);
    agro_credit_t *credit = lib_scratch_take(scratch, from->n_credit * sizeof *credit);
    if (!entity || !entries || !hates || !cooldowns || !credit)
        return NULL;
    for (size_t i = 0; i < from->n_hates; i++) {
        entries[i] = entry_of(from->hates[i]);
        hates[i] = &entries[i];
    }
    for (size_t i = 0; i < from->n_cooldowns; i++)
        cooldowns[i] = (agro_cooldown_t){from->cooldowns[i]->item, from->cooldowns[i]->ticks_left};
    for (size_t i = 0; i < from->n_credit; i++)
        credit[i] = (agro_credit_t){from->credit[i]->id, from->credit[i]->damage};
    *entity = entity_of(from);
    entity->hates = hates;
    entity->cooldowns = cooldowns;
    entity->credit = credit;
    return convert_abilities(scratch, from, entity) && convert_redirects(scratch, from, entity) ? entity : NULL;
}

bool lib_contents_add_entities(lib_contents_t *contents, lib_scratch_t *scratch, const void *frame, size_t bytes)
{
    const Agro__Entities *from = lib_scratch_unpack(scratch, &agro__entities__descriptor, frame, bytes);
    if (!from)
        return false;
    contents->entities =
        with_room(scratch, contents->entities, contents->entity_count, &contents->entity_room, from->n_entities);
    if (!contents->entities)
        return false;
    for (size_t i = 0; i < from->n_entities; i++) {
        const agro_entity_t *entity = convert_entity(scratch, from->entities[i]);
        if (!entity)
            return false;
        contents->entities[contents->entity_count++] = entity;
    }
    return true;
}

static bool has_even_columns(const Agro__Picture *picture)
{
    size_t rows = picture->n_id;
    return picture->n_x == rows && picture->n_y == rows && picture->n_state == rows && picture->n_target_x == rows &&
           picture->n_target_y == rows && picture->n_density == picture->n_combat_density &&
           (!picture->n_z || picture->n_z == rows);
}

static const agro_ground_t *convert_ground(lib_scratch_t *scratch, const Agro__Ground *from)
{
    uint64_t corners = 0;
    for (size_t i = 0; i < from->n_corner_count; i++)
        corners += from->corner_count[i];
    agro_ground_t *to = lib_scratch_take(scratch, sizeof *to);
    if (!to || from->n_island != from->n_corner_count || from->walls.len != corners || from->n_corners != 3 * corners)
        return NULL;
    *to = (agro_ground_t){.map = from->map,
                          .flat = from->flat,
                          .too_many = from->too_many,
                          .min_x = from->min_x,
                          .min_y = from->min_y,
                          .max_x = from->max_x,
                          .max_y = from->max_y,
                          .polygon_count = from->n_island,
                          .corner_counts = from->corner_count,
                          .islands = from->island,
                          .corner_count = from->walls.len,
                          .corners = from->corners,
                          .walls = from->walls.data};
    return to;
}

static const agro_fight_t *convert_fights(lib_scratch_t *scratch, Agro__Fight *const *from, size_t count)
{
    agro_fight_t *to = lib_scratch_take(scratch, count * sizeof *to);
    for (size_t i = 0; to && i < count; i++)
        to[i] = (agro_fight_t){from[i]->id, from[i]->instance, from[i]->since,   from[i]->template_name,
                               from[i]->x,  from[i]->y,        from[i]->enemies, from[i]->player};
    return to;
}

static const agro_census_t *convert_census(lib_scratch_t *scratch, const Agro__Census *from)
{
    agro_census_t *to = lib_scratch_take(scratch, sizeof *to);
    agro_occupancy_t *busiest = lib_scratch_take(scratch, from->n_instances * sizeof *busiest);
    if (!to || !busiest)
        return NULL;
    for (size_t i = 0; i < from->n_instances; i++) {
        const Agro__Occupancy *row = from->instances[i];
        busiest[i] = (agro_occupancy_t){row->instance, row->entities, row->players, row->in_combat};
    }
    *to = (agro_census_t){.instance_count = from->instance_count,
                          .busiest = busiest,
                          .largest = convert_fights(scratch, from->largest, from->n_largest),
                          .longest = convert_fights(scratch, from->longest, from->n_longest),
                          .busiest_count = from->n_instances,
                          .largest_count = from->n_largest,
                          .longest_count = from->n_longest};
    return to->largest && to->longest ? to : NULL;
}

static const agro_plan_t *convert_plan(lib_scratch_t *scratch, const Agro__Plan *from)
{
    agro_plan_t *to = lib_scratch_take(scratch, sizeof *to);
    if (to)
        *to = (agro_plan_t){from->aggro_radius, from->no_path,    from->path,
                            from->route,        from->n_path / 3, from->n_route / 3};
    return to;
}

bool lib_contents_add_picture(lib_contents_t *contents, lib_scratch_t *scratch, const void *frame, size_t bytes)
{
    const Agro__Picture *from = lib_scratch_unpack(scratch, &agro__picture__descriptor, frame, bytes);
    agro_picture_t *picture = lib_scratch_take(scratch, sizeof *picture);
    contents->pictures = with_room(scratch, contents->pictures, contents->picture_count, &contents->picture_room, 1);
    if (!from || !picture || !contents->pictures || !has_even_columns(from))
        return false;
    *picture = (agro_picture_t){
        .count = from->count,
        .row_count = from->n_id,
        .id = from->id,
        .x = from->x,
        .y = from->y,
        .target_x = from->target_x,
        .target_y = from->target_y,
        .state = from->state,
        .cell_count = from->n_density,
        .density = from->density,
        .combat_density = from->combat_density,
        .z = from->n_z ? from->z : NULL,
        .map_checksum = from->map_checksum,
        .ground = from->ground ? convert_ground(scratch, from->ground) : NULL,
        .census = from->census ? convert_census(scratch, from->census) : NULL,
        .plan = from->plan ? convert_plan(scratch, from->plan) : NULL,
    };
    contents->pictures[contents->picture_count++] = picture;
    return !from->ground == !picture->ground && !from->census == !picture->census && !from->plan == !picture->plan;
}
