#include "zoneworker/step/publish.h"

#include "common/base/geometry.h"
#include "common/base/inline.h"
#include "zoneworker/mail/send.h"
#include "zoneworker/state/others.h"
#include "zoneworker/state/rare.h"
#include "zoneworker/step/fetch.h"

static rare_view_t rare_view_from(const zone_t *zone, const entity_t *entity)
{
    return (rare_view_t){
        .redirect = RARE(zone, entity, redirect),
        .redirect_percent = RARE(zone, entity, redirect_percent),
        .client = RARE(zone, entity, client),
    };
}

static inline view_t view_from(const zone_t *zone, const entity_t *entity)
{
    static const rare_view_t none;
    view_t view = {
        .id = entity->id,
        .instance = entity->instance,
        .position = entity->position,
        .born = entity->born,
        .threat_mult = entity->flags & HAS_OWN_THREAT_MULT ? RARE(zone, entity, threat_mult)
                                                           : entity_template(zone, entity)->threat_mult,
        .level = entity->level,
        .flags = entity->flags & VIEW_FLAGS,
        .faction = entity->faction,
        .state = entity->state,
        .template = entity->template,
    };
    if (!entity->rare)
        return view;
    view.fade = RARE(zone, entity, fade);
    view.owner = RARE(zone, entity, owner);
    view.referred_at = RARE(zone, entity, referred_at);
    view.flags |= redirects_count(zone, entity) ? HAS_STACKED_REDIRECTS : 0;
    rare_view_t rare = rare_view_from(zone, entity);
    if (memcmp(&rare, &none, sizeof rare) != 0)
        view.flags |= HAS_RARE_VIEW;
    return view;
}

STATIC_ALWAYS_INLINE view_t *edit_view(step_t *step, const entity_t *entity)
{
    return arena_write(&step->tables.arena, REGION_VIEWS, entity->slot * sizeof(view_t), sizeof(view_t));
}

/* The undo log takes whole lines, and a line of this table holds slots of several zones. So it is not logged, and a new
 * worker writes it again from the rows. */
static bool publish_rare_view(tables_t *tables, const entity_t *entity)
{
    const zone_shm_t *shm = &tables->arena.shm;
    rare_view_t rare = rare_view_from(&tables->zone, entity);
    if (memcmp(&rare, rare_view_of(&tables->zone, entity->slot), sizeof rare) == 0)
        return false;
    zone_shm_follow(shm, &tables->rare_views);
    zone_shm_grow(shm, &tables->rare_views, shm->control->slot_count * sizeof rare);
    ((rare_view_t *)tables->rare_views.at)[entity->slot] = rare;
    return true;
}

void publish_after_restart(step_t *step)
{
    tables_t *tables = &step->tables;
    for (row_t row = 0; row < tables->row_count && tables->rare_views.bytes; row++) {
        if (tables_row(tables, row)->rare)
            publish_rare_view(tables, tables_row(tables, row));
        zone_shm_heartbeat(step_shm(step));
    }
}

STATIC_ALWAYS_INLINE void note_if_strayed(step_t *step, const entity_t *entity)
{
    if (!box_holds(&step->bounds, entity_place(entity)))
        rowset_add(&step->strayed, entity_row(&step->tables, entity));
}

static inline void note_if_sought(step_t *step, const entity_t *entity)
{
    if (step->near.keeps_living)
        rowset_add(&step->near.stale_living, entity_row(&step->tables, entity));
    if (step->near.hunting)
        rowset_add(&step->near.stale_prey, entity_row(&step->tables, entity));
}

STATIC_ALWAYS_INLINE void note_move(step_t *step, const entity_t *entity)
{
    note_if_strayed(step, entity);
    event_kind_t kind = entity->flags & IS_PLAYER ? EVENT_PLAYER_MOVED : EVENT_MOVED;
    send_event(step_zone(step), (event_t){kind, .id = entity->id, .other = (uint64_t)(int64_t)entity->position.x,
                                          .amount = entity->position.y, .value = entity->position.z});
}

static void count_in_census(step_t *step, const view_t *view, int change)
{
    if (!(view->flags & IS_PRESENT) || !step_shm(step)->control->has_census)
        return;
    if (!step->census.count || step->census.at[step->census.count - 1].instance != view->instance)
        *VEC_ADD(&step->census) = (census_change_t){view->instance, 0};
    step->census.at[step->census.count - 1].change += change;
}

bool publish_entity(step_t *step, const entity_t *entity)
{
    const view_t *was = &step_zone(step)->views[entity->slot];
    view_t view = view_from(step_zone(step), entity);
    bool rare_view_changed = view.flags & HAS_RARE_VIEW && publish_rare_view(&step->tables, entity);
    if (memcmp(&view, was, sizeof view) == 0)
        return rare_view_changed;
    bool is_new = !(was->flags & IS_PRESENT);
    if (is_new || was->instance != entity->instance || was->template != entity->template) {
        neighbours_enter(&step->near, entity);
        note_if_strayed(step, entity);
    }
    if ((was->flags ^ view.flags) & IS_PRESENT || was->instance != view.instance) {
        count_in_census(step, was, -1);
        count_in_census(step, &view, 1);
    }
    if (!(view.flags & IS_PRESENT) || was->instance != view.instance || !same_point(was->position, view.position))
        origins_note(&step->origins, was, step_zone(step)->now);
    note_if_sought(step, entity);
    if (!is_new && !same_point(was->position, entity->position))
        note_move(step, entity);
    *edit_view(step, entity) = view;
    return true;
}

/* One that no edit has touched can only have moved, which takes half of its row. */
static bool publish_position(step_t *step, const entity_t *entity)
{
    bool has_moved = !same_point(step_zone(step)->views[entity->slot].position, entity->position);
    if (has_moved) {
        note_if_sought(step, entity);
        if (step->origins.notes_steps)
            origins_note(&step->origins, &step_zone(step)->views[entity->slot], step_zone(step)->now);
        note_move(step, entity);
        edit_view(step, entity)->position = entity->position;
    }
    DEBUG_ASSERT(!publish_entity(step, entity));
    return has_moved;
}

void publish_changes(step_t *step)
{
    tables_t *tables = &step->tables;
    rowset_drain(&tables->changes.unpublished, &step->rows);
    for (size_t i = 0; i < step->rows.count; i++) {
        fetch_for_views(tables, &step->rows, i);
        const entity_t *entity = tables_row(tables, step->rows.at[i]);
        bool changed = rowset_has(&tables->changes.touched, step->rows.at[i]) ? publish_entity(step, entity)
                                                                              : publish_position(step, entity);
        if (changed && entity->hater_count)
            wakeups_note_change(&step->wakeups, tables, entity->slot);
    }
}
