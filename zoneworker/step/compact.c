#include "zoneworker/step/compact.h"

#include "common/base/crash.h"
#include "zoneworker/state/blocks.h"

/* The most that one tick does, each about a millisecond's work. The last entity's blocks may take it over LINES_MAX. */
enum { ROW_MOVES_MAX = 2048, FREE_ROWS_MAX = 131072, LOOKS_MAX = 8192, LINES_MAX = 8192 };

enum { ROW_MOVE_LINES = 2 * sizeof(entity_t) / LINE_BYTES };

static size_t rows_end_bytes(const tables_t *tables)
{
    return tables->row_count * sizeof(entity_t);
}

/* It asks for less than no gap at all, which a zone with many comings and goings would never reach. */
static bool rows_are_packed(const tables_t *tables)
{
    return tables->free_rows.count <= tables->entity_count / 8;
}

/* The last row goes to the first that is free. */
static void move_rows(step_t *step)
{
    tables_t *tables = &step->tables;
    uint32_t floor = tables->row_count - MIN(tables->row_count, FREE_ROWS_MAX);
    for (unsigned moves = 0; moves < ROW_MOVES_MAX; moves++) {
        tables->row_count = freeset_lower_end(&tables->free_rows, tables->row_count, tables->row_count - floor);
        if (tables->row_count == floor || rows_are_packed(tables) ||
            !arena_can_spare_log(&tables->arena, ROW_MOVE_LINES))
            return;
        step_move(step, tables_row(tables, tables->row_count - 1));
        CRASH_POINT("row_moved");
    }
}

/* Each block goes to the lowest place that it fits. Once none can move, less than half of the pool is free: there is at
 * most one gap of each size, and all are smaller than the last block. A pass that leaves too much leads to another. */
static void move_blocks(compactor_t *compactor, tables_t *tables)
{
    size_t logged_before = arena_logged_lines(&tables->arena);
    for (size_t looks = 0; compactor->next_owner < tables->row_count && looks < LOOKS_MAX;) {
        const entity_t *entity = tables_row(tables, compactor->next_owner++);
        looks += 1 + entity->hate_count / 16U;
        blocks_visit(tables, entity, pool_lower);
        size_t logged = arena_logged_lines(&tables->arena) - logged_before;
        if (logged)
            CRASH_POINT("blocks_moved");
        if (logged >= LINES_MAX)
            return;
    }
}

void compact_move(compactor_t *compactor, step_t *step)
{
    tables_t *tables = &step->tables;
    arena_t *arena = &tables->arena;
    pool_release_spares(arena);
    waste_note(&compactor->rows, &arena->regions[REGION_ROWS], tables->entity_count * sizeof(entity_t),
               rows_end_bytes(tables));
    waste_note(&compactor->pool, &arena->regions[REGION_POOL], pool_used_bytes(arena), pool_end_bytes(arena));
    if (waste_is_due(&compactor->rows))
        move_rows(step);
    /* Rows come first, since one that moves could pass `next_owner`. */
    if (waste_is_due(&compactor->pool) && (!waste_is_due(&compactor->rows) || rows_are_packed(tables)))
        move_blocks(compactor, tables);
}

static void shrink_rows(compactor_t *compactor, step_t *step)
{
    tables_t *tables = &step->tables;
    bool is_all = waste_give_back(&tables->arena.regions[REGION_ROWS], rows_end_bytes(tables));
    tables_fit_rows(tables);
    CRASH_POINT("rows_shrunk");
    if (!is_all || !rows_are_packed(tables))
        return;
    step_shrink_indexes(step);
    compactor->rows = (waste_t){0};
}

static void shrink_pool(compactor_t *compactor, tables_t *tables)
{
    bool is_all = waste_give_back(&tables->arena.regions[REGION_POOL], pool_end_bytes(&tables->arena));
    CRASH_POINT("pool_shrunk");
    if (!is_all || compactor->next_owner < tables->row_count)
        return;
    compactor->pool = (waste_t){0};
    compactor->next_owner = 0;
}

void compact_shrink(compactor_t *compactor, step_t *step)
{
    if (waste_is_due(&compactor->rows))
        shrink_rows(compactor, step);
    if (waste_is_due(&compactor->pool))
        shrink_pool(compactor, &step->tables);
}
