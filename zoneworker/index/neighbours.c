#include "zoneworker/index/neighbours.h"

#include "common/base/steps.h"
#include "zoneworker/state/rare.h"

enum { AHEAD_RARE = 8 };

#define PRIVATE_TREES_OF(near)                                                                                         \
    {                                                                                                                  \
        &(near)->hunters, &(near)->helpers, &(near)->packs, &(near)->fighters, &(near)->sleepers, &(near)->living      \
    }

void neighbours_open(neighbours_t *near, tables_t *tables, range_rule_t *range_of)
{
    *near = (neighbours_t){.tables = tables, .range_of = range_of};
    const zone_shm_t *shm = &near->tables->arena.shm;
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        segment_info_t *segments = shm->control->zones[zone].segments;
        zone_shm_attach(shm, &near->prey_of[zone], &segments[SEGMENT_PREY], zone == near->tables->number);
        zone_shm_attach(shm, &near->moved_of[zone], &segments[SEGMENT_PREY_MOVED], zone == near->tables->number);
    }
    neighbours_follow(near);
    neighbours_reset(near);
}

void neighbours_follow(neighbours_t *near)
{
    rowset_fit(&near->stale_prey, near->tables->zone.slot_count);
}

void neighbours_fit(neighbours_t *near, size_t rows)
{
    rowset_fit(&near->stale_living, rows);
    rowset_fit(&near->restless, rows);
    tree_fit(&near->prey, rows);
    roster_fit(&near->roster, rows);
    tree_t *trees[] = PRIVATE_TREES_OF(near);
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        tree_fit(trees[i], rows);
}

/* It keeps what is hunted: calm hunters in other zones count on hearing of changes here. */
void neighbours_reset(neighbours_t *near)
{
    tables_t *tables = near->tables;
    tree_open(&near->prey, tables, &near->prey_of[tables->number]);
    tree_t *trees[] = PRIVATE_TREES_OF(near);
    for (size_t i = 0; i < COUNT_OF(trees); i++)
        tree_open(trees[i], tables, NULL);
    roster_open(&near->roster, tables);
    tables->arena.shm.own->needs = (needs_t){0};
    tables->changes.notes_npcs = near->needs.helpers = near->keeps_living = false;
    VEC_FREE(&tables->changes.restated);
    VEC_FREE(&near->rows);
    VEC_FREE(&near->found);
    VEC_FREE(&near->called);
}

void neighbours_enter(neighbours_t *near, const entity_t *entity)
{
    tables_t *tables = near->tables;
    row_t row = entity_row(tables, entity);
    if (!(entity->flags & IS_PRESENT))
        return;
    roster_enter(&near->roster, entity);
    neighbours_note_view(near, row, entity->slot, entity->faction);
    if (entity->flags & IS_PLAYER)
        return;
    const template_t *template = entity_template(&tables->zone, entity);
    needs_t *needs = &tables->arena.shm.own->needs;
    for (size_t word = 0; template->aggro_radius && word < COUNT_OF(needs->hunted); word++)
        needs->hunted[word] |= template->hostile_to[word];
    needs->helpers |= template->help_radius > 0;
    if (template->aggro_radius || template->help_radius || RARE(&tables->zone, entity, pack))
        tables->changes.notes_npcs = true;
    if (tables->changes.notes_npcs)
        rowset_add(&tables->changes.npcs, row);
}

static inline void remove_from_idle(neighbours_t *near, row_t row)
{
    tree_remove(&near->hunters, row);
    tree_remove(&near->helpers, row);
    tree_remove(&near->packs, row);
}

void neighbours_leave(neighbours_t *near, const entity_t *entity)
{
    row_t row = entity_row(near->tables, entity);
    roster_leave(&near->roster, row);
    tree_remove(&near->prey, row);
    remove_from_idle(near, row);
    tree_remove(&near->fighters, row);
    tree_remove(&near->sleepers, row);
    tree_remove(&near->living, row);
    rowset_remove(&near->stale_living, row);
    rowset_remove(&near->stale_prey, entity->slot);
    rowset_remove(&near->restless, row);
}

static void add_every_entity(const tables_t *tables, rowset_t *set)
{
    for (row_t row = 0; row < tables->row_count; row++) {
        if (tables_row(tables, row)->id)
            rowset_add(set, row);
    }
}

void neighbours_start_helping(neighbours_t *near)
{
    if (near->needs.helpers)
        return;
    near->needs.helpers = near->tables->changes.notes_npcs = true;
    add_every_entity(near->tables, &near->tables->changes.npcs);
    neighbours_refresh(near);
}

void neighbours_learn_needs(neighbours_t *near)
{
    const zone_control_t *zones = near->tables->arena.shm.control->zones;
    bool has_more_prey = false;
    near->hunting = false;
    for (size_t word = 0; word < COUNT_OF(near->needs.hunted); word++) {
        uint64_t hunted = 0;
        for (unsigned zone = 0; zone < near->tables->zones; zone++)
            hunted |= zones[zone].needs.hunted[word];
        has_more_prey |= (hunted & ~near->needs.hunted[word]) != 0;
        near->needs.hunted[word] = hunted;
        near->hunting |= hunted != 0;
    }
    for (row_t row = 0; has_more_prey && row < near->tables->row_count; row++) {
        if (tables_row(near->tables, row)->id)
            rowset_add(&near->stale_prey, tables_row(near->tables, row)->slot);
    }
    for (unsigned zone = 0; zone < near->tables->zones; zone++) {
        if (zones[zone].needs.helpers)
            neighbours_start_helping(near);
    }
}

/* A weight below 0 leaves it out. */
static void file(tree_t *tree, const entity_t *npc, uint64_t group, point_t position, int64_t weight)
{
    row_t row = entity_row(tree->tables, npc);
    if (weight < 0)
        tree_remove(tree, row);
    else
        tree_put(tree, row,
                 &(member_t){npc->id, position, tree_layer(npc->instance, group), (int32_t)weight, npc->slot});
}

void neighbours_add_sleeper(neighbours_t *near, const entity_t *npc)
{
    file(&near->sleepers, npc, 0, npc->position, near->tables->zone.settings->wake_radius);
    near->tables->arena.shm.own->has_sleepers = true;
}

void neighbours_refresh_living(neighbours_t *near)
{
    if (!near->keeps_living)
        add_every_entity(near->tables, &near->stale_living);
    near->keeps_living = true;
    if (!rowset_any(&near->stale_living))
        return;
    rowset_drain(&near->stale_living, &near->rows);
    COUNT_STEPS(near->rows.count);
    for (size_t i = 0; i < near->rows.count; i++) {
        const entity_t *entity = tables_row(near->tables, near->rows.at[i]);
        const view_t *view = &near->tables->zone.views[entity->slot];
        file(&near->living, entity, view->faction, view->position, view->state == STATE_DEAD ? -1 : POSITION_MAX);
        zone_shm_heartbeat(&near->tables->arena.shm);
    }
}

static void refile_idle_npc(neighbours_t *near, const entity_t *npc, uint64_t pack)
{
    const template_t *template = entity_template(&near->tables->zone, npc);
    int64_t range = near->range_of(&near->tables->zone, npc);
    int64_t sight =
        template->aggro_radius ? (int64_t) template->aggro_radius * (template->aggro_per_level ? 2 : 1) : -1;
    file(&near->hunters, npc, 0, npc->position, MIN(sight, range));
    file(&near->helpers, npc, npc->faction, npc->position, near->needs.helpers ? range : -1);
    file(&near->packs, npc, pack, npc->position, pack ? range : -1);
    if (MIN(sight, range) >= 0)
        rowset_add(&near->restless, entity_row(near->tables, npc));
}

static inline void refile_npc(neighbours_t *near, row_t row)
{
    const entity_t *npc = tables_row(near->tables, row);
    uint64_t pack = npc->state != STATE_DEAD ? RARE(&near->tables->zone, npc, pack) : 0;
    COUNT_STEPS(1);
    if (entity_is_idle_npc(npc)) {
        tree_remove(&near->fighters, row);
        refile_idle_npc(near, npc, pack);
        return;
    }
    remove_from_idle(near, row);
    if (pack && npc->state == STATE_COMBAT)
        file(&near->fighters, npc, pack, (point_t){0}, 0);
    else
        tree_remove(&near->fighters, row);
}

void neighbours_refile(neighbours_t *near, const rows_t *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        tables_prefetch_row(near->tables, rows, i);
        prefetch(pool_read(&near->tables->arena,
                           tables_row(near->tables, rows->at[MIN(i + AHEAD_RARE, rows->count - 1)])->rare));
        refile_npc(near, rows->at[i]);
        zone_shm_heartbeat(&near->tables->arena.shm);
    }
}

void neighbours_refresh(neighbours_t *near)
{
    rowset_drain(&near->tables->changes.npcs, &near->rows);
    neighbours_refile(near, &near->rows);
}

/* Of all that the trees hold, a message can change only an NPC's state. */
void neighbours_refresh_in_round(neighbours_t *near)
{
    changes_t *changes = &near->tables->changes;
    if (changes->notes_states)
        neighbours_refile(near, &changes->restated);
    else
        neighbours_refresh(near);
    changes->notes_states = true;
    changes->restated.count = 0;
}
