#include "zoneworker/step/phases.h"

#include "zoneworker/index/hunters.h"
#include "zoneworker/rules/rules.h"
#include "zoneworker/step/fetch.h"
#include "zoneworker/step/thoughts.h"

static void set_timer(step_t *step, const entity_t *entity)
{
    const zone_t *zone = step_zone(step);
    wheel_set(&step->timers, entity_row(&step->tables, entity), zone->now, rules_next_timer(zone, entity));
}

/* Views hold a template's threat_mult, so all are looked at again. */
static void retune(step_t *step)
{
    tables_t *tables = &step->tables;
    const inherited_t *was = input_at(step->input, step->input->inherited);
    for (row_t row = 0; row < tables->row_count; row++) {
        const entity_t *entity = tables_row(tables, row);
        if (entity->id) {
            rules_retune(&tables->zone, entity, &was[entity->template]);
            rowset_add(&tables->changes.unpublished, row);
            rowset_add(&tables->changes.touched, row);
        }
        zone_shm_heartbeat(step_shm(step));
    }
}

/* Players make themselves known only once some zone has sleepers. Until then it would change nothing. Other zones say
 * so before the tick's first barrier. */
static void look_for_sleepers(step_t *step)
{
    tables_t *tables = &step->tables;
    bool any = false;
    for (unsigned zone = 0; zone < tables->zones && !tables->zone.has_sleepers; zone++)
        any |= step_shm(step)->control->zones[zone].has_sleepers;
    if (!any)
        return;
    tables->zone.has_sleepers = true;
    for (row_t row = 0; row < tables->row_count; row++) {
        if (tables_row(tables, row)->flags & IS_PLAYER)
            rowset_add(&tables->changes.awake, row);
    }
}

void phase_timers(step_t *step)
{
    tables_t *tables = &step->tables;
    look_for_sleepers(step);
    if (step->input->inherited)
        retune(step);
    wheel_turn(&step->timers, tables->zone.now, &step->timers_due);
    rowset_drain(&step->timers_due, &step->rows);
    for (size_t i = 0; i < step->rows.count; i++) {
        fetch_for_tidying(step, &step->rows, i);
        rules_timers(&tables->zone, tables_row(tables, step->rows.at[i]));
        set_timer(step, tables_row(tables, step->rows.at[i]));
    }
}

bool phase_prepare_to_notice(step_t *step)
{
    return rules_is_notice_tick(step_zone(step)) && hunters_prepare(&step->near);
}

void phase_notice(step_t *step)
{
    tables_t *tables = &step->tables;
    hunters_restless(&step->near, &step->rows);
    for (size_t i = 0; i < step->rows.count; i++) {
        tables_prefetch_row(tables, &step->rows, i);
        rules_notice(&tables->zone, tables_row(tables, step->rows.at[i]));
        zone_shm_heartbeat(step_shm(step));
    }
}

void phase_think(step_t *step)
{
    rowset_t *awake = &step->tables.changes.awake;
    rowset_t *pursuing = &step->wakeups.pursuing;
    wheel_turn(&step->thoughts, step_zone(step)->now, awake);
    wakeups_wake_watchers(&step->wakeups, &step->tables);
    if (!rules_allow_pursuit(step_zone(step)))
        rowset_add_all(awake, pursuing);
    rowset_remove_all(pursuing, awake);
    rowset_list(pursuing, &step->rows);
    thoughts_pursue(step, &step->rows);
    rowset_list(awake, &step->rows);
    thoughts_think(step, &step->rows);
    rowset_clear(awake);
}

void phase_give_up(step_t *step)
{
    step_zone(step)->cause = 0;
    rowset_drain(&step->tables.changes.emptied, &step->rows);
    for (size_t i = 0; i < step->rows.count; i++)
        rules_give_up_if_alone(step_zone(step), tables_row(&step->tables, step->rows.at[i]));
}

void phase_end_stage(step_t *step)
{
    changes_t *changes = &step->tables.changes;
    for (size_t i = 0; i < changes->left_lists_rows.count; i++)
        changes->left_lists.at[changes->left_lists_rows.at[i]] = REASON_NONE;
    changes->left_lists_rows.count = 0;
    step_zone(step)->cause = 0;
}

void phase_tidy(step_t *step)
{
    tables_t *tables = &step->tables;
    rowset_list(&tables->changes.touched, &step->rows);
    for (size_t i = 0; i < step->rows.count; i++) {
        fetch_for_tidying(step, &step->rows, i);
        row_t row = step->rows.at[i];
        const entity_t *entity = tables_row(tables, row);
        if (!(entity->flags & IS_PRESENT)) {
            step_remove(step, entity, ZONE_NONE);
            continue;
        }
        rules_update_combat_flag(&tables->zone, entity);
        lists_tidy(&tables->zone, entity);
        rare_tidy(&tables->zone, entity);
        set_timer(step, entity);
        wakeups_watch(&step->wakeups, row, entity->target);
        step_file_sleeper(step, entity);
        if (rules_may_rest(&tables->zone, entity)) {
            rowset_remove(&tables->changes.awake, row);
            wakeups_end_pursuit(&step->wakeups, row);
        }
    }
    rowset_clear(&tables->changes.touched);
    rowset_clear(&tables->changes.unpublished);
}

tick_t phase_next_due(const step_t *step)
{
    const zone_t *zone = &step->tables.zone;
    if (rowset_any(&step->tables.changes.awake) || rowset_any(&step->wakeups.pursuing) ||
        rowset_any(&step->timers_due) || step_shm(step)->own->has_changed_targets ||
        (step_shm(step)->own->has_sleepers && !zone->has_sleepers))
        return zone->now + 1;
    tick_t thought = wheel_next(&step->thoughts, zone->now);
    tick_t timer = thought == zone->now + 1 ? thought : wheel_next(&step->timers, zone->now);
    tick_t hunt = hunters_are_pending(&step->near) ? rules_next_notice_tick(zone) : TICK_NEVER;
    return MIN(MIN(thought, timer), hunt);
}
