#include "client/lib/answers.h"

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

static agro_entry_t entry_of(const Agro__Entry *from)
{
    return (agro_entry_t){
        .id = from->id,
        .threat = from->threat,
        .stored_threat = from->stored_threat,
        .distance = from->distance,
        .listed_at = from->listed_at,
        .renewed_at = from->renewed_at,
        .forgotten_at = from->forgotten_at,
        .threat_needed = from->threat_needed,
        .fixate_until = from->fixate_until,
        .taunt_until = from->taunt_until,
        .detaunt_until = from->detaunt_until,
        .unreachable_until = from->unreachable_until,
        .rank = (agro_rank_t)from->rank,
    };
}

static agro_entity_t entity_of(const Agro__Entity *from)
{
    return (agro_entity_t){
        .id = from->id,
        .template_name = from->template_name,
        .faction = from->faction,
        .state = (agro_state_t)from->state,
        .player = from->player,
        .combat = from->combat,
        .hidden = from->hidden,
        .targets_nearest = from->targets_nearest,
        .hp = from->hp,
        .max_hp = from->max_hp,
        .level = from->level,
        .threat_mult = from->threat_mult,
        .speed = from->speed,
        .x = from->x,
        .y = from->y,
        .z = from->z,
        .home_x = from->home_x,
        .home_y = from->home_y,
        .home_z = from->home_z,
        .instance = from->instance,
        .target = from->target,
        .owner = from->owner,
        .pack = from->pack,
        .target_reason = (agro_reason_t)from->target_reason,
        .homing_reason = (agro_reason_t)from->homing_reason,
        .hates_count = from->n_hates,
        .hated_by = from->hated_by,
        .hated_by_count = from->n_hated_by,
        .cooldown_count = from->n_cooldowns,
        .credit_count = from->n_credit,
        .tap = from->tap,
        .review_at = from->review_at,
        .homing_until = from->homing_until,
        .respawn_at = from->respawn_at,
        .sanctuary_until = from->sanctuary_until,
        .immune_until = from->immune_until,
        .stun_until = from->stun_until,
        .root_until = from->root_until,
        .incapacitate_until = from->incapacitate_until,
        .fade = from->fade,
        .fade_until = from->fade_until,
        .redirect_to = from->redirect_to,
        .redirect_until = from->redirect_until,
        .redirect_percent = from->redirect_percent,
        .leash_grace_until = from->leash_grace_until,
        .gives_up_at = from->gives_up_at,
        .leash_radius = from->leash_radius,
        .leash_limit = from->leash_limit,
        .reach = from->reach,
        .drop_distance = from->drop_distance,
    };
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
    return entity;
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
           picture->n_target_y == rows && picture->n_density == picture->n_combat_density;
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
    };
    contents->pictures[contents->picture_count++] = picture;
    return true;
}
