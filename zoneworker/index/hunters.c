#include "zoneworker/index/hunters.h"

enum { REFILE_RUN = 64 };

bool hunters_are_pending(const neighbours_t *near)
{
    return near->hunting &&
           (rowset_any(&near->stale_prey) || rowset_any(&near->tables->changes.npcs) || rowset_any(&near->restless));
}

static bool is_prey(const neighbours_t *near, const entity_t *entity)
{
    return (entity->flags & (IS_PRESENT | IS_HIDDEN)) == IS_PRESENT && entity->state != STATE_DEAD &&
           near->hunted[entity->faction / 64] >> entity->faction % 64 & 1;
}

/* In two passes, so that the grid's cache misses overlap. Returns how many places it has added. */
static uint32_t refile_prey(neighbours_t *near, size_t first, place_t *places)
{
    row_t rows[REFILE_RUN];
    uint32_t keys[REFILE_RUN];
    uint32_t count = 0;
    for (size_t i = first; i < MIN(first + REFILE_RUN, near->rows.count); i++) {
        tables_prefetch_row(near->tables, &near->rows, i);
        const entity_t *entity = tables_row(near->tables, near->rows.at[i]);
        if (!is_prey(near, entity)) {
            grid_remove(&near->prey, near->rows.at[i]);
            continue;
        }
        rows[count] = near->rows.at[i];
        keys[count] = neighbours_key(near, entity_place(entity), entity->faction);
        grid_prefetch(&near->prey, rows[count], keys[count]);
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        const entity_t *entity = tables_row(near->tables, rows[i]);
        places[i] = entity_place(entity);
        grid_put(&near->prey, rows[i], entity->slot, keys[i], entity_place(entity));
    }
    return count;
}

void hunters_prepare(neighbours_t *near)
{
    segment_t *moved = &near->moved_of[near->tables->number];
    uint32_t count = 0;
    neighbours_refresh_idle(near);
    rowset_drain(&near->stale_prey, &near->rows);
    for (size_t first = 0; first < near->rows.count; first += REFILE_RUN) {
        zone_shm_grow(&near->tables->arena.shm, moved, (count + REFILE_RUN) * sizeof(place_t));
        count += refile_prey(near, first, (place_t *)moved->at + count);
    }
    segment_shrink(moved, peak_note(&near->moved_peak, count * sizeof(place_t), moved->bytes));
    near->tables->arena.shm.own->prey_moved_count = count;
    grid_tighten(&near->prey, near->tables->zone.views);
    grid_tighten(&near->idle, near->tables->zone.views);
}

/* How many of a zone's prey have changed, if any can be in sight of this zone's hunters. */
static uint32_t moved_in_sight(const neighbours_t *near, unsigned zone)
{
    box_t sight = box_widened(near->idle.table->box, near->calm_sight);
    return box_meets(&sight, &neighbours_prey_of(near, zone)->box)
               ? near->tables->arena.shm.control->zones[zone].prey_moved_count
               : 0;
}

/* Returns false, part of the way through, if that has taken more steps than `budget`. */
static bool rouse_around_moved_prey(neighbours_t *near, uint64_t budget)
{
    uint64_t steps = 0;
    for (unsigned zone = 0; zone < near->tables->zones; zone++)
        steps += moved_in_sight(near, zone);
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        const place_t *moved = (const place_t *)near->moved_of[zone].at;
        for (uint32_t i = moved_in_sight(near, zone); i-- > 0 && steps <= budget;) {
            box_t sight = box_widened((box_t){moved[i], moved[i]}, near->calm_sight);
            near->found.count = 0;
            neighbours_collect(near, near->idle.table, sight, 0, &near->found);
            for (size_t k = 0; k < near->found.count; k++)
                rowset_add(&near->restless, near->tables->row_of.at[near->found.at[k]]);
            steps += near->found.count / 4;
            zone_shm_heartbeat(&near->tables->arena.shm);
        }
    }
    return steps <= budget;
}

/* Where the prey outnumber the hunters, or crowd among them, it is cheaper to rouse them all. */
static void rouse_hunters(neighbours_t *near)
{
    const grid_table_t *idle = near->idle.table;
    if (rouse_around_moved_prey(near, idle->members + idle->room / 64))
        return;
    for (row_t row = 0; row < idle->room; row++) {
        if (idle->nodes[row].slot)
            rowset_add(&near->restless, row);
    }
}

void hunters_restless(neighbours_t *near, rows_t *rows)
{
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        zone_shm_follow(&near->tables->arena.shm, &near->prey_of[zone]);
        zone_shm_follow(&near->tables->arena.shm, &near->moved_of[zone]);
        segment_drop_retired(&near->prey_of[zone]);
        segment_drop_retired(&near->moved_of[zone]);
    }
    if (near->idle.table->members)
        rouse_hunters(near);
    rowset_drain(&near->restless, rows);
    near->gathered.template = UINT32_MAX;
    for (size_t i = 0; i < rows->count; i++) {
        tables_prefetch_row(near->tables, rows, i);
        const entity_t *hunter = tables_row(near->tables, rows->at[i]);
        uint32_t sight = template_sight(entity_template(&near->tables->zone, hunter));
        if (!entity_is_idle_npc(hunter) || !sight)
            continue;
        *VEC_ADD(&near->outlooks) = outlook_of(near, hunter);
        if (sight > near->calm_sight)
            rowset_add(&near->restless, rows->at[i]);
    }
    rows->count = near->outlooks.count;
    if (rows->count)
        qsort(near->outlooks.at, rows->count, sizeof(outlook_t), outlook_compare);
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i] = near->outlooks.at[i].row;
    VEC_FREE(&near->outlooks);
}
