/* Each setter notes no more than its change can matter to, and logs only what it writes. */
#include "zoneworker/state/edit.h"

#include "common/base/geometry.h"
#include "common/base/inline.h"
#include "zoneworker/state/moves.h"

/* No view, timer or thought depends on when these change. */
enum { QUIET_FLAGS = HAS_CHANGED_LIST };

static inline void note_change(tables_t *tables, const entity_t *entity, row_t row)
{
    rowset_add(&tables->changes.unpublished, row);
    if (tables->changes.notes_npcs && !(entity->flags & IS_PLAYER))
        rowset_add(&tables->changes.npcs, row);
}

entity_t *entity_edit(zone_t *zone, const entity_t *entity)
{
    tables_t *tables = tables_of(zone);
    row_t row = entity_row(tables, entity);
    note_change(tables, entity, row);
    rowset_add(&tables->changes.touched, row);
    rowset_add(&tables->changes.awake, row);
    return tables_write(tables, entity, sizeof *entity);
}

ALWAYS_INLINE entity_t *entity_edit_list(zone_t *zone, const entity_t *entity, bool matters)
{
    return matters ? entity_edit(zone, entity) : tables_write(tables_of(zone), entity, LINE_BYTES);
}

ALWAYS_INLINE void entity_wake(zone_t *zone, const entity_t *entity)
{
    rowset_add(&tables_of(zone)->changes.awake, entity_row(tables_of(zone), entity));
}

void entity_set_state(zone_t *zone, const entity_t *entity, state_t state)
{
    tables_of(zone)->fighting_count -= entity->state == STATE_COMBAT;
    tables_of(zone)->fighting_count += state == STATE_COMBAT;
    entity_edit(zone, entity)->state = state & 3;
    if (tables_of(zone)->changes.notes_states)
        *VEC_ADD(&tables_of(zone)->changes.restated) = entity_row(tables_of(zone), entity);
}

static void change_flags(zone_t *zone, const entity_t *entity, unsigned changed)
{
    tables_t *tables = tables_of(zone);
    if (changed & IS_IN_COMBAT)
        tables->in_combat_count += entity->flags & IS_IN_COMBAT ? UINT64_MAX : 1;
    entity_t *edited =
        changed & ~(unsigned)QUIET_FLAGS ? entity_edit(zone, entity) : tables_write(tables, entity, LINE_BYTES);
    edited->flags = (entity->flags ^ changed) & ((1U << FLAG_BITS) - 1);
}

ALWAYS_INLINE void entity_set_flags(zone_t *zone, const entity_t *entity, unsigned flags, bool on)
{
    unsigned changed = flags & (on ? ~(unsigned)entity->flags : entity->flags);
    if (changed)
        change_flags(zone, entity, changed);
}

ALWAYS_INLINE void entity_set_hp(zone_t *zone, const entity_t *entity, int64_t hp)
{
    bool may_start_regenerating = !(entity->flags & IS_IN_COMBAT) && hp < entity->hp;
    if (may_start_regenerating)
        entity_edit(zone, entity)->hp = hp;
    else
        tables_write_field(tables_of(zone), entity, offsetof(entity_t, hp))->hp = hp;
}

ALWAYS_INLINE void entity_set_swing_at(zone_t *zone, const entity_t *entity, tick_t swing_at)
{
    tables_write_field(tables_of(zone), entity, offsetof(entity_t, swing_at))->swing_at = swing_at;
}

/* The trees of NPCs hold the positions of idle ones only. */
STATIC_ALWAYS_INLINE void note_move(tables_t *tables, const entity_t *entity, point_t to)
{
    changes_t *changes = &tables->changes;
    row_t row = entity_row(tables, entity);
    *VEC_ADD(&changes->moves) = move_of(entity, row, to);
    if (entity_is_idle_npc(entity) && changes->notes_npcs)
        rowset_add(&changes->npcs, row);
}

/* As a call, GCC would pass the point through memory in a way that stalls the processor. */
ALWAYS_INLINE void entity_set_position(zone_t *zone, const entity_t *entity, point_t position)
{
    if (same_point(entity->position, position))
        return;
    note_move(tables_of(zone), entity, position);
    tables_write_field(tables_of(zone), entity, offsetof(entity_t, position))->position = position;
}
