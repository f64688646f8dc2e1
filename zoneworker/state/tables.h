/* A zone's tables: its rows and pool, the world's shared tables, and which rows have changed. Rules never see this. */
#ifndef ZONEWORKER_STATE_TABLES_H
#define ZONEWORKER_STATE_TABLES_H

#include "common/shm/directory.h"
#include "zoneworker/state/hater_hints.h"
#include "zoneworker/state/pool.h"
#include "zoneworker/state/rowset.h"
#include "zoneworker/state/zone.h"

#include <string.h>

_Static_assert(sizeof(entity_t) == 128 && offsetof(entity_t, max_hp) == LINE_BYTES, "a row is two cache lines");

typedef struct {
    row_t row;
    slot_t slot;
    point_t to;
    uint8_t faction;
    bool is_hated;
} move_t;

/* What edits leave for the indexes and the tick's later steps. */
typedef struct {
    rowset_t touched;     /* changed in this tick, other than in health, threat or position */
    rowset_t unpublished; /* its view may be out of date in more than its position */
    rowset_t emptied;     /* its threat list has, in this tick */
    rowset_t awake;       /* it will think */
    rowset_t npcs;        /* with `notes_npcs`: an NPC that has changed since the trees of NPCs last looked */
    bool notes_npcs, notes_states;
    VEC(move_t) moves;       /* in this stage, in order */
    rows_t restated;         /* with `notes_states`: those whose state has been set, perhaps with repeats */
    VEC(uint8_t) left_lists; /* by row: the reason why it has left every list in this stage, if it has */
    rows_t left_lists_rows;
} changes_t;

/* Set while some question needs the world as it was. */
typedef struct {
    void (*preserve)(void *context, row_t row); /* called before the row changes */
    void (*prefetch)(void *context, row_t row); /* only fetches what that call would read */
    void *context;
} before_edit_t;

typedef struct {
    zone_t zone; /* first, for tables_of */
    unsigned number, zones;
    arena_t arena;
    const uint8_t *zone_of; /* by slot */
    directory_t directory;
    before_edit_t before_edit;
    changes_t changes;

    /* Derived from the rows. */
    row_t row_count; /* of which some may be free */
    size_t row_room;
    freeset_t free_rows;
    VEC(row_t) row_of; /* by slot, for this zone's entities */
    rowset_t here;     /* of slots: those entities. It is far smaller than `zone_of`. */
    uint64_t entity_count, in_combat_count, fighting_count;
    hater_hints_t hater_hints;

    segment_t settings_segment, directory_segment, zone_of_segment, rare_views;
} tables_t;

/* Rolls back what is not committed, and rebuilds what is derived. blocks_find must follow. */
void tables_open(tables_t *tables, zone_shm_t shm, unsigned number);
/* Catches up with what the coordinator has changed. */
void tables_follow(tables_t *tables);

/* Gives the entity a row, which may raise row_room. Pointers to other rows do not last through this. */
const entity_t *tables_add(tables_t *tables, const entity_t *entity);
/* Frees its row, whose blocks must have been given back, and leaves its view alone. */
void tables_remove(tables_t *tables, const entity_t *entity);
/* Moves it to the first free row, of which there must be one, and returns it there. Its blocks and view stay. */
const entity_t *tables_move(tables_t *tables, const entity_t *entity);
/* After the rows' segment has changed size. */
void tables_fit_rows(tables_t *tables);

static inline tables_t *tables_of(zone_t *zone)
{
    return (tables_t *)zone;
}

static inline const tables_t *const_tables_of(const zone_t *zone)
{
    return (const tables_t *)zone;
}

static inline const entity_t *tables_row(const tables_t *tables, row_t row)
{
    return arena_read(&tables->arena, REGION_ROWS, (size_t)row * sizeof(entity_t));
}

/* The slot must be in this zone. */
static inline const entity_t *tables_entity(const tables_t *tables, slot_t slot)
{
    DEBUG_ASSERT(slot < tables->row_of.count && tables_row(tables, tables->row_of.at[slot])->slot == slot);
    return tables_row(tables, tables->row_of.at[slot]);
}

static inline unsigned tables_zone_of(const tables_t *tables, slot_t slot)
{
    return tables->zones == 1 || rowset_has(&tables->here, slot) ? tables->number : tables->zone_of[slot];
}

static inline row_t entity_row(const tables_t *tables, const entity_t *entity)
{
    return (row_t)(entity - (const entity_t *)tables->arena.regions[REGION_ROWS].at);
}

static inline place_t entity_place(const entity_t *entity)
{
    return place_of(entity->position, entity->instance);
}

/* For a loop that is at rows->at[i]: fetches a later row. */
static inline void tables_prefetch_row(const tables_t *tables, const rows_t *rows, size_t i)
{
    if (i + 24 < rows->count) {
        const entity_t *entity = tables_row(tables, rows->at[i + 24]);
        prefetch(entity);
        prefetch(&entity->max_hp);
    }
}

/* Call it before any part of the entity changes. */
static inline void tables_preserve(tables_t *tables, const entity_t *entity)
{
    if (tables->before_edit.preserve)
        tables->before_edit.preserve(tables->before_edit.context, entity_row(tables, entity));
}

/* The first `bytes` of the row, to write to. It notes no change. */
STATIC_ALWAYS_INLINE entity_t *tables_write(tables_t *tables, const entity_t *entity, size_t bytes)
{
    size_t offset = entity_row(tables, entity) * sizeof *entity;
    tables_preserve(tables, entity);
    if (bytes > LINE_BYTES)
        arena_write(&tables->arena, REGION_ROWS, offset + LINE_BYTES, 1);
    return arena_write(&tables->arena, REGION_ROWS, offset, 1);
}

/* The same for the field at that offset, which is logged at every call. */
STATIC_ALWAYS_INLINE entity_t *tables_write_field(tables_t *tables, const entity_t *entity, size_t offset)
{
    size_t in_row = MIN(offset, sizeof *entity - PIECE_BYTES);
    size_t row_offset = (size_t)((const uint8_t *)entity - tables->arena.regions[REGION_ROWS].at);
    tables_preserve(tables, entity);
    return (entity_t *)((uint8_t *)arena_write_piece(&tables->arena, REGION_ROWS, row_offset + in_row) - in_row);
}

/* Lengthens a VEC that has an item for each row or slot. Beyond its room it may move, and so lose its huge pages. */
#define VEC_FIT_ZEROED(vec, wanted)                                                                                    \
    do {                                                                                                               \
        if ((vec)->count >= (wanted))                                                                                  \
            break;                                                                                                     \
        size_t in_place = (wanted) > (vec)->room ? 0 : (vec)->count;                                                   \
        VEC_RESERVE(vec, wanted);                                                                                      \
        memset((vec)->at + (vec)->count, 0, ((wanted) - (vec)->count) * VEC_ITEM_BYTES(vec));                          \
        (vec)->count = (wanted);                                                                                       \
        prefer_huge_pages((vec)->at, VEC_ITEM_BYTES(vec) * in_place, VEC_ITEM_BYTES(vec) * (wanted));                  \
    } while (0)

#endif
