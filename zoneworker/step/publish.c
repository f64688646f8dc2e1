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

/* It is not logged, for a new worker takes it from the row. */
static inline void publish_position(tables_t *tables, slot_t slot, point_t position)
{
    ((view_t *)arena_write_unlogged(&tables->arena, REGION_VIEWS, slot * sizeof(view_t)))->position = position;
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
    for (row_t row = 0; row < tables->row_count; row++) {
        const entity_t *entity = tables_row(tables, row);
        prefetch(&tables->zone.views[tables_row(tables, MIN(row + AHEAD_LIST, tables->row_count - 1))->slot]);
        if (entity->id && !same_point(entity->position, tables->zone.views[entity->slot].position))
            publish_position(tables, entity->slot, entity->position);
        if (tables->rare_views.bytes && entity->rare)
            publish_rare_view(tables, entity);
        zone_shm_heartbeat(step_shm(step));
    }
}

static void tell_of_move(step_t *step, const view_t *view, point_t to)
{
    send_event(step_zone(step), (event_t){view->flags & IS_PLAYER ? EVENT_PLAYER_MOVED : EVENT_MOVED, .id = view->id,
                                          .other = (uint64_t)(int64_t)to.x, .amount = to.y, .value = to.z});
}

static void count_in_census(step_t *step, const view_t *view, int change)
{
    if (!(view->flags & IS_PRESENT) || !step_shm(step)->control->has_census)
        return;
    if (!step->census.count || step->census.at[step->census.count - 1].instance != view->instance)
        *VEC_ADD(&step->census) = (census_change_t){view->instance, 0};
    step->census.at[step->census.count - 1].change += change;
}

STATIC_ALWAYS_INLINE void note_if_strayed(step_t *step, row_t row, place_t place)
{
    if (step->tables.zones > 1 && !box_holds(&step->bounds, place))
        rowset_add(&step->strayed, row);
}

bool publish_entity(step_t *step, const entity_t *entity)
{
    const view_t *was = &step_zone(step)->views[entity->slot];
    view_t view = view_from(step_zone(step), entity);
    bool rare_view_changed = view.flags & HAS_RARE_VIEW && publish_rare_view(&step->tables, entity);
    if (memcmp(&view, was, sizeof view) == 0)
        return rare_view_changed;
    bool is_new = !(was->flags & IS_PRESENT);
    row_t row = entity_row(&step->tables, entity);
    if (is_new || was->instance != entity->instance || was->template != entity->template)
        neighbours_enter(&step->near, entity);
    if ((was->flags ^ view.flags) & IS_PRESENT || was->instance != view.instance) {
        count_in_census(step, was, -1);
        count_in_census(step, &view, 1);
    }
    if (!(view.flags & IS_PRESENT) || was->instance != view.instance || !same_point(was->position, view.position))
        origins_note(&step->origins, was, step_zone(step)->now);
    note_if_strayed(step, row, entity_place(entity));
    neighbours_note_view(&step->near, row, entity->slot, was->faction);
    neighbours_note_view(&step->near, row, entity->slot, view.faction);
    if (!is_new && !same_point(was->position, view.position))
        tell_of_move(step, &view, view.position);
    *(view_t *)arena_write(&step->tables.arena, REGION_VIEWS, entity->slot * sizeof view, sizeof view) = view;
    return true;
}

/* Clients hear once of one that has moved several times, and not at all if it is back where it was. */
static void report_move(step_t *step, const move_t *move)
{
    const view_t *view = &step_zone(step)->views[move->slot];
    point_t end = tables_row(&step->tables, move->row)->position;
    if (same_point(view->position, end))
        return;
    if (step->origins.notes_steps)
        origins_note(&step->origins, view, step_zone(step)->now);
    tell_of_move(step, view, end);
    publish_position(&step->tables, move->slot, end);
}

/* Of those that have only moved, and so have kept their instance and faction. Unless clients are to be told, it waits
 * for no row or view. */
static void publish_moves(step_t *step)
{
    tables_t *tables = &step->tables;
    const move_t *end = tables->changes.moves.at + tables->changes.moves.count;
    bool reports = step->origins.notes_steps || event_is_wanted(&tables->zone, EVENT_MOVED) ||
                   event_is_wanted(&tables->zone, EVENT_PLAYER_MOVED);
    for (const move_t *next = tables->changes.moves.at; next != end; next++) {
        const move_t move = *next;
        fetch_for_move(tables, next, (size_t)(end - next), reports);
        if (rowset_has(&tables->changes.unpublished, move.row))
            continue;
        if (reports)
            report_move(step, next);
        else
            publish_position(tables, move.slot, move.to);
        note_if_strayed(step, move.row, place_of(move.to, step->bounds.min.on[AXIS_INSTANCE]));
        neighbours_note_view(&step->near, move.row, move.slot, move.faction);
        wakeups_note_change(&step->wakeups, move.slot, move.is_hated);
    }
}

void publish_changes(step_t *step)
{
    tables_t *tables = &step->tables;
    publish_moves(step);
    rowset_drain(&tables->changes.unpublished, &step->rows);
    for (size_t i = 0; i < step->rows.count; i++) {
        fetch_for_views(tables, &step->rows, i);
        const entity_t *entity = tables_row(tables, step->rows.at[i]);
        if (publish_entity(step, entity))
            wakeups_note_change(&step->wakeups, entity->slot, entity->hater_count > 0);
    }
    for (size_t i = 0; i < tables->changes.moves.count; i++)
        DEBUG_ASSERT(!publish_entity(step, tables_row(tables, tables->changes.moves.at[i].row)));
    tables->changes.moves.count = 0;
    wakeups_announce(&step->wakeups, tables);
}

bool publish_is_due(const step_t *step)
{
    return step->tables.changes.moves.count || rowset_any(&step->tables.changes.unpublished);
}
