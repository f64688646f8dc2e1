/* Changing an entity, with the bookkeeping that must follow. Declared in world.h. */
#include "zoneworker/tables/geometry.h"
#include "zoneworker/tables/world.h"

#include <string.h>

static void note_change(world_t *world, const entity_t *entity)
{
    row_t row = entity_row(world, entity);
    rowset_add(&world->unpublished, row);
    if (!(entity->flags & IS_PLAYER) && (world->near.hunting || world->near.helping))
        rowset_add(&world->near.stale_idle, row);
}

entity_t *entity_edit(world_t *world, const entity_t *entity)
{
    row_t row = entity_row(world, entity);
    note_change(world, entity);
    rowset_add(&world->touched, row);
    rowset_add(&world->awake, row);
    return entity_edit_quietly(world, entity);
}

entity_t *entity_edit_position(world_t *world, const entity_t *entity)
{
    note_change(world, entity);
    if (!(entity->flags & IS_PLAYER))
        rowset_add(&world->awake, entity_row(world, entity));
    return entity_edit_first_line(world, entity);
}

void entity_set_state(world_t *world, const entity_t *entity, state_t state)
{
    world->fighting_count -= entity->state == STATE_COMBAT;
    world->fighting_count += state == STATE_COMBAT;
    entity_edit(world, entity)->state = (uint8_t)state;
}

void entity_set_flags(world_t *world, const entity_t *entity, unsigned flags, bool on)
{
    uint16_t wanted = (uint16_t)(on ? entity->flags | flags : entity->flags & ~flags);
    if (wanted == entity->flags)
        return;
    world->in_combat_count -= (entity->flags & IS_IN_COMBAT) != 0;
    world->in_combat_count += (wanted & IS_IN_COMBAT) != 0;
    entity_edit(world, entity)->flags = wanted;
}

rare_t *entity_edit_rare(world_t *world, const entity_t *entity)
{
    entity_t *edited = entity_edit(world, entity);
    if (entity->rare)
        return pool_write(&world->arena, entity->rare, 0, sizeof(rare_t));
    edited->rare = pool_take(&world->arena, sizeof(rare_t));
    return memset(pool_write(&world->arena, entity->rare, 0, sizeof(rare_t)), 0, sizeof(rare_t));
}

void entity_tidy_rare(world_t *world, const entity_t *entity)
{
    if (!entity->rare || memcmp(entity_rare(world, entity), &world->no_rare, sizeof(rare_t)) != 0)
        return;
    entity_t *edited = entity_edit_quietly(world, entity);
    pool_give(&world->arena, entity->rare);
    edited->rare = 0;
}

void entity_watch(world_t *world, const entity_t *entity, slot_t slot)
{
    row_t row = entity_row(world, entity);
    if (world->watched.at[row] == slot)
        return;
    world->watched.at[row] = slot;
    if (slot)
        rowset_add(&world->watching, row);
    else
        rowset_remove(&world->watching, row);
}

static view_t view_of(const world_t *world, const entity_t *entity)
{
    const rare_t *rare = entity_rare(world, entity);
    return (view_t){
        .id = entity->id,
        .instance = entity->instance,
        .fade = rare->fade,
        .position = entity->position,
        .born = entity->born,
        .threat_mult =
            entity->flags & HAS_OWN_THREAT_MULT ? rare->threat_mult : entity_template(world, entity)->threat_mult,
        .owner = rare->owner,
        .redirect = rare->redirect,
        .referred_at = rare->referred_at,
        .redirect_percent = (uint16_t)rare->redirect_percent,
        .level = entity->level,
        .flags = entity->flags & VIEW_FLAGS,
        .faction = entity->faction,
        .state = entity->state,
    };
}

static view_t *edit_view(world_t *world, const entity_t *entity)
{
    return arena_write(&world->arena, REGION_VIEWS, entity->slot * sizeof(view_t), sizeof(view_t));
}

static void note_if_strayed(world_t *world, const entity_t *entity)
{
    if (!box_holds(&world->bounds, entity_place(entity)))
        rowset_add(&world->strayed, entity_row(world, entity));
}

static void note_if_prey(world_t *world, const entity_t *entity)
{
    if (world->near.hunting)
        rowset_add(&world->near.stale_prey, entity_row(world, entity));
}

static void note_move(world_t *world, const entity_t *entity)
{
    note_if_strayed(world, entity);
    if (!(entity->flags & IS_PLAYER))
        world_emit(world, (event_t){EVENT_MOVED, .id = entity->id, .other = (uint64_t)(int64_t)entity->position.x,
                                    .amount = entity->position.y, .value = entity->position.z});
}

static bool is_published(const world_t *world, const entity_t *entity)
{
    view_t view = view_of(world, entity);
    return memcmp(&view, &world->views[entity->slot], sizeof view) == 0;
}

bool entity_publish(world_t *world, const entity_t *entity)
{
    if (is_published(world, entity))
        return false;
    const view_t *was = &world->views[entity->slot];
    bool is_new = !(was->flags & IS_PRESENT);
    if (is_new || was->instance != entity->instance) {
        neighbours_enter(world, entity);
        note_if_strayed(world, entity);
    }
    note_if_prey(world, entity);
    if (!is_new && !same_point(was->position, entity->position))
        note_move(world, entity);
    *edit_view(world, entity) = view_of(world, entity);
    return true;
}

bool entity_publish_position(world_t *world, const entity_t *entity)
{
    bool has_moved = !same_point(world->views[entity->slot].position, entity->position);
    if (has_moved) {
        note_if_prey(world, entity);
        note_move(world, entity);
        edit_view(world, entity)->position = entity->position;
    }
    DEBUG_ASSERT(is_published(world, entity));
    return has_moved;
}
